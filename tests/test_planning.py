"""What the plan promises about files, memory and programs, checked on real runs."""

import itertools
import json
import sys

import numpy as np
import pytest
from harness import edge, hosts_of, node, shifted

MIB = 1 << 20
HOSTS = 8
PROGRAM_BYTES = 40 * MIB  # With MPI, a process that holds no array takes about half of this.
# Runs a host's program, and leaves its peak resident bytes in a file of its own.
PEAK = """
import os, resource, subprocess, sys
status = subprocess.call(sys.argv[2:], close_fds=False)
with open(f"{sys.argv[1]}/peak-{os.getpid()}", "w") as file:
    file.write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024))
sys.exit(status)
"""


def launch_for_peaks(app):
    app.write("peak.py", PEAK)
    done = app.launch(env={"UDOP_WRAPPER": f"{sys.executable} {app.folder}/peak.py {app.folder}"})
    assert done.returncode == 0, done.stderr
    return [int(path.read_text()) for path in app.folder.glob("peak-*")]


def smoothing(app, field, **keys):
    app.use("plane.c")
    nodes = {"read": app.reader("u", field), "smooth": node("Smooth", **keys), "write": app.writer("result")}
    app.graph(nodes, [edge("read.out", "smooth.u"), edge("smooth.next", "write.in")])


def smoothed(field, sweeps):
    for _ in range(sweeps):
        around = shifted(field, 0, -1) + shifted(field, 0, 1) + shifted(field, -1, 0) + shifted(field, 1, 0)
        field[1:-1, 1:-1] += np.float32(0.25) * (around - 4 * shifted(field, 0, 0))
    return field


@pytest.mark.parametrize("scheduler, cores", [("auto", 1), ("greedy", 3)])
def test_a_file_may_be_larger_than_any_host(app, scheduler, cores):
    field = np.random.default_rng(1).random((8192, 4096), np.float32)
    smoothing(app, field, loop={"count": 2, "carry": {"next": "u"}})
    app.cluster(HOSTS, cores, memory="40MiB")
    app.write(
        "costs.json", {"costs": [{"node": "smooth", "kernel": "smooth", "parallel": HOSTS, "seconds": 0.1}]}
    )
    plan = app.compile("--costs", "costs.json", "--scheduler", scheduler)
    assert len(hosts_of(plan, "read")) > 1 and len(hosts_of(plan, "write")) > 1
    peaks = launch_for_peaks(app)
    assert len(peaks) == plan["hosts_used"]
    assert max(peaks) < 40 * MIB + PROGRAM_BYTES < field.nbytes
    np.testing.assert_array_equal(app.take("result"), smoothed(field, 2))
    (app.folder / "u.npy").unlink()


def test_files_follow_their_neighbours_parts_and_hosts(app):
    field = np.random.default_rng(2).random((1000, 1500), np.float32)
    smoothing(app, field, parallel=[2, 2])
    app.cluster(4, 1)
    app.run()
    stages = app.last_plan["stages"]
    for name in ("read", "write"):
        assert (stages[name]["parts"], stages[name]["workers"]) == ([2, 2], stages["smooth"]["workers"])
    np.testing.assert_array_equal(app.take("result"), smoothed(field, 1))


def test_a_streamed_file_is_copied_by_shares(app):
    frames = np.random.default_rng(3).integers(0, 255, (5, 3, 1024, 1024), np.uint8)
    nodes = {"read": app.reader("frames", frames, stream=True), "write": app.writer("copy", stream=True)}
    app.graph(nodes, [edge("read.out", "write.in")])
    app.cluster(3, 1, memory="3500KiB")
    app.run()
    assert len(hosts_of(app.last_plan, "read")) == 3
    np.testing.assert_array_equal(app.take("copy"), frames)


def test_files_stay_whole_where_they_must(app):
    smoothing(app, np.zeros((1000, 1500), np.float32), parallel=4)
    app.cluster(4, 1)
    costs = [("smooth", "smooth", 4, 0.1)]

    def widths(rows, *flags):
        stages = app.plan(rows, *flags)["stages"]
        return stages["read"]["parallel"], stages["write"]["parallel"]

    assert widths(costs) == (4, 4)
    assert widths(costs, "--set", "read.parallel=1") == (1, 4)
    assert widths([*costs, ("write", "WriteNpy", 1, 0.1)]) == (4, 1)
    assert widths(costs, "--set", "write.path=/dev/null") == (4, 1)
    app.write("cluster.json", json.loads((app.folder / "cluster.json").read_text()) | {"shared_files": False})
    assert widths(costs) == (1, 1)


def test_a_deep_pipeline_gets_one_program(app):
    app.use("scalars.c")
    app.cluster(10, 1)
    squares = {f"square{index}": node("SlowSquare") for index in range(8)}
    nodes = {"count": node("Counter", {"limit": 2}), **squares, "show": node("Show")}
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for a, b in itertools.pairwise(nodes)])
    assert app.run("--scheduler", "greedy").split() == ["0", "1"]
    assert app.last_plan["hosts_used"] == 10
    assert len(list((app.out / "roles").glob("*.cpp"))) == 1


def test_seconds_are_given_where_the_length_is_known(app):
    app.use("scalars.c")
    app.cluster(1, 2)
    costs = [("count", "counter", 1, 1), ("show", "show", 1, 2)]
    app.graph({"count": node("Counter", {"limit": 5}), "show": node("Show")}, [edge("count.out", "show.in")])
    assert "seconds" not in app.plan(costs)
    assert app.plan(costs, "--set", "count.count=5")["seconds"] == pytest.approx(11, rel=1e-3)


def test_memory_that_holds_only_the_tokens_in_hand_is_a_warning(app):
    app.use("flood.c")
    app.graph({"source": node("Flood", count=20), "sink": node("Drain")}, [edge("source.out", "sink.in")])
    app.cluster(1, 2, memory="1500KiB")
    done = app.try_compile("--plan-only")
    assert done.returncode == 0 and "warning: with halos, queues and spare buffers, memory is" in done.stderr
    app.cluster(1, 2, memory="1000KiB")
    app.refuses("memory is", "short on host 0")
