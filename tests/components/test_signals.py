import numpy as np
import pytest
from harness import App, edge, node
from scipy import signal, stats
from signal_cases import CASES, FFTS, differing_bits, mismatches, run, write_graph

TRANSFORMS = {name: case for name, case in CASES.items() if case.udop in FFTS}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run(App(tmp_path_factory.mktemp("signals")), CASES, block=4000)


def test_results_agree_with_numpy_and_scipy(results):
    assert not mismatches(results)


def test_short_blocks_and_several_workers_change_no_bit(app, results):
    app.cluster(1, 3)
    assert not differing_bits(run(app, CASES, block=7, workers=3), results)


def test_fftw_agrees_with_numpy_under_any_split(app):
    alone = run(app, TRANSFORMS, block=1, fft="fftw")
    assert not mismatches(alone)
    app.cluster(1, 3)
    assert not differing_bits(run(app, TRANSFORMS, block=1, workers=3, fft="fftw"), alone)


def test_noise_is_white_and_gaussian_whatever_its_blocks(results):
    samples = results["noise"]
    np.testing.assert_array_equal(samples, results["noise_recut"])
    parts = samples.view(np.float32) / (3 / np.sqrt(2))
    assert stats.kstest(parts, "norm").pvalue > 0.01
    correlation = np.fft.irfft(abs(np.fft.rfft(parts)) ** 2) / len(parts)
    assert abs(correlation[1:]).max() < 6 / np.sqrt(len(parts))


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.udop == "DesignIir"])
def test_butterworth_sections_have_scipys_impulse_response(results, name):
    params = CASES[name].params
    edges = [params["cutoff"], params["upper_cutoff"]] if "upper_cutoff" in params else params["cutoff"]
    expected = signal.butter(params["order"], edges, params.get("band", "lowpass"), output="sos", fs=8000)
    impulse = signal.unit_impulse(200)
    assert results[name].shape == expected.shape
    np.testing.assert_allclose(
        signal.sosfilt(results[name], impulse), signal.sosfilt(expected, impulse), atol=1e-13
    )


def test_the_kernels_keep_their_declarations(app):
    one_for_each_udop = {case.udop: (name, case) for name, case in reversed(CASES.items())}
    write_graph(app, dict(one_for_each_udop.values()), block=1500)
    done = app.udopc("verify", "graph.json", "--tokens", "2")
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr


def test_bad_settings_are_refused_with_the_remedy(app):
    nodes = {
        "read": app.reader("x", np.ones(10)),
        "design": node("DesignFir", {"cutoff": 0.1, "length": 8}),
        "filter": node("Fir"),
        "write": app.writer("y"),
    }
    edges = [edge("read.out", "filter.in"), edge("design.out", "filter.taps"), edge("filter.out", "write.in")]
    app.graph(nodes, edges)
    app.compile()
    for setting, message in {
        "design.cutoff=0.5": "between 0 and 0.5",
        "design.rate=0": "must be above 0",
        "design.band=highpass": "odd length, such as 9",
        "design.band=bandpass": "upper_cutoff is 0",
        "design.band=notch": "use lowpass",
        "design.window=hanning": "use hann",
        "filter.decimation=0": "must be 1 or more",
    }.items():
        done = app.launch("--set", setting)
        assert done.returncode == 1 and message in done.stderr, done.stderr
    done = app.try_compile("--set", "filter.M=4")
    assert done.returncode == 1 and "gives M = 10" in done.stderr, done.stderr
