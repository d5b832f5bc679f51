"""Times checking, planning and explaining graphs of 1,000 and of 10,000 nodes.

Each cluster has two cores for each node, and each node that can use them has times for 1, 2 and 4 workers.
Linear growth gives a ratio of 10, and a fixed cost less. Set UDOPC to time another compiler.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from common import UDOPC

SIZES = (1_000, 10_000)
BOX = "long N_begin, long N_end"
UDOPS = {
    "Emit": (["- float[4096] out"], ""),
    "Map": (["+ float[N] in", "- float[N] out", "PURE"], ""),
    "Join": (["+ float[N] in", "+ float[N] other", "- float[N] out", "PURE"], ""),
    "Blur": (["+ float[N] in halo(1, clamp)", "- float[N] out", "SPLIT N"], BOX),
    "Drain": (["+ float[N] in"], ""),
}
WIDTHS = {"Emit": [1], "Map": [1, 2, 4], "Join": [1, 2, 4], "Blur": [1, 2, 4], "Drain": [1]}
PLANNING = ["graph.json", "--hw", "cluster.json", "--costs", "costs.json", "--plan-only"]
COMMANDS = {
    "check": ["check", "graph.json"],
    "greedy": [*PLANNING, "--scheduler", "greedy", "-o", "greedy"],
    "auto": [*PLANNING, "-o", "auto"],
    "explain": ["explain", *PLANNING],
}


@dataclass
class Graph:
    nodes: dict[str, dict[str, object]] = field(default_factory=dict)
    edges: list[dict[str, object]] = field(default_factory=list)
    udops: dict[str, str] = field(default_factory=dict)  # Of the nodes that need costs, by full name.
    files: dict[str, object] = field(default_factory=dict)
    is_faulty: bool = False

    def add(self, name: str, udop: str, **keys: object) -> str:
        self.nodes[name] = {"udop": udop, **keys}
        if udop in UDOPS:
            self.udops[name] = udop
        return name

    def join(self, source: str, target: str, **keys: object) -> None:
        self.edges.append({"from": source, "to": target, **keys})

    def string(self, names: list[str]) -> "Graph":
        """Puts the nodes in a row, between a source and a sink."""
        for first, second in pairwise(
            [self.add("emit", "Emit", count=1000), *names, self.add("drain", "Drain")]
        ):
            self.join(f"{first}.out", f"{second}.in")
        return self


def chain(size: int, udop: str = "Map", **keys: object) -> Graph:
    graph = Graph()
    return graph.string([graph.add(f"n{n}", udop, **keys) for n in range(size - 2)])


def fan(size: int) -> Graph:
    graph = Graph()
    graph.add("emit", "Emit", count=1000)
    graph.add("merge", "Merge", params={"ways": size - 3})
    graph.join("merge.out", graph.add("drain", "Drain") + ".in")
    for n in range(size - 3):
        graph.join("emit.out", graph.add(f"n{n}", "Map") + ".in")
        graph.join(f"n{n}.out", f"merge.in{n}")
    return graph


def layers(size: int) -> Graph:
    """Each node is fed by any two of the 50 in the layer before."""
    graph, chance = Graph(), random.Random(1)
    before = [graph.add("emit", "Emit", count=1000)]
    for first in range(0, size, 50):
        layer = [graph.add(f"n{n}", "Join") for n in range(first, first + 50)]
        for name in layer:
            for port in ("in", "other"):
                graph.join(f"{chance.choice(before)}.out", f"{name}.{port}")
        before = layer
    return graph


def subgraphs(size: int) -> Graph:
    """A row of loops, each over a subgraph of two stencils."""
    graph = Graph()
    graph.files["step.json"] = {
        "inputs": {"in": "a.in"},
        "outputs": {"out": "b.out"},
        "nodes": {"a": {"udop": "Blur"}, "b": {"udop": "Blur"}},
        "edges": [{"from": "a.out", "to": "b.in"}],
    }
    for n in range(size // 2 - 1):
        graph.nodes[f"n{n}"] = {"graph": "step.json", "loop": {"count": 10, "carry": {"out": "in"}}}
        graph.udops |= {f"n{n}.a": "Blur", f"n{n}.b": "Blur"}
    return graph.string(list(graph.nodes))


def mistakes(size: int) -> Graph:
    """Each node has a misspelt key, and each edge a misspelt node."""
    graph = chain(size, paralel=2)
    for edge in graph.edges:
        edge["from"] = f"m{edge['from']}"
    graph.is_faulty = True
    return graph


SHAPES: dict[str, Callable[[int], Graph]] = {
    "chain": chain,
    "stencils": lambda size: chain(size, "Blur"),
    "fan": fan,
    "layers": layers,
    "subgraphs": subgraphs,
    "mistakes": mistakes,
}


def write_files(folder: Path, graph: Graph, size: int) -> None:
    costs = [
        {"node": name, "kernel": udop.lower(), "parallel": width, "seconds": (1 + n % 7) / 1000 / width**0.9}
        for n, (name, udop) in enumerate(graph.udops.items())
        for width in WIDTHS[udop]
    ]
    files = {
        "graph.json": {"include": ["kernels.c"], "nodes": graph.nodes, "edges": graph.edges},
        "cluster.json": {"hosts": [{"names": f"n[1-{size // 4}]", "cores": 8, "memory": "64GiB"}]},
        "costs.json": {"costs": costs},
    }
    for name, contents in (files | graph.files).items():
        (folder / name).write_text(json.dumps(contents))
    with (folder / "kernels.c").open("w") as source:
        for udop, (lines, arguments) in UDOPS.items():
            for line in [f"UDOP {udop}", *lines, f"KERNEL {udop.lower()}", f"> {udop}", "@cpu"]:
                print("///", line, file=source)
            print(f"void {udop.lower()}({arguments or 'void'}) {{}}\n", file=source)


def cpu_seconds(folder: Path, words: list[str], expected_status: int) -> float:
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([UDOPC, *words], cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != expected_status:
            output.seek(0)
            sys.exit(f"{output.read(2000)}\nfailed: udopc {' '.join(words)}")
    return usage.ru_utime + usage.ru_stime


def measure(shape: Callable[[int], Graph], size: int) -> dict[str, float]:
    graph = shape(size)
    with tempfile.TemporaryDirectory(prefix="udop-bench-") as folder:
        write_files(Path(folder), graph, size)
        names = ["check"] if graph.is_faulty else list(COMMANDS)
        return {name: cpu_seconds(Path(folder), COMMANDS[name], int(graph.is_faulty)) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SHAPES, help="measure this shape of graph alone")
    only = parser.parse_args().only
    print(f"{'CPU seconds':20}{SIZES[0]:8,}{SIZES[1]:8,}   ratio")
    for name in [only] if only else SHAPES:
        small, large = (measure(SHAPES[name], size) for size in SIZES)
        for command, seconds in small.items():
            times = f"{seconds:8.2f}{large[command]:8.2f}{large[command] / seconds:8.1f}"
            print(f"{name:11}{command:9}{times}", flush=True)


if __name__ == "__main__":
    main()
