import formulas
import numpy as np
from harness import edge, node


def test_formulas_agree_with_numpy(app):
    formulas.write_graph(app, parallel=[1, 2, 1])
    app.cluster(1, 2)
    app.run()
    formulas.check_results(app)

    assert app.launch("--set", "a=0").returncode == 0
    np.testing.assert_allclose(app.take("mix"), np.sin(np.pi * formulas.INPUTS["y"]) + 0.5, atol=1e-12)
    verdict = app.udopc("verify", "graph.json", *app.hardware)
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr


def test_a_formula_runs_in_a_tiled_loop_and_on_a_cycle(app):
    start = np.linspace(0.1, 0.9, 40 * 50).reshape(40, 50)
    loop = {"count": 9, "carry": {"out": "x"}}
    nodes = {
        "start": app.reader("start", np.stack([start, start / 2]), stream=True),
        "map": node(
            "Expression", {"formula": "3.5*x*(1 - x)"}, loop=loop, tiling={"depth": 4, "tile": [8, 16]}
        ),
        "add": node("Expression", {"formula": "sum + x"}),
        "write": app.writer("sums", stream=True),
    }
    edges = [edge("start.out", "map.x"), edge("map.out", "add.x"), edge("add.out", "write.in")]
    app.graph(nodes, [*edges, edge("add.out", "add.sum", delay=1)])
    app.cluster(1, 2)
    app.run()
    x = np.stack([start, start / 2])
    for _ in range(9):
        x = 3.5 * x * (1 - x)
    np.testing.assert_array_equal(app.take("sums"), np.cumsum(x, axis=0))
