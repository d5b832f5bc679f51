"""Kernels marked OFFLOAD, and their CUDA twins."""

import ctypes
import shutil
from pathlib import Path

import numpy as np
import pytest
from gpus import needs_gpu, use_gpus
from harness import KERNELS, PROJECT, UDOPC, edge, execute, node
from references import check_random_himeno

pytestmark = [
    pytest.mark.skipif(not Path(UDOPC).with_name("udop-cc").exists(), reason="udop-cc is not built"),
    pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH"),
]
U = np.random.default_rng(1).standard_normal((37, 70)).astype(np.float32)
RELAXED = 3 * (0.5 * U + 0.25 * (np.roll(U, 1, 1) + np.roll(U, -1, 0)))


def relax_graph(app, **keys):
    outputs = ("next", "total", "top")
    nodes = {
        "u": app.reader("u", U),
        "gain": app.reader("gain", np.float64(3)),
        "relax": node("Relax", **keys),
    }
    edges = [edge("u.out", "relax.u"), edge("gain.out", "relax.gain")]
    app.graph(
        nodes | {name: app.writer(name) for name in outputs},
        edges + [edge(f"relax.{name}", f"{name}.in") for name in outputs],
    )


def test_the_scheduler_weighs_a_twin_that_computes_the_same(app):
    app.use("offload.c")
    relax_graph(app, parallel=1)
    use_gpus(app, 1, 2)
    costs = [
        {"node": "relax", "kernel": kernel, "parallel": 1, "seconds": seconds}
        for kernel, seconds in [("relax", 1), ("relax_offload", 0.01)]
    ]
    app.write("costs.json", {"costs": costs})
    stage = app.compile("--costs", "costs.json")["stages"]["relax"]
    assert (stage["kernel"], stage["target"]) == ("relax_offload", "cuda")

    # Without nvcc, the twin's code runs on the host.
    [twin] = (app.out / "adapters").glob("*.twin.cu")
    command = ["g++", "-shared", "-fPIC", "-I", PROJECT / "include", "-x", "c++", twin, "-o", "twin.so"]
    assert execute(command, app.folder).returncode == 0
    padded = np.pad(U, 1, "wrap")
    result, total, top = np.zeros_like(padded), np.ones(1), np.zeros(1, np.float32)
    strides = np.array([72, 1])
    arrays = (padded, strides, np.array([3.0]), result, strides, total, top)
    ctypes.CDLL(app.folder / "twin.so").udop_twin(
        *(array.ctypes for array in arrays), *map(ctypes.c_long, (1, 38, 1, 71))
    )
    np.testing.assert_array_equal(result[1:-1, 1:-1], RELAXED)
    assert (total[0], top[0]) == (pytest.approx(1 + RELAXED.sum(dtype=np.float64)), RELAXED.max())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@cpu", "@cuda", "OFFLOAD is for a @cpu kernel in C or C++"),
        ("#pragma omp parallel for", "//", "has no '#pragma omp parallel for'"),
        ("static const float", "float", "the global variable 'weights', which is no constant"),
    ],
)
def test_a_kernel_that_cannot_have_a_twin_is_refused(app, old, new, message):
    app.write("offload.c", (KERNELS / "offload.c").read_text().replace(old, new))
    app.includes = ["offload.c"]
    relax_graph(app, kernel="relax_offload", parallel=1)
    use_gpus(app, 1)
    app.refuses(message)


@needs_gpu[0]
@pytest.mark.parametrize("hosts", [1, 2])
def test_a_twin_runs_on_the_gpu(app, hosts):
    app.use("offload.c")
    relax_graph(app, kernel="relax_offload", parallel=hosts)
    use_gpus(app, hosts)
    app.run()
    np.testing.assert_array_equal(app.take("next"), RELAXED)
    assert app.take("total") == pytest.approx(RELAXED.sum(dtype=np.float64))
    assert app.take("top") == RELAXED.max()


@needs_gpu[0]
def test_himenos_twin_has_the_bits_of_plain_c(app):
    shape = (40, 71, 53)
    plain = check_random_himeno(app, shape, kernel="jacobi_c", parallel=1)
    np.testing.assert_array_equal(
        check_random_himeno(app, shape, kernel="jacobi_c_offload", parallel=1), plain
    )
