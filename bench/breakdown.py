"""Draws how Himeno's time divides between its kernel and all else, by size and parallelism."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from common import ROOT, add_rounds
from matplotlib.figure import Figure

from himeno import CPU_PROBLEMS, Application, Problem, Yardstick, check_gosa, compile_for_cpu

LAYOUTS = {
    "1 thread": {"count": 1, "cores": 1},
    "2 threads": {"count": 1, "cores": 2},
    "2 hosts": {"count": 2, "cores": 1},
}

# The milliseconds of a sweep in the kernel and outside it, by layout.
Bars = dict[str, tuple[float, float]]


def time_sweep(application: Application, problem: Problem, gosa: float) -> tuple[float, float]:
    check_gosa(problem, application.run().gosa, gosa)
    stage = json.loads((application.out / "report.json").read_text())["stages"]["jacobi"]
    scale = 1e3 / stage["iterations"]
    return stage["calc_seconds"] * scale, (stage["seconds"] - stage["calc_seconds"]) * scale


def measure(folder: Path, problem: Problem, gosa: float, rounds: int) -> Bars:
    applications = {name: compile_for_cpu(folder, name, problem, hosts) for name, hosts in LAYOUTS.items()}
    turns = [
        {name: time_sweep(each, problem, gosa) for name, each in applications.items()} for _ in range(rounds)
    ]
    return {
        name: (median(turn[name][0] for turn in turns), median(turn[name][1] for turn in turns))
        for name in LAYOUTS
    }


def draw(sizes: dict[str, Bars], path: Path) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, (size, bars) in zip(figure.subplots(1, len(sizes)), sizes.items(), strict=True):
        kernel, other = zip(*bars.values(), strict=True)
        axes.bar(list(bars), kernel, label="In the kernel", color="#3b6ea5")
        tops = axes.bar(list(bars), other, bottom=kernel, label="Other", color="#e8963a")
        axes.bar_label(tops, [f"{rest / (rest + inside):.0%} other" for inside, rest in bars.values()])
        axes.set(title=f"Size {size}", ylabel="Milliseconds for a sweep")
        axes.margins(y=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[-1].legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 3)
    parser.add_argument("--output", type=Path, default=ROOT / "docs/himeno-time.png", help="the picture")
    options = parser.parse_args()
    sizes = {}
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        folder = Path(name)
        reference = Yardstick(folder, "unfused", "-ffp-contract=off")
        print(f"Milliseconds for a sweep, medians of {options.rounds} turns")
        print(f"{'size':<6}{'as':<11}{'kernel':>9}{'other':>9}")
        for problem in CPU_PROBLEMS:
            sizes[problem.size] = measure(folder, problem, reference.run(problem).gosa, options.rounds)
            for layout, (kernel, other) in sizes[problem.size].items():
                print(f"{problem.size:<6}{layout:<11}{kernel:9.3f}{other:9.3f}", flush=True)
    draw(sizes, options.output)


if __name__ == "__main__":
    main()
