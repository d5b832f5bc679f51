"""The Arrays family."""

import numpy as np
import pytest
from array_cases import OTHERS, POINTWISE, WITHOUT_BLAS, philox
from case_graph import changed_bits, check_case, run_cases, write_cases
from harness import App
from scipy import stats

CASES = POINTWISE | OTHERS | WITHOUT_BLAS


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("arrays"))
    app.cluster(1, 1)
    return app, run_cases(app, CASES)


@pytest.mark.parametrize("name", CASES)
def test_results_match_numpy(built, name):
    check_case(CASES[name], built[1][name])


def test_a_split_over_hosts_changes_no_bits(built, app):
    app.cluster(2, 3, "tcp")
    results = run_cases(app, CASES, workers=6)
    assert not changed_bits(CASES, built[1], results)
    for name, case in CASES.items():
        check_case(case, results[name])


def test_the_reference_generator_gives_the_published_answer_of_philox():
    assert philox((0, 0, 0, 0), (0, 0)) == (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)


def test_random_numbers_have_their_distributions(built):
    results = built[1]
    assert stats.kstest(results["uniform"]["out"].ravel(), stats.uniform(-1, 4).cdf).pvalue > 0.01
    assert stats.kstest(results["normal"]["out"].ravel(), stats.norm.cdf).pvalue > 0.01
    assert list(np.unique(results["dice"]["out"])) == list(range(-3, 4))


@pytest.mark.parametrize(
    "setting, message",
    [
        ("uniform.distribution=gauss", "unknown distribution 'gauss'; use uniform or normal"),
        ("uniform.low=3", "low must be less than high"),
        ("normal.deviation=-1", "deviation must not be negative"),
        ("norm.kind=L2", "unknown kind 'L2'; use l2, rms, l1 or max"),
        ("histogram.low=5", "both must be finite, and low the lesser"),
        ("pick_plane.index=37", "index = 37 lies outside the input's axis of 37"),
        ("pick_plane.index=-38", "index = -38 lies outside"),
        ("crop.top=28", "top = 28 puts some of the 10 points outside the input's axis of 37"),
    ],
)
def test_a_bad_parameter_is_named(built, setting, message):
    done = built[0].launch("--set", setting)
    assert done.returncode == 1
    assert message in done.stderr
    assert setting.split(".")[0] in done.stderr


def test_the_kernels_keep_their_declarations(app):
    names = """fill uniform normal_complex add subtract_wraps multiply_complex divide_complex scale_by_edges
        convert_rounds slice crop pick_plane transpose_channels transpose_matrix sum min_zeros max_shorts
        dot_complex norm_l1 histogram_levels cpu_product cpu_product_vector"""
    app.cluster(1, 1)
    write_cases(app, {name: CASES[name] for name in names.split()})
    done = app.udopc("verify", "graph.json", *app.hardware)
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
