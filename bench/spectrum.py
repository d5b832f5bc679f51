"""Times a spectrum analyser beside the same chain in GNU Radio, in turns.

Both read complex64 from a cached file, filter it with 129 real taps while decimating by 8, apply a Hann
window, take 1024-point FFTs, and write the squared magnitudes. UDOP's time includes starting its processes.
GNU Radio's is that of the running flow graph alone: as it comes, and in the fastest of several arrangements.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from statistics import median

import numpy as np
from common import UDOPC, Command, add_rounds, execute
from scipy import signal

try:
    from gnuradio import blocks, fft, gr
    from gnuradio import filter as filters
except ImportError:
    gr = None

LENGTH = 129
CUTOFF = 0.05
DECIMATION = 8
FRAME = 1024
PERIOD = 2**20
SAMPLES = 128 * PERIOD
BLOCK = 2**17
TAPS = signal.firwin(LENGTH, CUTOFF, fs=1)
HANN = signal.get_window("hann", FRAME)


class Recording:
    """A stretch of noise, repeated, so that SciPy needs only two periods to know every spectrum."""

    def __init__(self, path: Path) -> None:
        self.path = path
        period = np.random.default_rng(1).standard_normal(2 * PERIOD, np.float32).view(np.complex64)
        with path.open("wb") as file:
            for _ in range(SAMPLES // PERIOD):
                period.tofile(file)
            file.flush()
            os.fsync(file.fileno())  # Writing it back later would disturb the timings.
        slow = signal.upfirdn(TAPS, np.tile(period, 2), down=DECIMATION)[: 2 * PERIOD // DECIMATION]
        first, later = np.split(abs(np.fft.fft(slow.reshape(-1, FRAME) * HANN)) ** 2, 2)
        self.spectra = np.concatenate([first, *[later] * (SAMPLES // PERIOD - 1)]).astype(np.float32)

    def check(self, who: str, path: Path, may_lack: int = 0) -> None:
        found = np.load(path) if path.suffix == ".npy" else np.fromfile(path, np.float32)
        path.unlink()
        found = found.reshape(-1, FRAME)
        if not 0 <= len(self.spectra) - len(found) <= may_lack:
            sys.exit(f"wrong result from {who}: {len(found)} spectra, not {len(self.spectra)}")
        if not np.allclose(found, self.spectra[: len(found)], rtol=1e-3, atol=1e-6 * self.spectra.mean()):
            sys.exit(f"wrong result from {who}: its spectra are not SciPy's")


class Chain:
    """Standard components alone, placed as udopc chooses once it has seen one run.

    The stages after the filter take microseconds, so each is pinned to one worker.
    """

    def __init__(self, folder: Path, recording: Recording) -> None:
        self.recording = recording
        self.out = folder / "out"
        self.result = folder / "spectra.npy"
        stages = {
            "read": {"udop": "ReadIq", "params": {"path": str(recording.path), "block": BLOCK}},
            "filter": {"udop": "Fir", "params": {"decimation": DECIMATION}},
            "frames": {"udop": "Frames", "params": {"size": FRAME}},
            "taper": {"udop": "Taper", "parallel": 1},
            "fft": {"udop": "Fft", "parallel": 1},
            "power": {"udop": "Power", "parallel": 1},
            "write": {"udop": "WriteNpy", "params": {"path": str(self.result), "stream": True}},
        }
        design = {"udop": "DesignFir", "params": {"length": LENGTH, "cutoff": CUTOFF}}
        edges = [{"from": f"{first}.out", "to": f"{second}.in"} for first, second in pairwise(stages)]
        taps = {"from": "design.out", "to": "filter.taps", "constant": True}
        graph = folder / "graph.json"
        graph.write_text(json.dumps({"nodes": {"design": design, **stages}, "edges": [taps, *edges]}))
        command: Command = [UDOPC, graph, "-o", self.out, "--db", folder / "profile.db"]
        execute(command)
        self.run()
        execute(command)

    def describe(self) -> str:
        stages = json.loads((self.out / "plan.json").read_text())["stages"]
        return ", ".join(
            f"{stage['kernel']} on {'+'.join(str(worker['core']) for worker in stage['workers'])}"
            for stage in stages.values()
        )

    def run(self) -> float:
        start = time.perf_counter()
        execute([self.out / "launch.sh"])
        seconds = time.perf_counter() - start
        self.recording.check("UDOP", self.result)
        return seconds


@dataclass(frozen=True)
class Peer:
    """GNU Radio's stock blocks. `buffer` is in samples, and 0 leaves its default."""

    recording: Recording
    filter_block: str
    buffer: int

    def describe(self) -> str:
        return f"{self.filter_block}, " + (
            f"buffers of {self.buffer} samples" if self.buffer else "default buffers"
        )

    def run(self) -> float:
        result = self.recording.path.with_name("spectra.f32")
        stages = [
            blocks.file_source(gr.sizeof_gr_complex, str(self.recording.path)),
            getattr(filters, self.filter_block)(DECIMATION, TAPS),
            blocks.stream_to_vector(gr.sizeof_gr_complex, FRAME),
            fft.fft_vcc(FRAME, True, HANN, False),
            blocks.complex_to_mag_squared(FRAME),
            blocks.file_sink(gr.sizeof_float * FRAME, str(result)),
        ]
        if self.buffer:
            for stage, samples_in_item in zip(stages, [1, 1, FRAME, FRAME, FRAME], strict=False):
                stage.set_min_output_buffer(self.buffer // samples_in_item)
        graph = gr.top_block()
        graph.connect(*stages)
        start = time.perf_counter()
        graph.run()
        stages[-1].close()
        seconds = time.perf_counter() - start
        del graph, stages  # The sink flushes as it goes.
        # Its FFT filter drops the samples that do not fill a block of its own.
        self.recording.check("GNU Radio", result, may_lack=1)
        return seconds


def speed(seconds: float) -> str:
    return f"{SAMPLES / seconds / 1e6:8.0f}"


def fastest_peer(recording: Recording) -> Peer:
    times = {}
    for block, buffer in product(["fir_filter_ccf", "fft_filter_ccf"], [0, 2**16, 2**18, 2**20]):
        peer = Peer(recording, block, buffer)
        times[peer] = peer.run()
        print(f"{speed(times[peer])}  GNU Radio {gr.version()}, one run: {peer.describe()}", flush=True)
    return min(times, key=times.__getitem__)


def compare(chain: Chain, peers: list[Peer], rounds: int) -> None:
    turns = [[chain.run(), *(peer.run() for peer in peers)] for _ in range(rounds)]
    ours, *others = zip(*turns, strict=True)
    print(f"Medians of {rounds} turns:\n{speed(median(ours))}  UDOP")
    for peer, theirs in zip(peers, others, strict=True):
        ratios = [their / our for our, their in zip(ours, theirs, strict=True)]
        verdict = f"UDOP is {median(ratios):.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{speed(median(theirs))}  GNU Radio, {peer.describe()}: {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        folder = Path(name)
        recording = Recording(folder / "noise.cf32")
        chain = Chain(folder, recording)
        print(
            f"Millions of input samples a second, over {SAMPLES:,}. The plan: {chain.describe()}", flush=True
        )
        if gr is None:
            print(f"{speed(median(chain.run() for _ in range(rounds)))}  UDOP. GNU Radio is not installed.")
            return
        gr.logging().set_default_level(gr.log_levels.warn)
        compare(chain, [Peer(recording, "fir_filter_ccf", 0), fastest_peer(recording)], rounds)


if __name__ == "__main__":
    main()
