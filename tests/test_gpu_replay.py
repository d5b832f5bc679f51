"""Loops that a real GPU replays or makes several steps of, and copies that overlap its kernels."""

import itertools

import numpy as np
import pytest
from gpus import needs_gpu, use_gpus
from harness import KERNELS, edge, hosts_of, node
from references import use_window, window_sweeps
from test_gpu import HIMENO

pytestmark = needs_gpu

RINGS = np.random.default_rng(8).integers(0, 2**32, (4, 1001), np.uint32)
CARRY = {"next": "u"}
COUNT = 1501
# What the kernel does besides its launch, and whether that may be replayed.
HABITS = {
    "none": True,
    "keeps_stream": True,
    "waits": False,
    "uses_default_stream": False,
    "counts_calls": False,
    "uploads": False,
    "allocates": False,
}


def after(rings, count, drifts=False):
    for iteration in range(count):
        bias = np.uint32(1 + (iteration // 100 if drifts else 0))
        rings = 3 * np.roll(rings, 1, -1) + 5 * np.roll(rings, -1, -1) + rings + bias
    return rings


def ring(count=COUNT, kernel="ring_cuda", **keys):
    return node("Ring", kernel=kernel, loop={"count": count, "carry": CARRY}, **keys)


def chain(app, rings, **stages):
    """The rings go through the stages, and the last one's outputs are written."""
    app.includes += [str(KERNELS / "ring.cpp"), str(KERNELS / "ring.cu")]
    names = list(stages)
    nodes = {"read": app.reader("u", rings, stream=True), **stages}
    edges = [edge("read.out", f"{names[0]}.u")]
    edges += [edge(f"{a}.next", f"{b}.u") for a, b in itertools.pairwise(names)]
    for port in ("next", "total"):
        nodes[port] = app.writer(port, stream=True)
        edges.append(edge(f"{names[-1]}.{port}", f"{port}.in"))
    app.graph(nodes, edges)


def check(app, expected, *words, env=None):
    """Launches, and gives how often each GPU worker's function was called."""
    done = app.launch(*words, env=env)
    assert done.returncode == 0, done.stderr
    np.testing.assert_array_equal(app.take("next"), expected)
    np.testing.assert_array_equal(app.take("total"), expected.sum(-1, np.uint32))
    return [int(line.split()[0]) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("habit", HABITS)
def test_only_a_kernel_that_just_queues_the_same_work_is_replayed(app, habit):
    use_gpus(app, 1)
    chain(app, RINGS[:1], ring=ring(params={"habit": habit}))
    app.compile()
    [calls] = check(app, after(RINGS[:1], COUNT))
    assert calls < 100 if HABITS[habit] else calls > COUNT // 2
    assert app.report()["stages"]["ring"]["iterations"] == COUNT


def test_replay_can_be_switched_off_and_a_trace_has_every_call(app):
    use_gpus(app, 1)
    chain(app, RINGS[:1], ring=ring())
    app.compile()
    expected = after(RINGS[:1], COUNT)
    assert check(app, expected, env={"UDOP_REPLAY": "0"}) == check(app, expected, "--trace") == [751]


def test_himeno_gives_the_same_bits_when_replayed(app):
    use_gpus(app, 1)
    for kernel in ("jacobi_cuda", "jacobi_cuda_steps"):
        app.compile("--set=n=32", "--set=sweeps=1000", f"--set=jacobi.kernel={kernel}", graph=HIMENO)
        replayed, plain = app.launch(), app.launch(env={"UDOP_REPLAY": "0"})
        assert "gosa = " in plain.stdout and replayed.stdout == plain.stdout, replayed.stderr


def test_a_kernel_that_takes_the_iteration_is_called_for_each(app):
    use_gpus(app, 1)
    chain(app, RINGS[:1], ring=ring(kernel="drifting_ring_cuda"))
    app.compile()
    assert check(app, after(RINGS[:1], COUNT, drifts=True)) == [COUNT]


def test_a_subgraph_is_replayed_between_its_snapshots(app):
    use_gpus(app, 1)
    app.includes = [str(KERNELS / "ring.cpp"), str(KERNELS / "ring.cu")]
    app.graph(
        {name: node("Ring", kernel="ring_cuda") for name in "abc"},
        [edge("a.next", "b.u"), edge("b.next", "c.u")],
        "thrice.json",
        inputs={"u": ["a.u"]},
        outputs={"next": "c.next", "total": "c.total"},
    )
    chain(
        app, RINGS[:2], body={"graph": "thrice.json", "loop": {"count": 1001, "every": 400, "carry": CARRY}}
    )
    app.compile()
    expected = np.array([after(start, 3 * count) for start in RINGS[:2] for count in (400, 800, 1001)])
    assert max(check(app, expected)) < 700


def test_loops_that_share_a_gpu_keep_their_buffers_apart(app):
    use_gpus(app, 1, cores=4)
    chain(app, RINGS, first=ring(4001), second=ring(4002), third=ring(4003))
    app.compile()
    assert max(check(app, after(RINGS, 12006))) < 400


@pytest.mark.parametrize("kernel, hosts, cores", [("ring_cuda", 3, 1), ("ring_cuda+ring_cpu", 2, 3)])
def test_steps_on_several_gpus_and_beside_cores(app, kernel, hosts, cores):
    use_gpus(app, hosts, cores)
    chain(app, RINGS[:2], ring=ring(11, kernel, parallel=hosts * cores))
    assert len(hosts_of(app.compile(), "ring")) == hosts
    assert check(app, after(RINGS[:2], 11)) == [12] * hosts


def test_verify_passes_steps_on_the_gpu(app):
    chain(app, RINGS[:1], ring=ring())
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 0 and "checked ring: ring_cuda, " in done.stderr, done.stderr


@pytest.mark.parametrize("count", [1, 3])
def test_large_tokens_stream_through_pinned_buffers(app, count):
    images = np.random.default_rng(9).integers(0, 2**32, (24, 300, 700), np.uint32)
    use_window(app, "halo(2, clamp)")
    app.use("window.cu")
    use_gpus(app, 1, cores=4)
    nodes = {
        "read": app.reader("images", images, stream=True),
        "gpu": node("Window", kernel="window_cuda", loop={"count": count, "carry": {"out": "in"}}),
        "write": app.writer("result", stream=True),
    }
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for a, b in itertools.pairwise(nodes)])
    app.run("--scheduler", "greedy")
    np.testing.assert_array_equal(app.take("result"), window_sweeps(images, "edge", count))
