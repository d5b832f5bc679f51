"""Results do not depend on the plan: random graphs under random plans have the serial reference's bits.

UDOP_SEEDS=100:500 tries those seeds instead. A failing case leaves its files in pytest's temporary folder.
"""

import json
import math
import os
import random
from pathlib import Path

import pytest
from generator import random_graph
from harness import edge, node
from interpreter import Interpreter
from operators import MODE_PAIRS, OPERATORS
from tiled import random_tiled_graph

KERNELS = Path(__file__).parent / "kernels"
SEEDS = range(*map(int, os.environ.get("UDOP_SEEDS", "0:40").split(":")))
WIDTHS = [1, 2, 3, 4, 5, 6]
PARTS = [[1, 2], [2, 1], [2, 2], [3, 1], [1, 3], [2, 3], [5, 1]]
SERIAL = {"Ragged", "Tally", "Record"}
COPIED = {"Scramble", "Sift", "ToReal", "ToBits"}
KERNEL_NAMES = {
    "ToReal": ["to_real"],
    "ToBits": ["to_bits"],
    "Exp": ["exp_4", "exp_8"],
    "Product": ["product_cpp", "product_4", "product_8"],
}


def stencil_definitions():
    template = (KERNELS / "stencil.udop.in").read_text()
    blocks = []
    for modes in MODE_PAIRS:
        fields = {"source": KERNELS / "integers.cpp"}
        for axis, mode in zip("hw", modes, strict=True):
            fields[f"mode_{axis}"] = mode
            fields[f"word_{axis}"] = "" if mode == "closed" else mode
            fields[f"closed_{axis}"] = str(mode == "closed").lower()
        blocks.append(template.format(**fields))
    return "".join(blocks)


def flat_nodes(documents, file="graph.json", prefix=""):
    for name, entry in documents[file]["nodes"].items():
        if "graph" in entry:
            yield from flat_nodes(documents, entry["graph"], f"{prefix}{name}.")
        else:
            yield prefix + name, entry


def plan_at_random(app, documents, rng):
    """Pins some nodes' workers, and writes a cluster and made-up costs. Returns udopc's options."""
    costs, cores_needed = [], 0
    for name, entry in flat_nodes(documents):
        udop = entry["udop"]
        if udop not in SERIAL and udop in OPERATORS and "parallel" not in entry and rng.random() < 0.6:
            has_two_axes = udop not in COPIED | {"Offset"}
            entry["parallel"] = rng.choice(WIDTHS + PARTS * has_two_axes)
        pinned = entry.get("parallel", 1)
        cores_needed += math.prod(pinned) if isinstance(pinned, list) else pinned
        if udop in SERIAL or udop in OPERATORS:
            costs += [
                {"node": name, "kernel": kernel, "parallel": width, "seconds": rng.random() / width}
                for kernel in KERNEL_NAMES.get(udop, [udop.split("_")[0].lower()])
                for width in WIDTHS
            ]
    app.write("costs.json", {"costs": costs})

    hosts, scheduler = rng.choice([1, 2, 2, 3, 4]), rng.choice(["auto", "auto", "greedy"])
    app.cluster(
        hosts, math.ceil(cores_needed / hosts) + 1 if scheduler == "greedy" else rng.choice([1, 2, 3])
    )
    profiles = scheduler == "auto" and rng.random() < 0.1
    return ["--scheduler", scheduler, *([] if profiles else ["--costs", "costs.json"])]


def check_against_reference(app, documents, options, probed=False):
    expected = Interpreter(documents).run()
    app.write("stencils.udop", stencil_definitions())
    for file, document in documents.items():
        app.write(file, {"include": [str(KERNELS), "stencils.udop"], **document})
    plan = app.compile(*options)
    if probed:
        flow = json.loads((app.out / "program.json").read_text())["flow"]
        app.probe(
            *(f"{each['name']}.{port['name']}" for each in flow["nodes"] for port in each.get("outputs", []))
        )
    else:
        done = app.launch(timeout=60)
        assert done.returncode == 0, done.stderr
    for file, lines in expected.items():
        assert (app.folder / file).read_text().splitlines() == lines, file
    return plan


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_graph_under_a_random_plan(app, seed):
    documents = random_graph(seed)
    options = plan_at_random(app, documents, random.Random(f"plan {seed}"))
    check_against_reference(app, documents, options, probed=seed % 3 == 0)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_random_graph_tiled_and_fused(app, seed):
    documents = random_tiled_graph(seed)
    options = plan_at_random(app, documents, random.Random(f"tiled plan {seed}"))
    stages = check_against_reference(app, documents, options, probed=seed % 3 == 0)["stages"]
    for name, entry in flat_nodes(documents):
        if "tiling" in entry:
            assert stages[name]["tiling"].items() >= entry["tiling"].items(), name


def window(size):
    return node("Window", {"size": size, "hop": size, "tail": "drop"})


@pytest.mark.parametrize("hosts", [1, 3])
@pytest.mark.parametrize("rows, tokens", [(1, 13000), (4096, 5)])
def test_a_join_at_rates_of_4097_to_4096(app, hosts, rows, tokens):
    """One path goes straight to the join, and must hold all that the other's windows keep back."""
    nodes = {
        "source": node("Noise", {"T": "uint32", "H": rows, "W": 1, "salt": 1}, count=tokens),
        "long": window(4097),
        "short": window(4096),
        "back": window(rows),
        "join": node("Mix", parallel=[hosts, 1]),
        "record": node("Record", {"file": "record.txt"}),
    }
    edges = [
        edge("source.out", "long.in"),
        edge("long.out", "short.in"),
        edge("short.out", "back.in"),
        edge("back.out", "join.a"),
        edge("source.out", "join.b"),
        edge("join.out", "record.in"),
    ]
    app.cluster(hosts, 1)
    check_against_reference(app, {"graph.json": {"version": 1, "nodes": nodes, "edges": edges}}, [])
    assert len((app.folder / "record.txt").read_text().splitlines()) >= tokens * 4 // 5
