"""A graph of Expression nodes, with what NumPy makes of the same formulas."""

import numpy as np
from harness import edge, node

RANDOM = np.random.default_rng(7)
INPUTS = {
    "x": RANDOM.uniform(-3, 3, (5, 6, 37)).astype(np.float32),
    "y": RANDOM.uniform(0.5, 3, (5, 6, 37)),
    "n": RANDOM.integers(0, 255, (5, 6, 37)).astype(np.uint8),
    "s": np.array(1.5),
}


def cases(x, y, n, s):
    """By the node's name: its formula, its inputs and its result."""
    rounded = np.floor(y) + np.ceil(y) * np.trunc(x) - np.round(y)
    roots = np.sqrt(y) + np.cbrt(x.astype(float)) * y**s + np.log(y) - np.log2(y) / np.log10(y + 1)
    return {
        "mix": ("a*x + sin(pi*y) + 1/2", "xy", 0.25 * x.astype(float) + np.sin(np.pi * y) + 0.5),
        "logic": (
            "n > 99 && !(x < 0) ? n % -7 : max(x, -s, min(n, 1))",
            "xns",
            np.where((n > 99) & (x >= 0), n.astype(np.float32) % -7, np.maximum(np.maximum(x, -1.5), n > 0)),
        ),
        "functions": (
            "floor(y) + ceil(y)*trunc(x) - round(y) + sqrt(y) + cbrt(x)*pow(y, s) + log(y)"
            " - log2(y)/log10(y + 1) + abs(cos(y)) + exp(-y)*tan(atan(y))",
            "xys",
            rounded + roots + abs(np.cos(y)) + np.exp(-y) * y,
        ),
    }


def write_graph(app, **keys):
    nodes = {name: app.reader(name, array) for name, array in INPUTS.items()}
    edges = []
    for name, (formula, inputs, _) in cases(**INPUTS).items():
        nodes[name] = node("Expression", {"formula": formula}, **keys)
        nodes[f"write_{name}"] = app.writer(name)
        edges += [edge(f"{source}.out", f"{name}.{source}") for source in inputs]
        edges.append(edge(f"{name}.out", f"write_{name}.in"))
    app.graph(nodes, edges, params={"a": 0.25})


def check_results(app):
    for name, (_, _, expected) in cases(**INPUTS).items():
        result = app.take(name)
        assert result.dtype == expected.dtype, name
        np.testing.assert_allclose(result, expected, rtol=1e-12, atol=1e-12, err_msg=name)
