"""Starts and stops an application on separate test hosts, and counts the hangs and what is left behind.

Every other run is interrupted at a random moment, its start included. It needs root.
Set UDOPC to try another compiler than build/bin/udopc.
"""

import argparse
import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import ROOT, UDOPC

TESTHOSTS = ROOT / "tests/cluster/testhosts.sh"
CLUSTER = f"starts{os.getpid()}"
STATE = Path("/run/testhosts") / CLUSTER
PATIENCE = 60


def build(folder: Path, hosts: int, transport: str) -> Path:
    """A chain with a node on each host."""
    udops = ["Ticks", *["Actor"] * (hosts - 2), "Tally"]
    nodes: dict[str, dict[str, object]] = {f"n{n}": {"udop": udop} for n, udop in enumerate(udops)}
    nodes["n0"]["params"] = {"limit": 20, "microseconds": 1000}
    edges = [{"from": f"n{n}.out", "to": f"n{n + 1}.in"} for n in range(hosts - 1)]
    costs = [
        {"node": f"n{n}", "kernel": udop.lower(), "parallel": 1, "seconds": 1} for n, udop in enumerate(udops)
    ]
    files = {
        "graph": {"include": [str(ROOT / "tests/kernels/troupe.c")], "nodes": nodes, "edges": edges},
        "cluster": {
            "hosts": [{"names": f"node[1-{hosts}]", "cores": 1}],
            "network": {"transport": transport},
        },
        "costs": {"costs": costs},
    }
    for name, contents in files.items():
        (folder / f"{name}.json").write_text(json.dumps(contents))
    flags = ["--hw", "cluster.json", "--costs", "costs.json", "--scheduler", "greedy", "-o", transport]
    subprocess.run([UDOPC, "graph.json", *flags], cwd=folder, check=True)
    return folder / transport / "launch.sh"


def processes() -> list[int]:
    namespaces = [f"{CLUSTER}-{host.name}" for host in STATE.glob("host/*")]
    return [
        int(word)
        for name in namespaces
        for word in subprocess.check_output(["ip", "netns", "pids", name]).split()
    ]


def clear_leftovers(known_files: set[Path]) -> list[str]:
    """Gives what is still there five seconds after a run."""
    deadline = time.monotonic() + 5
    while (processes() or set(STATE.glob("host/*/*/*")) - known_files) and time.monotonic() < deadline:
        time.sleep(0.1)
    files = set(STATE.glob("host/*/*/*")) - known_files
    known_files |= files
    found = [str(path) for path in files]
    for process in processes():
        with contextlib.suppress(OSError):
            found.append(Path(f"/proc/{process}/comm").read_text().strip())
            os.kill(process, signal.SIGKILL)
    return found


def run_once(launch: Path, stop: signal.Signals | None, delay: float) -> tuple[str, str]:
    """Gives the verdict and the run's standard error."""
    endless = ["--set", f"n0.limit={10**12}"] if stop else []
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            ["env", "--default-signal", str(TESTHOSTS), "run", "head", str(launch), *endless],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
        if stop:
            time.sleep(delay)
            os.killpg(process.pid, stop)
        try:
            expected = (128 + stop, -stop) if stop else (0,)
            verdict = "right" if process.wait(PATIENCE) in expected else "wrong status"
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            verdict = "hung"
        errors.seek(0)
        return verdict, errors.read()


def try_transport(launch: Path, runs: int, chance: random.Random, known_files: set[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    whole_run = 0.0
    for run in range(runs):
        stop = chance.choice([signal.SIGINT, signal.SIGTERM]) if run % 2 else None
        delay = chance.uniform(0, 1.5 * whole_run)
        started = time.monotonic()
        verdict, errors = run_once(launch, stop, delay)
        if not stop:
            whole_run = time.monotonic() - started
        leftovers = clear_leftovers(known_files)
        counts[verdict] += 1
        counts["left something"] += bool(leftovers)
        if verdict != "right" or leftovers:
            print(
                f"run {run} ({stop!r} after {delay:.2f} s): {verdict}, left {leftovers}\n{errors}",
                file=sys.stderr,
            )
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="for each transport")
    parser.add_argument("--hosts", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["TESTHOSTS"] = CLUSTER
    chance = random.Random(options.seed)
    known_files: set[Path] = set()
    columns = ["right", "hung", "wrong status", "left something"]
    faults = 0
    subprocess.run([TESTHOSTS, "up", str(options.hosts)], check=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            print("transport" + "".join(f"{column:>16}" for column in columns))
            for transport in ("tcp", "mpi"):
                launch = build(Path(folder), options.hosts, transport)
                counts = try_transport(launch, options.runs, chance, known_files)
                print(f"{transport:9}" + "".join(f"{counts[column]:16}" for column in columns), flush=True)
                faults += sum(counts[column] for column in columns[1:])
    finally:
        subprocess.run([TESTHOSTS, "down"], check=False)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
