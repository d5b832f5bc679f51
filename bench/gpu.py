"""Times short GPU loops with and without replay, and a stream through a GPU beside its copies and its kernel.

It needs a GPU. Set UDOPC to time another compiler than build/bin/udopc.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from common import ROOT, UDOPC, add_rounds, execute, has_gpu, printed

SWEEPS = 5000
TOKENS = 600
POINTS = 16_000_001  # Odd, so that a sum modulo 2^32 depends on every bit of a point.
FACTOR = 1_664_525
MODULUS = 1 << 32


def report_of(folder: Path) -> Any:
    return json.loads((folder / "report.json").read_text())


def bench_loop(folder: Path, size: str, n: int, kernel: str, rounds: int) -> None:
    settings = {"n": n, "sweeps": SWEEPS, "jacobi.kernel": kernel, "jacobi.parallel": 1}
    options = [f"--set={key}={value}" for key, value in settings.items()]
    execute([UDOPC, ROOT / "himeno/himeno.json", "-o", folder, "--db", folder.with_suffix(".db"), *options])

    micros: dict[str, list[float]] = {"0": [], "1": []}
    results = set()
    for _ in range(rounds):
        for replay, times in micros.items():
            results.add(execute(["env", f"UDOP_REPLAY={replay}", folder / "launch.sh"])[0])
            times.append(report_of(folder)["stages"]["jacobi"]["seconds"] / SWEEPS * 1e6)
    if len(results) != 1:
        sys.exit(f"Himeno {size} gave different results: {results}")
    plain, replayed = map(median, micros.values())
    print(f"  {size:4}{plain:9.1f}{replayed:10.1f}{plain / replayed:7.2f}x", flush=True)


def compile_stream(folder: Path, scrambles: int) -> None:
    cores = max(1, (len(os.sched_getaffinity(0)) - 3) // 2)
    graph = {
        "include": [str(ROOT / "bench" / name) for name in ("gpu_stream.c", "gpu_stream.cu")],
        "nodes": {
            "count": {"udop": "Count", "params": {"N": POINTS}, "count": TOKENS, "parallel": cores},
            "gpu": {"udop": "Scramble", "params": {"rounds": scrambles, "factor": FACTOR}, "parallel": 1},
            "add": {"udop": "Add", "parallel": cores},
            "show": {"udop": "Show"},
        },
        "edges": [
            {"from": "count.out", "to": "gpu.in"},
            {"from": "gpu.out", "to": "add.in"},
            {"from": "add.sum", "to": "show.in"},
        ],
    }
    path = folder.with_suffix(".json")
    path.write_text(json.dumps(graph))
    execute([UDOPC, path, "-o", folder, "--db", folder.with_suffix(".db"), "--scheduler", "greedy"])


def expected_sums(scrambles: int) -> list[int]:
    factor, offset = 1, 0
    for _ in range(scrambles):
        factor, offset = factor * FACTOR % MODULUS, (offset * FACTOR + 1) % MODULUS
    first = POINTS * (POINTS - 1) // 2
    return [(factor * (first + token * POINTS) + offset * POINTS) % MODULUS for token in range(TOKENS)]


def bench_stream(folder: Path, scrambles: int, rounds: int) -> None:
    stream, copies = folder / "stream", folder / "copies"
    compile_stream(stream, scrambles)
    execute(["nvcc", "-O2", ROOT / "bench/gpu_copies.cu", "-o", copies])

    seconds: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        if list(map(int, execute([stream / "launch.sh"])[0].split())) != expected_sums(scrambles):
            sys.exit("the stream gave wrong sums")
        report = report_of(stream)
        seconds["stream"].append(report["seconds"] / TOKENS)
        seconds["kernel"].append(report["stages"]["gpu"]["calc_seconds"] / TOKENS)
        for stage in ("count", "add"):
            seconds[stage].append(report["stages"][stage]["seconds"] / TOKENS)
        text = execute([copies, str(4 * POINTS)])[0]
        for memory in ("pageable", "pinned"):
            seconds[memory].append(printed(memory, text))

    ms = {name: median(times) * 1e3 for name, times in seconds.items()}
    print(f"{TOKENS} tokens of {4 * POINTS / 1e6:.0f} MB from the cores through the GPU and back, ms a token")
    print(f"  {'the source':32}{ms['count']:7.2f}\n  {'the download and the sum':32}{ms['add']:7.2f}")
    print(f"  {'the kernel':32}{ms['kernel']:7.2f}")
    for memory in ("pageable", "pinned"):
        print(f"  {f'the kernel and {memory} copies':32}{ms['kernel'] + ms[memory]:7.2f}")
    print(f"  {'the whole stream':32}{ms['stream']:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    parser.add_argument("--himeno-kernel", default="jacobi_cuda")
    parser.add_argument("--scrambles", type=int, default=1500, help="sets the length of the stream's kernel")
    parser.add_argument("--only", choices=["loops", "stream"])
    options = parser.parse_args()
    if not has_gpu():
        sys.exit("this benchmark needs a GPU")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.only != "stream":
            print(f"Himeno, {SWEEPS} sweeps, microseconds a sweep\n{'launched':>15}{'replayed':>10}")
            for size, n in (("XS", 32), ("S", 64), ("M", 128)):
                bench_loop(folder / size, size, n, options.himeno_kernel, options.rounds)
        if options.only != "loops":
            bench_stream(folder, options.scrambles, options.rounds)


if __name__ == "__main__":
    main()
