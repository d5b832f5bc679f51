"""The CUDA kernels of the Arrays family."""

import pytest
from array_cases import OTHERS, POINTWISE
from case_graph import check_on_gpus
from gpus import needs_gpu

pytestmark = needs_gpu


@pytest.mark.parametrize("cases", [POINTWISE, OTHERS], ids=["pointwise", "others"])
def test_results_match_numpy(app, cases):
    check_on_gpus(app, cases)
