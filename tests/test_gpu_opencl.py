"""OpenCL beside CUDA and beside the CPU. test_opencl.py takes the GPU too, where there is one."""

from pathlib import Path

import numpy as np
import pytest
from gpus import needs_gpu
from harness import UDOPC, edge, execute, node
from references import check_random_himeno

pytestmark = needs_gpu
DIAMOND = Path(UDOPC).with_name("pipeline-diamond")


@pytest.mark.parametrize("kernel", ["jacobi_opencl", "jacobi_opencl+jacobi_c"])
def test_himeno_has_the_bits_of_plain_c(app, kernel):
    shape = (40, 71, 53)
    plain = check_random_himeno(app, shape, kernel="jacobi_c", parallel=1)
    np.testing.assert_array_equal(check_random_himeno(app, shape, kernel=kernel, parallel=2), plain)


def test_tokens_pass_between_cuda_and_opencl_on_one_card(app):
    app.use("opencl.cl", "opencl_weights.h")
    x = np.arange(6 * 4096, dtype=np.float32).reshape(6, 4096)
    nodes = {
        "x": app.reader("x", x, stream=True),
        "before": node("Scale", {"factor": 2}, kernel="scale_cuda"),
        "reverse": node("Reverse"),
        "after": node("Scale", {"factor": 3}, kernel="scale_cuda"),
        "y": app.writer("y", stream=True),
    }
    names = list(nodes)
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for a, b in zip(names, names[1:], strict=False)])
    app.run()
    np.testing.assert_array_equal(app.take("y"), 6 * x.reshape(-1, 8)[:, ::-1].reshape(x.shape))


@pytest.mark.skipif(not DIAMOND.exists(), reason="only a build folder has pipeline-diamond")
def test_the_diamond_uses_the_gpu_and_the_cpu(tmp_path):
    done = execute([DIAMOND], tmp_path)
    assert done.returncode == 0 and "(gpu)" in done.stdout and "to device 0" in done.stdout, (
        done.stdout + done.stderr
    )
