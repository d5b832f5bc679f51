"""Slows the link between two test hosts until the halos take half a sweep, and times how much of that shows.

himeno_mpi.c, which waits for its halos, runs on the same links as a control. It needs root.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from common import ROOT, add_rounds, execute, printed

from himeno import Application, Problem, Yardstick, check_gosa

TEST_HOSTS = ROOT / "tests/cluster/testhosts.sh"
CLUSTER = f"overlap{os.getpid()}"
NODES = ("node1", "node2")
ON_HEAD: tuple[str | Path, ...] = (TEST_HOSTS, "run", "head")
PROBLEM = Problem("L", 256, 40)
LONGER = replace(PROBLEM, sweeps=200)
TILING = json.dumps({"depth": 8, "tile": [1, 32, 0]})
HALO_BYTES = PROBLEM.n * 2 * PROBLEM.n * 4
# A whole 64 KiB packet fits. Else the shaper cuts it up, and its timers take time from the kernels.
BURST_BYTES = 72 * 1024

Sweep = Callable[[], float]


def limit_links(bytes_per_second: float | None) -> None:
    for node in NODES:
        shaper = ["pfifo"]
        if bytes_per_second:
            shaper = ["tbf", "rate", f"{bytes_per_second:.0f}bps", "burst", str(BURST_BYTES), "limit", "4m"]
        execute(["tc", "-n", f"{CLUSTER}-{node}", "qdisc", "replace", "dev", "eth0", "root", *shaper])


def compile_for(folder: Path, transport: str, problem: Problem, tiling: str) -> Application:
    cluster = folder / "cluster.json"
    cluster.write_text(
        json.dumps({"hosts": [{"names": NODES, "cores": 1}], "network": {"transport": transport}})
    )
    settings = ["source.parallel=[2,1,1]", "jacobi.parallel=[2,1,1]", f"jacobi.tiling={tiling}"]
    options = ["--hw", str(cluster), *(f"--set={setting}" for setting in settings)]
    return Application(folder / f"{transport}{problem.sweeps}", problem, options)


def udop_sweep(folder: Path, transport: str, problem: Problem, tiling: str) -> Sweep:
    application = compile_for(folder, transport, problem, tiling)

    def run() -> float:
        result = application.run(ON_HEAD)
        check_gosa(problem, result.gosa, problem.gosa)
        return problem.sweep_flops / result.gflops / 1e9

    return run


def tiled_sweep(folder: Path, short: Problem, long: Problem) -> Sweep:
    """The first pass also waits for the coefficients' margins, so only the further sweeps count."""
    few, many = (udop_sweep(folder, "mpi", problem, TILING) for problem in (short, long))
    return lambda: (many() * long.sweeps - few() * short.sweeps) / (long.sweeps - short.sweeps)


def control_sweep(yardstick: Yardstick) -> Sweep:
    mpirun = ["mpirun", "--bind-to", "none", "-H", ",".join(NODES), "-n", "2"]
    command = [*ON_HEAD, *mpirun, yardstick.program, str(PROBLEM.n), str(PROBLEM.sweeps)]
    return lambda: PROBLEM.sweep_flops / printed("GFLOPS", execute(command)[0]) / 1e9


def compare(name: str, sweep: Sweep, rounds: int) -> None:
    limit_links(None)
    halo_seconds = median(sweep() for _ in range(3)) / 2
    turns = []
    for _ in range(rounds):
        limit_links(None)
        fast = sweep()
        limit_links((HALO_BYTES - BURST_BYTES) / halo_seconds)
        turns.append((fast, sweep()))
    hidden = [1 - (slow - fast) / halo_seconds for fast, slow in turns]
    times = [median(fast for fast, _ in turns), halo_seconds, median(slow for _, slow in turns)]
    cells = "".join(f"{seconds * 1e3:11.1f}" for seconds in times)
    print(f"{name:<14}{cells}{median(hidden):9.0%}  {min(hidden):.0%} {max(hidden):.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    rounds = parser.parse_args().rounds
    os.environ["TESTHOSTS"] = CLUSTER
    execute([TEST_HOSTS, "up", str(len(NODES))])
    try:
        with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
            folder = Path(name)
            reference = Yardstick(folder, "unfused", "-ffp-contract=off")
            short, long = (replace(each, gosa=reference.run(each).gosa) for each in (PROBLEM, LONGER))
            print(f"Milliseconds for a sweep of size {PROBLEM.size}, medians of {rounds} turns")
            print(f"{'':<14}{'fast link':>11}{'halos':>11}{'slow link':>11}{'hidden':>9}  least and most")
            for transport in ("mpi", "tcp"):
                compare(f"UDOP, {transport}", udop_sweep(folder, transport, short, "none"), rounds)
            compare("UDOP, tiled", tiled_sweep(folder, short, long), rounds)
            compare("himeno_mpi.c", control_sweep(reference), rounds)
    finally:
        subprocess.run([TEST_HOSTS, "down"], check=False)


if __name__ == "__main__":
    main()
