"""Himeno's CUDA kernel of several sweeps, on a real GPU. It must have the bits of the plain C kernel."""

import json
import math
import shutil

import numpy as np
import pytest
from gpus import needs_gpu, use_gpus
from harness import hosts_of
from references import check_random_himeno
from test_gpu import HIMENO, check_sanitized

pytestmark = needs_gpu
KERNEL = "jacobi_cuda_steps"

# Shape, parts and sweeps. A loop of 7 or 8 ends with a call of one sweep or two. The runtime aligns only long
# rows, so the kernel copies short, odd ones point by point.
LONG_ROWS = [((67, 75, 141), [1, 1, 1], 7), ((67, 75, 140), [2, 2, 1], 8), ((35, 40, 430), [1, 1, 3], 9)]
SHORT_ROWS = [((37, 75, 101), [1, 1, 1], 8), ((35, 75, 141), [1, 2, 2], 7)]


def run_on_gpus(app, shape, parts, sweeps):
    use_gpus(app, math.prod(parts))
    result = check_random_himeno(app, shape, sweeps, kernel=KERNEL, parallel=parts)
    assert len(hosts_of(app.last_plan, "jacobi")) == math.prod(parts)
    return result


@pytest.mark.parametrize("shape, parts, sweeps", LONG_ROWS + SHORT_ROWS, ids=str)
def test_random_fields_match_the_cpu(app, shape, parts, sweeps):
    app.cluster(1, 1)
    on_cpu = check_random_himeno(app, shape, sweeps, kernel="jacobi_c")
    np.testing.assert_array_equal(run_on_gpus(app, shape, parts, sweeps), on_cpu)


def test_more_tiles_than_multiprocessors(app):
    def pressure(source, jacobi):
        settings = ["sweeps=8", "source.seed=1", "source.I=33", "source.J=500", "source.K=900"]
        settings += [f"source.kernel={source}", f"jacobi.kernel={jacobi}"]
        app.compile(*(f"--set={word}" for word in settings), graph=HIMENO)
        return app.probe("jacobi.next")[0]["jacobi.next"]

    use_gpus(app, 1)
    np.testing.assert_array_equal(pressure("source_cuda", KERNEL), pressure("source_cpp", "jacobi_c"))


@pytest.mark.parametrize("hosts", [1, 2])
def test_a_call_makes_three_sweeps(app, hosts):
    use_gpus(app, hosts)
    app.compile(
        f"--set=jacobi.kernel={KERNEL}", f"--set=jacobi.parallel={hosts}", "--set=sweeps=8", graph=HIMENO
    )
    done = app.launch("--trace")
    assert done.returncode == 0, done.stderr
    events = json.loads((app.out / "trace.json").read_text())["traceEvents"]
    calls = [event for event in events if event["name"] == "jacobi" and event["cat"] == "kernel"]
    assert {call["args"]["iteration"] for call in calls} == {0, 3, 6}
    assert app.launch().stdout == done.stdout


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="compute-sanitizer is not on PATH")
@pytest.mark.parametrize("shape, parts, sweeps", [LONG_ROWS[-1], SHORT_ROWS[-1]], ids=str)
def test_compute_sanitizer_is_clean(app, shape, parts, sweeps):
    run_on_gpus(app, shape, parts, sweeps)
    check_sanitized(app, math.prod(parts))
