"""A GPU worker gets its planned GPU, whatever CUDA_VISIBLE_DEVICES holds."""

import re

import pytest
from gpus import needs_gpu
from harness import PROJECT

pytestmark = needs_gpu


def test_a_list_that_hides_the_planned_gpu_is_set_aside(app):
    app.cluster(1, 2, gpus=[{"memory": "2GiB"}])
    settings = ["n=64", "sweeps=3", "jacobi.kernel=jacobi_cuda"]
    app.compile(*(f"--set={setting}" for setting in settings), graph=PROJECT / "himeno/himeno.json")
    for visible, is_set_aside in [("0", False), ("7,0", False), ("", True), ("-1", True)]:
        done = app.launch(env={"CUDA_VISIBLE_DEVICES": visible})
        assert done.returncode == 0, done.stderr
        assert float(re.search(r"gosa = (\S+)", done.stdout)[1]) == pytest.approx(3.296794e-3, rel=1e-3)
        assert ("set aside" in done.stderr) == is_set_aside
