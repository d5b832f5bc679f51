"""Kernels that make several iterations in one call."""

from string import Template

import numpy as np
import pytest
from harness import KERNELS, edge, hosts_of, node

SHAPE = (13, 22)
PADS = {"periodic": "wrap", "clamp": "edge", "mirror": "reflect", "zero": "constant", "border": "constant"}
CARRY = {"next_u": "u", "next_v": "v"}
KERNEL_FILES = {"pair_c": "pair.c", "pair_f": "pair.f90"}
FIELDS = dict(
    zip(("u", "v", "weight"), np.random.default_rng(3).integers(0, 1009, (3, *SHAPE), np.int32), strict=True)
)


def iterations(mode, count):
    """The outputs of each iteration."""
    u, v, weight = FIELDS.values()
    inner = np.s_[1:-1, 1:-1] if mode == "border" else np.s_[:, :]
    for iteration in range(count):
        padded = np.pad(u, 1, PADS[mode])
        near = padded[:-2, 1:-1] + 2 * padded[1:-1, :-2] + 3 * padded[2:, 2:]
        next_u, next_v = u.copy(), u.copy()
        next_u[inner] = ((weight * near + v + iteration) % 1009)[inner]
        next_v[inner] = ((u + 7 * v) % 1009)[inner]
        u, v = next_u, next_v
        yield {"next_u": u, "next_v": v, "total": u[inner].sum()}


def build(app, kernel, mode, loop, params=None, **keys):
    border = mode == "border"
    declaration = Template((KERNELS / "pair.udop.in").read_text()).substitute(
        halo="halo(1)" if border else f"halo(1, {mode})", border="border(u)" if border else "", edge=mode
    )
    app.write("pair.udop", declaration)
    app.includes = ["pair.udop"]
    app.use(KERNEL_FILES[kernel])
    nodes = {"pair": node("Pair", params, loop={"carry": CARRY, **loop}, **keys)}
    edges = []
    for name, field in FIELDS.items():
        nodes[name] = app.reader(name, field)
        edges.append(edge(f"{name}.out", f"pair.{name}"))
    for name in (*CARRY, "total"):
        nodes[name] = app.writer(name, stream=True)
        edges.append(edge(f"pair.{name}", f"{name}.in"))
    app.graph(nodes, edges)


def check(app, mode, *counts):
    """The run must have written what these numbers of iterations give."""
    expected = list(iterations(mode, max(counts)))
    for name in (*CARRY, "total"):
        np.testing.assert_array_equal(app.take(name), [expected[count - 1][name] for count in counts], name)
    assert app.report()["stages"]["pair"]["iterations"] == max(counts)


@pytest.mark.parametrize(
    "kernel, mode, hosts, parts",
    [
        ("pair_c", "periodic", 1, [1, 1]),
        ("pair_c", "periodic", 3, [3, 2]),
        ("pair_c", "border", 2, [2, 2]),
        ("pair_c", "clamp", 2, [1, 4]),
        ("pair_c", "mirror", 2, [2, 2]),
        ("pair_c", "zero", 4, [8, 1]),  # Each share is thinner than the halo that it needs.
        ("pair_f", "periodic", 2, [2, 2]),
        ("pair_f", "border", 3, [3, 2]),
    ],
)
def test_steps_give_what_single_iterations_do(app, kernel, mode, hosts, parts):
    app.cluster(hosts, 2, "tcp")
    build(app, kernel, mode, {"count": 11}, parallel=parts)
    app.run()
    assert len(hosts_of(app.last_plan, "pair")) == hosts
    check(app, mode, 11)


@pytest.mark.parametrize("kernel", KERNEL_FILES)
def test_a_call_stops_at_every_snapshot(app, kernel):
    app.cluster(2, 1, "tcp")
    build(app, kernel, "periodic", {"count": 12, "every": 5}, parallel=2)
    app.run()
    check(app, "periodic", 5, 10, 12)


@pytest.mark.parametrize("kernel, most", [("pair_c", 3), ("pair_f", 4)])
def test_the_profiler_asks_for_the_most_steps(app, kernel, most):
    app.cluster(1, 1)
    build(app, kernel, "border", {"count": 20}, {"refused": most})
    app.refuses(f"kernel {kernel} returned -1")


def test_until_is_tested_after_each_iteration(app):
    app.cluster(2, 1, "tcp")
    total = list(iterations("border", 5))[-1]["total"]
    build(app, "pair_c", "border", {"count": 20, "until": f"total == {total}"}, {"refused": 3}, parallel=2)
    app.run()
    check(app, "border", 5)


def test_crossed_carries_go_one_step_at_a_time(app):
    app.cluster(1, 1)
    build(app, "pair_c", "clamp", {"count": 7, "carry": {"next_u": "v", "next_v": "u"}}, {"refused": 3})
    app.run()
    assert app.report()["stages"]["pair"]["iterations"] == 7


def verify(app, kernel, mode, right="", wrong=""):
    """Verifies a kernel, after one change to its source."""
    build(app, kernel, mode, {"count": 11})
    source = (KERNELS / KERNEL_FILES[kernel]).read_text()
    assert right in source
    app.write(KERNEL_FILES[kernel], source.replace(right, wrong))
    return app.udopc("verify", "graph.json")


@pytest.mark.parametrize(
    "kernel, mode", [*(("pair_c", mode) for mode in PADS), ("pair_f", "periodic"), ("pair_f", "border")]
)
def test_verify_passes_a_right_kernel(app, kernel, mode):
    done = verify(app, kernel, mode)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert f"checked pair: {kernel} (" in done.stderr


@pytest.mark.parametrize(
    "mode, right, wrong, verdict, steps",
    [
        ("periodic", "iteration + before", "iteration", "does not give what 2 single steps do", 2),
        ("clamp", "if (start->is_clamped) y = row, x = column;", "", "reads ", 2),
        ("zero", "!= x)) return 0;", "!= x)) return steps / 2;", "does not give what 3 single steps do", 3),
        ("border", "*total +=", "*total += steps - 1, *total +=", "does not give what 2 single steps do", 2),
        (
            "periodic",
            "    for (long y = H_begin;",
            "    if (steps == 3) (void)*(const volatile int32_t*)&v[(H_begin - 3) * v_stride[0] + W_begin];\n"
            "    for (long y = H_begin;",
            "reads past the halo of 'v'",
            3,
        ),
    ],
)
def test_verify_finds_a_fault_in_the_inner_steps(app, mode, right, wrong, verdict, steps):
    done = verify(app, "pair_c", mode, right, wrong)
    assert done.returncode == 1, done.stderr
    assert f"error: kernel 'pair_c' of node 'pair' {verdict}" in done.stderr, done.stderr
    assert f"with steps = {steps})" in done.stderr


def test_an_excerpt_is_timed_in_whole_calls(app):
    app.cluster(4096, 1)
    app.includes.append(str(KERNELS / "ring.cpp"))
    loop = {"count": 100, "carry": {"next": "u"}}
    log = app.folder / "steps.log"
    nodes = {
        "read": app.reader("u", np.zeros(1 << 16, np.uint32)),
        "ring": node("Ring", {"log": str(log)}, loop=loop, parallel=4096),
    }
    app.graph(nodes, [edge("read.out", "ring.u")])
    assert app.compile("--plan-only")["stages"]["ring"]["estimated"]
    assert set(log.read_text()) == {"2"}


COUNTER = """
/// UDOP Count
/// + int64 in
/// - int64 out

/// KERNEL count
/// > Count
/// @cpu
/// STEPS 16
void count(const long *in, long *out, long steps) {
    static long made;
    *out = *in;
    for (long step = 0; step < steps; step++) *out = 3 * *out + made++;
}
"""


def test_a_kernel_with_state_takes_steps_and_is_verified(app):
    app.write("count.c", COUNTER)
    app.includes.append("count.c")
    nodes = {
        "read": app.reader("start", np.int64(1)),
        "count": node("Count", loop={"count": 20, "carry": {"out": "in"}}),
        "write": app.writer("end"),
    }
    app.graph(nodes, [edge("read.out", "count.in"), edge("count.out", "write.in")])
    app.run()
    assert app.take("end") == 3**20 + sum(made * 3 ** (19 - made) for made in range(20))
    assert ", STEPS 16 (" in app.udopc("list", "count.c").stdout
    assert app.udopc("verify", "graph.json").returncode == 0

    app.write("count.c", COUNTER.replace("made++;", "made;\n    made++;"))
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 1 and "does not give what 2 single steps do" in done.stderr, done.stderr


@pytest.mark.parametrize("tiling", ["none", {"depth": 3, "tile": [2, 8]}])
def test_a_probe_sees_the_reduction_of_every_iteration(app, tiling):
    build(app, "pair_c", "periodic", {"count": 8}, parallel=2, tiling=tiling)
    app.cluster(2, 1)
    app.compile()
    probed, _ = app.probe("pair.total")
    assert list(probed["pair.total"]) == [outputs["total"] for outputs in iterations("periodic", 8)]


def test_a_kernel_that_counts_iterations_is_not_tiled_past_until(app):
    build(app, "pair_c", "zero", {"until": "total > 0"}, tiling={"depth": 3})
    app.refuses("kernel 'pair_c' takes 'iteration', and so may not run past its loop's 'until'")
