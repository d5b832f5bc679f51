"""launch.sh --probe."""

import itertools

import numpy as np
import pytest
from harness import edge, hosts_of, node
from numpy.testing import assert_array_equal
from references import check_himeno_probes, use_window, window_sweeps
from solvers import graph_of


def chain(*names):
    return [edge(f"{a}.out", f"{b}.in") for a, b in itertools.pairwise(names)]


@pytest.mark.parametrize("hosts, cores, parts", [(1, 2, [1, 2, 1]), (4, 1, [2, 1, 2])])
def test_a_split_loop(app, hosts, cores, parts):
    app.cluster(hosts, cores)
    check_himeno_probes(app, (37, 41, 70), kernel="jacobi_c", parallel=parts)
    assert len(hosts_of(app.last_plan, "jacobi")) == hosts
    assert not list(app.out.glob(".probes*"))


def test_a_token_that_is_joined_in_several_slabs(app):
    images = np.random.default_rng(2).integers(0, 2**32, (2, 2100, 2100), np.uint32)
    use_window(app, "halo(2, periodic)")
    app.cluster(2, 1)
    nodes = {
        "read": app.reader("images", images, stream=True),
        "first": node("Window", parallel=[1, 2]),
        "second": node("Window", parallel=[1, 2]),
        "write": app.writer("result", stream=True),
    }
    app.graph(nodes, chain(*nodes))
    app.compile()
    probed, _ = app.probe("first.out")
    assert_array_equal(probed["first.out"], window_sweeps(images[1:], "wrap", 1)[0])


@pytest.mark.parametrize("hosts, cores", [(1, 3), (3, 1)])
def test_copies_keep_their_order_and_gaps_are_left_out(app, hosts, cores):
    app.use("scalars.c")
    app.write(
        "pair.c",
        """/// UDOP Pair
/// + int64 in
/// - int64[2] out
/// PURE
/// KERNEL pair
/// > Pair
/// @cpu
void pair(const long* in, long* out) { out[0] = *in, out[1] = -*in; }
""",
    )
    app.includes.append("pair.c")
    app.cluster(hosts, cores)
    nodes = {
        "count": node("Counter", {"limit": 40}),
        "even": node("EvenOnly"),
        "square": node("SlowSquare", parallel=3),
        "show": node("Show"),
    }
    pair = {"pair": node("Pair", parallel=3), "write": app.writer("pairs", stream=True)}
    app.graph(nodes | pair, chain(*nodes) + chain("even", *pair))
    printed = app.run()
    for limit in (40, 42, 44):  # Each copy in turn has the last token.
        done = app.launch(f"--set=count.limit={limit}", "--probe", "pair.out=../last.npy")
        assert done.returncode == 0, done.stderr
        assert_array_equal(app.take("last"), [limit - 2, 2 - limit])
    probed, done = app.probe("square.out")
    assert_array_equal(probed["square.out"], np.arange(0, 40, 2) ** 2)
    assert done.stdout == printed


def test_rate_changers_and_a_source_that_is_stopped(app):
    app.use("scalars.c")
    app.cluster(2, 1)
    nodes = {
        "count": node("Counter", {"limit": 2**62}),
        "take": node("Take", {"n": 100_010}),
        "frames": node("Window", {"size": 4}),
        "write": app.writer("frames", stream=True),
        "deal": node("Deal"),
        "total": node("Total"),
    }
    edges = [
        *chain("count", "take", "frames", "write"),
        *chain("take", "deal"),
        edge("deal.out0", "total.in"),
    ]
    app.graph(nodes, edges)
    app.compile()
    probed, _ = app.probe("count.out", "take.out", "frames.out", "deal.out1")
    assert probed["count.out"][-1] >= 100_009
    assert_array_equal(probed["take.out"], np.arange(10, 100_010))
    assert_array_equal(probed["frames.out"], np.arange(100_004, 100_008))
    assert_array_equal(probed["deal.out1"], np.arange(1, 100_010, 2))


def test_empty_tokens_and_empty_streams(app):
    nodes = {
        "hollow": app.reader("hollow", np.zeros((3, 0), np.complex64)),
        "arrays": app.reader("arrays", np.zeros((0, 5)), stream=True),
        "scalars": app.reader("scalars", np.zeros(0, np.uint8), stream=True),
    }
    writers = {f"write_{name}": app.writer(f"{name}_copy", stream=True) for name in nodes}
    app.graph(nodes | writers, [edge(f"{name}.out", f"write_{name}.in") for name in nodes])
    app.compile()
    probed, done = app.probe("hollow.out", "arrays.out", "scalars.out")
    assert {name: (array.shape, array.dtype) for name, array in probed.items()} == {
        "hollow.out": ((3, 0), np.complex64),
        "scalars.out": ((0,), np.uint8),
    }
    assert "warning: arrays.out gave no token" in done.stderr


def test_inside_subgraphs_and_wrong_names(app):
    app.cluster(2, 1)
    printed = app.run("--set=solve.parallel=2", graph=graph_of("conjugate-gradients"))
    inner = {channel["from"] for channel in app.last_plan["channels"] if channel["from"].startswith("solve.")}
    probed, done = app.probe(*inner)
    assert done.stdout == printed
    assert probed.keys() == inner
    assert int(printed.split()[2]) in {len(array) for array in probed.values() if array.ndim == 1}

    for word, status, message in [
        ("nobody.out=a.npy", 1, "cannot probe nobody.out: there is no node 'nobody'; the nodes are problem"),
        ("solve.x=a.npy", 1, "'solve' is a subgraph; name one of its nodes: solve."),
        ("problem.nothing=a.npy", 1, "node 'problem' has no output 'nothing'; its outputs are "),
        ("problem=a.npy", 1, "name an output as NODE.PORT"),
        (f"{min(inner)}=missing/a.npy", 1, "cannot write missing/a.npy"),
        ("problem.b", 2, "--probe takes NODE.PORT=FILE.npy"),
    ]:
        done = app.launch("--probe", word)
        assert (done.returncode, done.stdout) == (status, "")
        assert message in done.stderr
