"""Marks the tests that need a real GPU."""

import shutil

import pytest
from harness import PROJECT, execute


def has_gpu():
    return shutil.which("nvidia-smi") and "GPU 0" in execute(["nvidia-smi", "-L"], PROJECT).stdout


needs_gpu = [
    pytest.mark.skipif(not has_gpu(), reason="nvidia-smi finds no GPU"),
    pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH"),
]


def use_gpus(app, hosts, cores=1):
    app.cluster(hosts, cores, gpus=[{"model": "shared card", "memory": "2GiB"}])
