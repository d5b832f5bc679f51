"""Prints each plan's forecast beside its measured time, before any run has fed its times back and after.

Set UDOPC to try another compiler than build/bin/udopc.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, add_rounds, execute, has_gpu

TOLERANCE = 0.2
SHORTEST_SECONDS = 0.3
THREADS = {"count": 1, "cores": 2}
HOSTS = {"count": 2, "cores": 1}


@dataclass(frozen=True)
class Case:
    name: str
    graph: Path
    settings: dict[str, int | str] = field(default_factory=dict)
    hosts: dict[str, int] | None = None  # By default, this machine as found.


def himeno_cases() -> list[Case]:
    graph = ROOT / "himeno/himeno.json"
    cases = [
        Case(f"Himeno {size}, {layout}", graph, {"n": n, "sweeps": sweeps, "jacobi.parallel": 2}, hosts)
        for size, n, sweeps in [("S", 64, 3000), ("M", 128, 200), ("L", 256, 40)]
        for layout, hosts in [("2 threads", THREADS), ("2 hosts", HOSTS)]
    ]
    if has_gpu():
        cases += [
            Case(f"Himeno {size}, GPU", graph, {"n": n, "sweeps": sweeps, "jacobi.kernel": "jacobi_cuda"})
            for size, n, sweeps in [("S", 64, 40000), ("M", 128, 8000), ("L", 256, 1600)]
        ]
    return cases


def example_cases() -> list[Case]:
    """The examples' own sizes run for milliseconds, which is too short to time, so these are larger."""
    larger: dict[str, dict[str, int | str]] = {
        "conjugate-gradients": {"n": 511},
        "hello": {"times": 200_000},
        "multigrid": {"n": 1023},
    }
    cases = []
    for graph in sorted(ROOT.glob("examples/*/graph.json")):
        settings = larger.get(graph.parent.name, {})
        sizes = "".join(f", {name}={value}" for name, value in settings.items())
        cases.append(Case(graph.parent.name + sizes, graph, settings))
    return cases


def forecast(case: Case, folder: Path) -> float | None:
    """Compiles, and so learns from the folder's last run."""
    words: list[str | Path] = [UDOPC, case.graph, "--db", "profile.db"]
    for name, value in case.settings.items():
        words += ["--set", f"{name}={value}"]
    if case.hosts:
        (folder / "cluster.json").write_text(json.dumps({"hosts": [{"names": "localhost", **case.hosts}]}))
        words += ["--hw", "cluster.json"]
    execute(words, folder)
    seconds: float | None = json.loads((folder / "out/plan.json").read_text()).get("seconds")
    return seconds


def measure(folder: Path, rounds: int) -> float:
    times: list[float] = []
    for _ in range(rounds):
        execute([folder / "out/launch.sh"], folder)
        times.append(json.loads((folder / "out/report.json").read_text())["run_seconds"])
    return median(times)


def is_close(predicted: float | None, measured: float) -> bool:
    return predicted is not None and abs(predicted / measured - 1) <= TOLERANCE


def cells(predicted: float | None, measured: float) -> str:
    if predicted is None:
        return f"{'unknown':>11}{measured:10.3f}{'':>8}"
    return f"{predicted:11.3f}{measured:10.3f}{predicted / measured - 1:+8.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose names hold this text")
    options = parser.parse_args()
    cases = [case for case in himeno_cases() + example_cases() if options.only in case.name]
    if not cases:
        parser.error("--only must match a case")

    print(f"Seconds, medians of {options.rounds} runs. The examples' own sizes are too short to time.")
    print(f"{'':<30}{'before feedback':>29}{'after feedback':>29}")
    print(f"{'':<30}" + f"{'predicted':>11}{'measured':>10}{'error':>8}" * 2)
    close = [0, 0]
    for case in cases:
        with tempfile.TemporaryDirectory(prefix="udop-forecast-") as name:
            turns = [(forecast(case, Path(name)), measure(Path(name), options.rounds)) for _ in close]
        close = [count + is_close(*turn) for count, turn in zip(close, turns, strict=True)]
        remark = "  too short to time" if turns[0][1] < SHORTEST_SECONDS else ""
        print(f"{case.name:<30}{cells(*turns[0])}{cells(*turns[1])}{remark}", flush=True)
    print(f"Within {TOLERANCE:.0%}: {close[0]} of {len(cases)} before feedback, and {close[1]} after.")


if __name__ == "__main__":
    main()
