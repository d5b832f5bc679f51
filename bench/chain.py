"""Times a source, 8 one-line stages and a sink on 8-byte tokens beside chain_tbb.cpp, in turns.

The first row has the plan that `auto` chooses. The others cut the chain in the middle.
"""

import argparse
import json
import re
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

from common import ROOT, UDOPC, Command, add_rounds, execute

STAGES = [f"step{n}" for n in range(8)]
NODES = ["source", *STAGES, "sink"]
KERNELS = {"source": "count", **dict.fromkeys(STAGES, "step"), "sink": "add"}
TOKENS = 20_000_000
PEER_TOKENS = 1_000_000
PEER_FORMS = ("flow_graph", "parallel_pipeline")

Cluster = dict[str, object]
TWO_CORES: Cluster = {"hosts": [{"names": "localhost", "cores": 2}]}


def two_hosts(transport: str) -> Cluster:
    return {"hosts": [{"names": "localhost", "count": 2, "cores": 1}], "network": {"transport": transport}}


CUTS = {"two threads": TWO_CORES, "two hosts, mpi": two_hosts("mpi"), "two hosts, tcp": two_hosts("tcp")}


def check_sum(who: str, found: int, tokens: int) -> None:
    """Each stage is affine, so the sum of all tokens goes through them too."""
    expected = tokens * (tokens - 1) // 2
    for _ in STAGES:
        expected = (expected * 6364136223846793005 + tokens) % 2**64
    if found != expected:
        sys.exit(f"wrong result from {who}: the sum is {found}, not {expected}")


def write_json(path: Path, contents: object) -> Path:
    path.write_text(json.dumps(contents))
    return path


class Chain:
    """The graph, compiled by udopc. Costs that call every node slow make it cut the chain."""

    def __init__(self, folder: Path, cluster: Cluster, is_cut: bool) -> None:
        self.out = folder / "out"
        nodes: dict[str, object] = {stage: {"udop": "Step"} for stage in STAGES}
        graph = {
            "include": [str(ROOT / "bench/chain.c")],
            "nodes": {"source": {"udop": "Count", "count": TOKENS}, **nodes, "sink": {"udop": "Sum"}},
            "edges": [{"from": f"{first}.out", "to": f"{second}.in"} for first, second in pairwise(NODES)],
        }
        costs = [{"node": node, "kernel": KERNELS[node], "parallel": 1, "seconds": 1e-3} for node in NODES]
        times: Command = ["--db", folder / "profile.db"]
        if is_cut:
            times = ["--costs", write_json(folder / "costs.json", {"costs": costs})]
        hardware: Command = ["--hw", write_json(folder / "cluster.json", cluster)]
        execute([UDOPC, write_json(folder / "chain.json", graph), "-o", self.out, *hardware, *times])
        stages = json.loads((self.out / "plan.json").read_text())["stages"]
        places = [stages[node]["workers"] for node in NODES]
        self.crossings = sum(first != second for first, second in pairwise(places))

    def run(self) -> float:
        """Gives the nanoseconds for a token."""
        text, _ = execute([self.out / "launch.sh"])
        check_sum("UDOP", int(text.removeprefix("sum = ")), TOKENS)
        return float(json.loads((self.out / "report.json").read_text())["run_seconds"]) * 1e9 / TOKENS


class Peer:
    """chain_tbb.cpp, built as it says at its top."""

    def __init__(self, folder: Path) -> None:
        self.program = folder / "chain_tbb"
        execute(["g++", "-O2", "-std=c++20", ROOT / "bench/chain_tbb.cpp", "-ltbb", "-o", self.program])

    def run(self) -> dict[str, float]:
        """Gives each form's nanoseconds for a token."""
        text, _ = execute([self.program, str(PEER_TOKENS)])
        times = {}
        for form, nanoseconds, total in re.findall(r"^(\w+) (\S+) ns/token, sum (\d+)$", text, re.MULTILINE):
            check_sum(form, int(total), PEER_TOKENS)
            times[form] = float(nanoseconds)
        return times


def compare(name: str, chain: Chain, peer: Peer, rounds: int) -> None:
    turns = [(chain.run(), peer.run()) for _ in range(rounds)]
    forms = {form: median(theirs[form] for _, theirs in turns) for form in ("plain_loop", *PEER_FORMS)}
    faster = min(PEER_FORMS, key=forms.__getitem__)
    ratios = [theirs[faster] / ours for ours, theirs in turns]
    times = "".join(f"{time:12.1f}" for time in [median(ours for ours, _ in turns), *forms.values()])
    print(
        f"{name:<16}{chain.crossings:9}{times}{median(ratios):8.1f}  {min(ratios):.1f} {max(ratios):.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_rounds(parser, 5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as name:
        folder = Path(name)
        peer = Peer(folder)
        print(f"Nanoseconds for a token, medians of {rounds} turns. The ratio is to the faster oneTBB form.")
        columns = "".join(f"{column:>12}" for column in ("UDOP", "plain loop", "flow graph", "pipeline"))
        print(f"{'plan':<16}crossings{columns}{'ratio':>8}  least and most")
        compare("auto", Chain(folder, TWO_CORES, is_cut=False), peer, rounds)
        for cut, cluster in CUTS.items():
            compare(cut, Chain(folder, cluster, is_cut=True), peer, rounds)


if __name__ == "__main__":
    main()
