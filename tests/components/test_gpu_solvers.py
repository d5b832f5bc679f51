"""The CUDA kernels of the Solvers family."""

from case_graph import check_on_gpus
from gpus import needs_gpu
from solver_cases import CASES

pytestmark = needs_gpu


def test_results_match_scipy(app):
    check_on_gpus(app, CASES)
