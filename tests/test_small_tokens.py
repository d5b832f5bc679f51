"""Cheap neighbours share a core and are called straight. Other plans give the same results."""

import pytest
from harness import edge, node

TOKENS = 200_000
KERNELS = {"source": "counter", "even": "even_only", "sum": "plus", "twice": "plus", "sink": "total_add"}


def write_graph(app):
    """Doubles the running sum of the even numbers."""
    app.use("scalars.c")
    nodes = {
        "source": node("Counter", {"limit": TOKENS}),
        "even": node("EvenOnly"),
        "sum": node("Plus"),
        "twice": node("Plus"),
        "sink": node("Total"),
    }
    pairs = [
        ("source", "even.in"),
        ("even", "sum.a"),
        ("sum", "twice.a"),
        ("sum", "twice.b"),
        ("twice", "sink.in"),
    ]
    app.graph(nodes, [*(edge(f"{name}.out", to) for name, to in pairs), edge("sum.out", "sum.b", delay=1)])
    return f"total {sum(2 * n * (n + 1) for n in range(TOKENS // 2))}\n"


def places(plan):
    return {
        (worker["host"], worker["core"]) for stage in plan["stages"].values() for worker in stage["workers"]
    }


def costs(app, seconds):
    rows = [
        {"node": name, "kernel": kernel, "parallel": 1, "seconds": seconds}
        for name, kernel in KERNELS.items()
    ]
    app.write("costs.json", {"costs": rows})
    return "--costs", "costs.json"


def test_cheap_neighbours_become_straight_calls_round_a_cycle(app):
    expected = write_graph(app)
    app.cluster(2, 4)
    assert app.run(*costs(app, 5e-9)) == expected
    assert len(places(app.last_plan)) == 1
    assert (app.out / "roles/role0.cpp").read_text().count("relay.call(") == len(KERNELS)
    firings = {name: stage["firings"] for name, stage in app.report()["stages"].items()}
    assert firings == dict.fromkeys(KERNELS, TOKENS // 2) | {"source": TOKENS, "even": TOKENS}

    arrays, done = app.probe("sum.out")
    assert done.stdout == expected
    assert arrays["sum.out"][-1] == sum(range(0, TOKENS, 2))


@pytest.mark.parametrize("hosts, cores, transport", [(1, 2, "tcp"), (2, 1, "tcp"), (2, 1, "mpi")])
def test_small_tokens_cross_threads_and_hosts(app, hosts, cores, transport):
    expected = write_graph(app)
    app.cluster(hosts, cores, transport)
    assert app.run(*costs(app, 1e-3)) == expected
    assert len(places(app.last_plan)) == 2
