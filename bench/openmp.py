"""Times OpenMP programs under udop-cc, beside gcc's OpenMP and the hand-written Himeno kernel.

It needs a GPU. Set UDOPC to time another installation than build/.
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, add_rounds, execute, has_gpu, printed

from himeno import SINGLE_SWEEP, Problem

UDOP_CC = Path(UDOPC).with_name("udop-cc")
BLOCKS = [4, 16, 64, 256, 1024, 4096]
THREADS = [32, 128, 256, 1024]
PROBLEMS = [Problem("M", 128, 800), Problem("L", 256, 800)]

# By program, then by threads: the seconds for each number of blocks.
Grid = dict[str, dict[str, list[float]]]


def build(compiler: list[str | Path], name: str, program: Path) -> Path:
    execute([*compiler, "-O3", "-march=native", ROOT / f"bench/openmp/{name}.c", "-o", program])
    return program


def run(program: Path, *words: str, **settings: str | int) -> list[tuple[float, float]]:
    """The seconds and the result of each line that it prints."""
    text = execute(["env", *(f"{key}={value}" for key, value in settings.items()), program, *words])[0]
    return [(float(line.split()[0]), float(line.split()[1])) for line in text.splitlines()]


def bench_paper(folder: Path, rounds: int) -> None:
    print("program    OpenMP, ms  its result   udop-cc, ms  its result   ratio")
    for name in ("pi", "product"):
        theirs = build(["gcc", "-fopenmp"], name, folder / f"{name}-gcc")
        ours = build([UDOP_CC], name, folder / name)
        turns = [(run(theirs)[-1], run(ours)[-1]) for _ in range(rounds)]
        (_, expected), (_, result) = turns[0]
        if not math.isclose(result, math.pi if name == "pi" else expected, rel_tol=1e-5):
            sys.exit(f"{name} gave {result}")
        cpu, gpu = (median(turn[side][0] for turn in turns) * 1e3 for side in (0, 1))
        ratio = median(turn[0][0] / turn[1][0] for turn in turns)
        print(f"{name:9}{cpu:12.1f}{expected:12.7g}{gpu:14.2f}{result:12.7g}{ratio:8.1f}", flush=True)


def time_grid(folder: Path) -> Grid:
    def seconds(name: str, blocks: int, threads: int) -> float:
        settings = {"UDOP_OFFLOAD_BLOCKS": blocks, "UDOP_OFFLOAD_THREADS": threads}
        turns = "1" if blocks * threads < 4096 else "2"
        return run(folder / name, turns, UDOP_OFFLOAD="mandatory", **settings)[-1][0]

    return {
        name: {str(threads): [seconds(name, blocks, threads) for blocks in BLOCKS] for threads in THREADS}
        for name in ("pi", "product")
    }


def bench_himeno(folder: Path, problem: Problem, rounds: int) -> None:
    whole = build([UDOP_CC], "himeno", folder / "himeno")
    kernels = (SINGLE_SWEEP, "jacobi_c_offload")
    for kernel in kernels:
        settings = {"n": problem.n, "sweeps": problem.sweeps, "jacobi.kernel": kernel, "jacobi.parallel": 1}
        options = [f"--set={key}={value}" for key, value in settings.items()]
        execute([UDOPC, ROOT / "himeno/himeno.json", "-o", folder / kernel, "--db", folder / "db", *options])

    turns = []
    for _ in range(rounds):
        outputs = [execute([folder / kernel / "launch.sh"])[0] for kernel in kernels]
        reports = [json.loads((folder / kernel / "report.json").read_text()) for kernel in kernels]
        (first, _), (total, gosa) = run(whole, str(problem.n), str(problem.sweeps), UDOP_OFFLOAD="mandatory")
        if not all(math.isclose(printed("gosa", text), gosa, rel_tol=1e-3) for text in outputs):
            sys.exit(f"the residuals differ: {outputs}, {gosa}")
        later = (total - first) * problem.sweeps / (problem.sweeps - 1)
        turns.append([*(report["stages"]["jacobi"]["seconds"] for report in reports), later, total])
    gflops = problem.sweep_flops * problem.sweeps / median(turn[0] for turn in turns) / 1e9
    shares = "".join(f"{median(turn[0] / turn[index] for turn in turns):15.2f}" for index in (1, 2, 3))
    print(f"{problem.size:6}{gflops:16.0f}{shares}", flush=True)


def draw(grid: Grid, path: Path) -> None:
    from matplotlib.figure import Figure  # Only this needs it.

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for index, (name, title) in enumerate({"pi": "π", "product": "Matrix product"}.items()):
        axes = figure.add_subplot(1, 2, index + 1, title=title, xlabel="Blocks", ylabel="Milliseconds")
        for threads, times in grid[name].items():
            axes.loglog(BLOCKS, [1e3 * time for time in times], marker="o", markersize=3, label=threads)
        axes.set_xticks(BLOCKS, [str(blocks) for blocks in BLOCKS])
        axes.set_yticks(ticks := [1, 3, 10, 30, 100, 300], [str(tick) for tick in ticks])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    axes.legend(title="Threads in a block", ncols=2)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench openmp", description=__doc__)
    add_rounds(parser, 3)
    parser.add_argument(
        "--grid", type=Path, help="also time each number of blocks and threads, into this file"
    )
    parser.add_argument("--draw", type=Path, help="only draw the --grid file into this picture, with no GPU")
    options = parser.parse_args()
    if options.draw and options.grid:
        draw(json.loads(options.grid.read_text()), options.draw)
        return
    if not has_gpu():
        sys.exit("nvidia-smi finds no GPU")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench_paper(folder, options.rounds)
        print("size   by hand, GFLOPS        OFFLOAD  whole program   with uploads")
        for problem in PROBLEMS:
            bench_himeno(folder, problem, options.rounds)
        if options.grid:
            options.grid.write_text(json.dumps(time_grid(folder)))


if __name__ == "__main__":
    main()
