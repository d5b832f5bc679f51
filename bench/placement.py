"""Times a chain of standard components on CPUs, on a GPU, and where the plan puts it.

It needs a GPU. Set UDOPC to time another compiler than build/bin/udopc.
"""

import argparse
import json
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from common import UDOPC, add_rounds, execute, has_gpu

CORES = 8
STREAMS = {2**13: 4000, 2**23: 24}  # The samples in a block, and the number of blocks.
GPU_KERNELS = {
    "tone": "tone_cuda",
    "filter": "fir_cuda",
    "frames": "frames_cuda",
    "taper": "taper_cuda",
    "fft": "fft_cufft",
    "power": "power_cuda",
    "sum": "sum_cuda",
}


def graph_of(block: int, blocks: int) -> dict[str, Any]:
    tone = {"T": "complex64", "frequency": 0.01, "block": block}
    stages = {
        "tone": {"udop": "Tone", "params": tone, "count": blocks},
        "filter": {"udop": "Fir", "params": {"decimation": 8}},
        "frames": {"udop": "Frames", "params": {"size": 1024}},
        "taper": {"udop": "Taper"},
        "fft": {"udop": "Fft"},
        "power": {"udop": "Power"},
        "sum": {"udop": "Sum"},
        "write": {"udop": "WriteNpy", "params": {"path": "sums.npy", "stream": True}},
    }
    design = {"udop": "DesignFir", "params": {"cutoff": 0.05}}
    edges = [{"from": f"{first}.out", "to": f"{second}.in"} for first, second in pairwise(stages)]
    taps = {"from": "design.out", "to": "filter.taps", "constant": True}
    return {"nodes": {"design": design, **stages}, "edges": [taps, *edges]}


class Plan:
    def __init__(self, folder: Path, name: str, gpus: int, pins: dict[str, str]) -> None:
        self.name = name
        self.out = folder / name
        self.sums = folder / "sums.npy"
        host = {"cores": CORES, "gpus": [{"model": "GPU", "memory": "8GiB"}] * gpus}
        cluster = folder / f"{name}.json"
        cluster.write_text(json.dumps({"hosts": [{"names": "localhost", **host}]}))
        options = [f"--set={node}.kernel={kernel}" for node, kernel in pins.items()]
        files: list[str | Path] = ["--hw", cluster, "-o", self.out, "--db", folder / "profile.db"]
        execute([UDOPC, folder / "graph.json", *files, *options])

    def on_gpu(self) -> list[str]:
        stages = json.loads((self.out / "plan.json").read_text())["stages"]
        return [node for node, kernel in GPU_KERNELS.items() if kernel in stages[node]["kernel"]]

    def run(self) -> tuple[float, float]:
        """Its seconds, and the power that it found."""
        execute([self.out / "launch.sh"])
        return json.loads((self.out / "report.json").read_text())["run_seconds"], np.load(self.sums).sum()


def compare(folder: Path, block: int, blocks: int, rounds: int) -> None:
    folder.mkdir()
    (folder / "graph.json").write_text(json.dumps(graph_of(block, blocks)))
    plans = [Plan(folder, "auto", 1, {}), Plan(folder, "gpu", 1, GPU_KERNELS), Plan(folder, "cpu", 0, {})]
    turns = np.array([[plan.run() for plan in plans] for _ in range(rounds)])
    if not np.allclose(turns[..., 1], turns[0, -1, 1], rtol=1e-4):
        sys.exit(f"the plans disagree: {turns[..., 1]}")
    print(f"{blocks} blocks of {block} samples. Microseconds for a block, medians of {rounds} turns:")
    for plan, seconds in zip(plans, turns[..., 0].T, strict=True):
        where = " ".join(plan.on_gpu()) or "nothing"
        print(f"  {plan.name:5}{median(seconds) / blocks * 1e6:10.1f}  on the GPU: {where}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 3)
    rounds = parser.parse_args().rounds
    if not has_gpu():
        sys.exit("This benchmark needs a GPU.")
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        for block, blocks in STREAMS.items():
            compare(Path(name) / str(block), block, blocks, rounds)


if __name__ == "__main__":
    main()
