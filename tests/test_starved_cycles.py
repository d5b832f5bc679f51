"""A cycle with a Window on it may lose its tokens, which no compiler can foresee."""

import pytest
from harness import edge, node

SOURCE = """#include <unistd.h>
/// UDOP Sensor
/// - int64 out
/// PARAM int lost = -1
/// EFFECTS
/// KERNEL sensor
/// > Sensor
/// @cpu
int sensor(long *out, long firing, int lost) {
    if (firing == 2) usleep(700000); /* Everyone else waits meanwhile, and that is no stall. */
    *out = firing;
    return firing == lost ? 2 : 0;
}
"""


@pytest.mark.parametrize("hosts", [1, 3])
def test_a_cycle_that_loses_its_token_is_an_error_and_not_a_hang(app, hosts):
    """While compiling, the sensor gives nothing but gaps."""
    app.use("scalars.c")
    app.write("sensor.c", SOURCE)
    app.includes.append("sensor.c")
    app.cluster(hosts, 6 // hosts)
    app.graph(
        {
            "sensor": node("Sensor", count=5),
            "add": node("Plus"),
            "frames": node("Window", {"size": 1}),
            "sum": node("AddUp", parallel=1),
            "show": node("Show"),
            "other": node("Counter", {"limit": 0}),
        },
        [
            edge("sensor.out", "add.a"),
            edge("add.out", "frames.in"),
            edge("frames.out", "sum.in"),
            edge("sum.out", "add.b", delay=1),
            edge("sum.out", "show.in"),
        ],
    )
    assert app.run("--scheduler", "greedy").split() == ["0", "1", "3", "6", "10"]
    assert app.last_plan["hosts_used"] == hosts

    done = app.launch("--set", "sensor.lost=3")
    assert (done.returncode, done.stdout.split()) == (1, ["0", "1", "3"])
    assert "the cycle through node 'frames' has run out of tokens" in done.stderr
