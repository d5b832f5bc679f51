"""A message's size does not fit in 32 bits with a sign."""

import os

import pytest
from harness import edge, hosts_of, node

WORDS = (2**31 + 2**20) // 8 + 3


@pytest.mark.skipif(
    os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") < 12 << 30, reason="needs 12 GiB of memory"
)
def test_a_token_over_2_gib_crosses_hosts_on_both_transports(app):
    app.use("huge.c")
    app.graph(
        {"source": node("Words", {"N": WORDS}), "sink": node("CountRightWords")},
        [edge("source.out", "sink.in")],
    )
    for transport in ("mpi", "tcp"):  # One after the other, since each takes 6 GiB.
        app.cluster(2, 1, transport)
        app.plan([("source", "words", 1, 1.0), ("sink", "count_right_words", 1, 1.0)])
        assert app.run("--costs", "costs.json", "--scheduler", "greedy") == f"{WORDS}\n"
        assert hosts_of(app.last_plan, "source") != hosts_of(app.last_plan, "sink")
        assert app.report()["bytes_between_hosts"] > 8 * WORDS
