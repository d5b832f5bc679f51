"""Times plain C stencils and image stages, tiled and fused, beside the same kernels in OpenMP loops."""

import argparse
import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, WORKERS, add_rounds, describe_tiling, execute, printed

PLAIN = ROOT / "bench/plain"
# The nodes whose time counts, for each graph in that folder.
WORKS = {
    "plate": ["heat"],
    "cube": ["heat"],
    "image": ["levels", "blur", "gradient", "contrast", "threshold"],
}


@dataclass(frozen=True)
class Run:
    checksums: list[str]
    seconds: float
    whole_seconds: float


def checksums_in(text: str) -> list[str]:
    return re.findall(r"^checksum (\w+)$", text, re.MULTILINE)


def run_graph(out: Path, nodes: list[str]) -> Run:
    text, _ = execute([out / "launch.sh"])
    report = json.loads((out / "report.json").read_text())
    seconds = sum(report["stages"][node]["seconds"] for node in nodes)
    return Run(checksums_in(text), seconds, report["run_seconds"])


def run_peer(peer: Path, work: str) -> Run:
    params = json.loads((PLAIN / f"{work}.json").read_text())["params"]
    text, _ = execute([peer, work, str(params["n"]), str(params["count"])])
    return Run(checksums_in(text), printed("seconds", text), printed("run_seconds", text))


def compare(folder: Path, peer: Path, work: str, rounds: int) -> None:
    out, cluster = folder / work, folder / "cluster.json"
    cluster.write_text(json.dumps({"hosts": [{"names": "localhost", "cores": WORKERS}]}))
    execute([UDOPC, PLAIN / f"{work}.json", "-o", out, "--hw", cluster, "--db", folder / "profile.db"])
    turns = [(run_graph(out, WORKS[work]), run_peer(peer, work)) for _ in range(rounds)]
    if any(not ours.checksums or ours.checksums != theirs.checksums for ours, theirs in turns):
        sys.exit(f"wrong result for {work}: the checksums differ")

    ratios = [theirs.seconds / ours.seconds for ours, theirs in turns]
    whole = median(theirs.whole_seconds / ours.whole_seconds for ours, theirs in turns)
    times = "".join(f"{median(turn[side].seconds for turn in turns):8.2f}" for side in (0, 1))
    tiling = describe_tiling(json.loads((out / "plan.json").read_text())["stages"][WORKS[work][0]])
    print(
        f"{work:<7}{tiling:<24}{times}{median(ratios):7.2f}{min(ratios):7.2f}{max(ratios):7.2f}{whole:11.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    parser.add_argument("--only", choices=WORKS, help="leave out the others")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(WORKERS)
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        folder = Path(name)
        peer = folder / "openmp"
        execute(
            ["cc", "-O3", "-march=native", "-ffp-contract=off", "-fopenmp", PLAIN / "openmp.c", "-o", peer]
        )
        print(f"Seconds on {WORKERS} cores, medians of {options.rounds} turns")
        print(f"{'':<7}{'tiling':<24}{'UDOP':>8}{'OpenMP':>8}  ratio  least   most  whole run")
        for work in [options.only] if options.only else WORKS:
            compare(folder, peer, work, options.rounds)


if __name__ == "__main__":
    main()
