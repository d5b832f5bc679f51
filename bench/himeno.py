"""Times himeno/himeno.json beside himeno_mpi.c, in turns so that both meet the same disturbances.

Set UDOPC to time another compiler than build/bin/udopc, such as an installed one.
"""

import argparse
import json
import math
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, WORKERS, Command, add_rounds, describe_tiling, execute, has_gpu, printed

ARRAYS = 14


@dataclass(frozen=True)
class Problem:
    size: str
    n: int
    sweeps: int
    gosa: float | None = None

    @property
    def array_bytes(self) -> int:
        return ARRAYS * self.n * self.n * 2 * self.n * 4

    @property
    def sweep_flops(self) -> int:
        return 34 * (self.n - 2) ** 2 * (2 * self.n - 2)


CPU_PROBLEMS = [Problem("S", 64, 2000), Problem("M", 128, 400), Problem("L", 256, 200)]
GPU_PROBLEMS = [
    Problem("S", 64, 8000),
    Problem("M", 128, 800, gosa=8.395e-4),
    Problem("L", 256, 800, gosa=6.208e-4),
    Problem("XL", 512, 200),
]
SINGLE_SWEEP = "jacobi_cuda"
LAYOUTS = {"threads": {"count": 1, "cores": WORKERS}, "MPI hosts": {"count": WORKERS, "cores": 1}}


@dataclass(frozen=True)
class Result:
    gosa: float
    gflops: float
    peak_bytes: int


def check_gosa(problem: Problem, found: float, expected: float | None, tolerance: float = 1e-3) -> None:
    if not found > 0 or (expected is not None and not math.isclose(found, expected, rel_tol=tolerance)):
        sys.exit(f"wrong result at size {problem.size}: gosa = {found:e}, expected {expected or 'above 0'}")


class Application:
    """Himeno, compiled by udopc for one problem and cluster."""

    def __init__(self, out: Path, problem: Problem, options: Command = ()) -> None:
        self.out = out
        settings = ["--set", f"n={problem.n}", "--set", f"sweeps={problem.sweeps}"]
        execute(
            [
                UDOPC,
                ROOT / "himeno/himeno.json",
                "-o",
                out,
                "--db",
                out.parent / "profile.db",
                *settings,
                *options,
            ]
        )
        stage = json.loads((out / "plan.json").read_text())["stages"]["jacobi"]
        self.kernel: str = stage["kernel"]
        self.tiling = describe_tiling(stage)

    def run(self, prefix: Command = (), seed: int = 0) -> Result:
        settings = ["--set", f"source.seed={seed}"] if seed else []
        text, peak_bytes = execute([*prefix, self.out / "launch.sh", *settings])
        report = json.loads((self.out / "report.json").read_text())
        return Result(printed("gosa", text), report["stages"]["jacobi"]["gflops"], peak_bytes)


class Yardstick:
    """himeno_mpi.c, built with the flags at its top and any others given."""

    def __init__(self, folder: Path, name: str, *flags: str) -> None:
        self.program = folder / name
        source = ROOT / "bench/himeno_mpi.c"
        execute(["mpicc", "-O3", "-march=native", "-fopenmp-simd", *flags, source, "-o", self.program])

    def run(self, problem: Problem) -> Result:
        mpirun = ["mpirun", "--oversubscribe", *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
        text, peak_bytes = execute(
            [*mpirun, "-n", str(WORKERS), self.program, str(problem.n), str(problem.sweeps)]
        )
        return Result(printed("gosa", text), printed("GFLOPS", text), peak_bytes)


def compile_for_cpu(
    folder: Path, name: str, problem: Problem, hosts: dict[str, int], *settings: str
) -> Application:
    cluster = folder / "cluster.json"
    cluster.write_text(json.dumps({"version": 1, "hosts": [{"names": "localhost", **hosts}]}))
    options = [f"--set={each}" for each in (f"jacobi.parallel={hosts['count'] * hosts['cores']}", *settings)]
    return Application(folder / name, problem, ["--hw", cluster, *options])


def bench_cpu(folder: Path, rounds: int) -> None:
    yardstick = Yardstick(folder, "fused")
    # Fused multiply-adds move gosa by 0.2% at size L, so results are checked against a build without them.
    reference = Yardstick(folder, "unfused", "-ffp-contract=off")
    print(f"GFLOPS on {WORKERS} cores, medians of {rounds} turns")
    print(f"{'size':<6}{'as':<18}{'kernel':<15}{'tiling':<21}   UDOP  MPI C  ratio  least   most  memory")
    threads, random = LAYOUTS["threads"], "source.seed=1"
    for problem in CPU_PROBLEMS:
        gosa = reference.run(problem).gosa
        cases = {
            name: (compile_for_cpu(folder, name, problem, hosts), gosa) for name, hosts in LAYOUTS.items()
        }
        if problem is CPU_PROBLEMS[-1]:
            plain = compile_for_cpu(folder, "plain", problem, threads, random, "jacobi.tiling=none").run()
            cases["threads, random"] = compile_for_cpu(folder, "random", problem, threads, random), plain.gosa
            cases["threads, untiled"] = (
                compile_for_cpu(folder, "plain", problem, threads, "jacobi.tiling=none"),
                gosa,
            )
        turns = [
            ({name: application.run() for name, (application, _) in cases.items()}, yardstick.run(problem))
            for _ in range(rounds)
        ]
        for name, (application, expected) in cases.items():
            for ours, _ in turns:
                check_gosa(problem, ours[name].gosa, expected)
            report_cpu(problem, name, application, [(ours[name], theirs) for ours, theirs in turns])


def report_cpu(
    problem: Problem, name: str, application: Application, turns: list[tuple[Result, Result]]
) -> None:
    ratios = [ours.gflops / theirs.gflops for ours, theirs in turns]
    speeds = "".join(f"{median(turn[side].gflops for turn in turns):7.1f}" for side in (0, 1))
    # That of the largest process, over the arrays' size.
    memory = max(ours.peak_bytes for ours, _ in turns) / problem.array_bytes
    print(
        f"{problem.size:<6}{name:<18}{application.kernel:<15}{application.tiling:<21}{speeds}"
        f"{median(ratios):7.2f}{min(ratios):7.2f}{max(ratios):7.2f}{memory:8.2f}",
        flush=True,
    )


def bench_gpu(folder: Path, rounds: int) -> None:
    print(f"GFLOPS on this machine as found, beside {SINGLE_SWEEP}, medians of {rounds} turns")
    print(f"{'size':<6}{'data':<11}{'kernel':<19}{'UDOP':>7}{'single':>7}{'ratio':>7}  least and most")
    for problem in GPU_PROBLEMS:
        chosen = Application(folder / "out", problem)
        single = Application(folder / "single", problem, ["--set", f"jacobi.kernel={SINGLE_SWEEP}"])
        for data, seed in {"standard": 0, "random": 1}.items():
            turns = [(chosen.run(seed=seed), single.run(seed=seed)) for _ in range(rounds)]
            for ours, theirs in turns:
                check_gosa(problem, theirs.gosa, problem.gosa if seed == 0 else None)
                # The fields have the same bits, so only the order of the sum and the printing differ.
                check_gosa(problem, ours.gosa, theirs.gosa, tolerance=2e-6)
            ratios = [ours.gflops / theirs.gflops for ours, theirs in turns]
            speeds = "".join(f"{median(turn[side].gflops for turn in turns):7.0f}" for side in (0, 1))
            print(
                f"{problem.size:<6}{data:<11}{chosen.kernel:<19}{speeds}{median(ratios):7.2f}"
                f"  {min(ratios):.2f} {max(ratios):.2f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    parser.add_argument("--only", choices=["cpu", "gpu"], help="leave out the other part")
    options = parser.parse_args()
    if options.only == "gpu" and not has_gpu():
        sys.exit("nvidia-smi finds no GPU")
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as folder:
        if options.only != "gpu":
            bench_cpu(Path(folder), options.rounds)
        if options.only != "cpu" and has_gpu():
            bench_gpu(Path(folder), options.rounds)


if __name__ == "__main__":
    main()
