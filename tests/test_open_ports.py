"""Ports of any rank, and inputs with a default."""

import numpy as np
from harness import edge, node


def test_a_shape_function_fills_any_number_of_axes(app):
    app.use("any_rank.c")
    nodes = {
        "plane": node("Ramp", count=3),
        "deep": node("Ramp", {"shape_rank": 6}, count=3),
        "rows": node("Collect"),
        "tally": node("Tally", {"weight": 0.5}, parallel=2),
        "write_rows": app.writer("rows"),
        "write_tally": app.writer("tally", stream=True),
    }
    wires = ["plane.out rows.in", "rows.out write_rows.in", "deep.out tally.in", "tally.total write_tally.in"]
    app.graph(nodes, [edge(*wire.split()) for wire in wires])
    app.cluster(2, 1)
    app.run()
    rows = np.concatenate([np.arange(3.0 * n).reshape(n, 3) for n in (1, 2, 3)])
    np.testing.assert_array_equal(app.take("rows"), rows)
    np.testing.assert_array_equal(app.take("tally"), np.array([1, 2, 3]) * 3 * 4 * 5 * 6 * 7 / 2)


def test_an_edge_takes_the_place_of_a_default(app):
    app.use("any_rank.c", "weighted.f90")
    weights = np.array([3, -2, 7], np.int16)
    nodes = {
        "ramp": node("Ramp", count=3),
        "weights": app.reader("weights", weights, stream=True),
        "tally": node("Tally", parallel=2),
        "fed": node("Weighted"),
        "fixed": node("Weighted"),
        "write": app.writer("result", stream=True),
    }
    wires = ["ramp.out tally.in", "weights.out tally.weight", "tally.total fed.x", "weights.out fed.weight"]
    wires += ["fed.y fixed.x", "fixed.y write.in"]
    app.graph(nodes, [edge(*wire.split()) for wire in wires])
    app.cluster(1, 2)
    app.run()
    tallies = np.array([3, 6, 9]) * weights * weights
    np.testing.assert_array_equal(app.take("result"), 10 * tallies)

    assert app.launch("--set", "fixed.weight=2").returncode == 0
    np.testing.assert_array_equal(app.take("result"), 2 * tallies)
    refusal = app.launch("--set", "fed.weight=2")
    assert refusal.returncode != 0
    assert "an edge feeds it" in refusal.stderr
