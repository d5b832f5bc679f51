"""A fast source waits for a slow sink."""

import pytest
from harness import edge, hosts_of, node


def peak_mebibytes(app, tokens):
    """Of the process that ran each node."""
    done = app.launch("--set", f"source.count={tokens}")
    assert done.returncode == 0, done.stderr
    assert app.report()["stages"]["sink"]["firings"] == tokens
    return {name: int(kibibytes) / 1024 for name, kibibytes in map(str.split, done.stdout.splitlines())}


@pytest.mark.parametrize("hosts, cores", [(1, 2), (2, 1)])
def test_memory_does_not_grow_with_the_stream(app, hosts, cores):
    app.use("flood.c")
    app.cluster(hosts, cores)
    app.graph({"source": node("Flood", count=20), "sink": node("Drain")}, [edge("source.out", "sink.in")])
    plan = app.compile("--scheduler", "greedy")
    assert len(hosts_of(plan, "source") | hosts_of(plan, "sink")) == hosts
    short, long = peak_mebibytes(app, 20), peak_mebibytes(app, 400)
    for name in ("source", "sink"):
        assert long[name] < short[name] + 4, f"380 more tokens of 1 MiB went through the {name}'s process"
