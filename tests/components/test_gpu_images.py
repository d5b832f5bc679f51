"""The image UDOPs' CUDA kernels, on a real GPU."""

import pytest
from gpus import needs_gpu, use_gpus
from image_cases import filter_cases, mismatches, segmentation_cases

pytestmark = needs_gpu


@pytest.mark.parametrize("cases", [filter_cases, segmentation_cases])
def test_cuda_kernels_match_scipy(app, cases):
    use_gpus(app, 1, cores=4)
    assert mismatches(app, cases(), "cuda") == []
