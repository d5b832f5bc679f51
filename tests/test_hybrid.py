"""One SPLIT node on a GPU kernel and a CPU kernel at once. The runs need a GPU; the plans do not."""

import itertools

import numpy as np
import pytest
from gpus import needs_gpu, use_gpus
from harness import KERNELS, PROJECT, edge, hosts_of, node, shifted
from references import PADS, check_random_himeno, use_window, window_sweeps
from test_gpu import SHAPES

HIMENO = PROJECT / "himeno/himeno.json"
PIN = "jacobi_cuda+jacobi_c"
HIMENO_COSTS = [
    ("source", "source_cpp", 1, 0.1),
    ("jacobi", "jacobi_c", 1, 50),
    ("jacobi", "jacobi_cuda", 1, 10),
    ("sink", "sink_c", 1, 0),
]


def on_gpu(test):
    for mark in needs_gpu:
        test = mark(test)
    return test


def check_stage(plan, name, hosts, cores):
    stage = plan["stages"][name]
    assert len(hosts_of(plan, name)) == hosts
    assert ["gpu" in worker for worker in stage["workers"]] == ([True] + [False] * (cores - 1)) * hosts
    assert len(stage["cuts"]) == hosts * cores + 1
    assert all(begin < end for begin, end in itertools.pairwise(stage["cuts"]))


@pytest.mark.parametrize(
    "scheduler, workers, cuts", [("auto", 4, [0, 80, 96, 112, 128]), ("greedy", 2, [0, 107, 128])]
)
def test_the_plan_shows_both_kernels_and_the_cuts(app, scheduler, workers, cuts):
    use_gpus(app, 1, cores=4)
    plan = app.plan(HIMENO_COSTS, "--set", f"jacobi.kernel={PIN}", "--scheduler", scheduler, graph=HIMENO)
    stage = plan["stages"]["jacobi"]
    assert (stage["kernel"], stage["cpu_kernel"], stage["cuts"]) == ("jacobi_cuda", "jacobi_c", cuts)
    check_stage(plan, "jacobi", 1, workers)


def test_costs_offer_no_hybrid_that_they_do_not_list(app):
    use_gpus(app, 1, cores=4)
    assert "cuts" not in app.plan(HIMENO_COSTS, graph=HIMENO)["stages"]["jacobi"]
    check_stage(app.plan([*HIMENO_COSTS, ("jacobi", PIN, 3, 7)], graph=HIMENO), "jacobi", 1, 3)


@on_gpu
@pytest.mark.parametrize("hosts, cores", [(1, 2), (1, 4), (2, 3)])
@pytest.mark.parametrize("shape", [(80, *shape[1:]) for shape in SHAPES])
def test_random_coefficients_match_numpy_and_the_cpu(app, hosts, cores, shape):
    app.cluster(1, 1)
    on_cpu = check_random_himeno(app, shape, kernel="jacobi_c")
    use_gpus(app, hosts, cores)
    mixed = check_random_himeno(app, shape, kernel=PIN, parallel=hosts * cores)
    check_stage(app.last_plan, "jacobi", hosts, cores)
    np.testing.assert_array_equal(mixed, on_cpu)


@on_gpu
@pytest.mark.parametrize("hosts", [1, 2])
@pytest.mark.parametrize("mode, pad", PADS)
def test_a_stream_with_halos_deeper_than_a_share(app, mode, pad, hosts):
    images = np.random.default_rng(6).integers(0, 2**32, (3, 9, 150), np.uint32)
    use_window(app, f"halo(2, {mode})")
    app.use("window.cu")
    use_gpus(app, hosts, cores=3)
    loop = {"count": 3, "carry": {"out": "in"}}
    nodes = {
        "read": app.reader("images", images, stream=True),
        "mixed": node("Window", kernel="window_cuda+window", parallel=3 * hosts, loop=loop),
        "write": app.writer("result", stream=True),
    }
    app.graph(nodes, [edge("read.out", "mixed.in"), edge("mixed.out", "write.in")])
    app.run()
    check_stage(app.last_plan, "mixed", hosts, 3)
    np.testing.assert_array_equal(app.take("result"), window_sweeps(images, pad, 3))


@on_gpu
@pytest.mark.parametrize("keys", [{}, {"kernel": "churn_cuda+churn_cpu"}], ids=["free", "pinned"])
def test_kernels_of_like_speed_give_the_right_result(app, keys):
    field = np.random.default_rng(2).integers(0, 2**32, (1024, 1024), np.uint32)
    app.includes = [str(KERNELS / "churn.c"), str(KERNELS / "churn.cu")]
    use_gpus(app, 1, cores=4)
    churn = node("Churn", {"blocks": 1}, loop={"count": 5, "carry": {"out": "in"}}, **keys)
    nodes = {"read": app.reader("field", field), "churn": churn, "write": app.writer("result")}
    app.graph(nodes, [edge("read.out", "churn.in"), edge("churn.out", "write.in")])
    app.run()
    for _ in range(5):
        weights = {(0, 0): 1, (0, -1): 3, (0, 1): 5, (-1, 0): 7, (1, 0): 11}
        value = sum(np.uint32(weight) * shifted(field, *offset) for offset, weight in weights.items())
        for _ in range(16):
            value = (value ^ (value >> np.uint32(15))) * np.uint32(2654435761) + np.uint32(1)
        field[1:-1, 1:-1] = value
    np.testing.assert_array_equal(app.take("result"), field)
