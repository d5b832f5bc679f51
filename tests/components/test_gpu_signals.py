"""nvcc takes seconds for each kernel and type, so the cases are shared among three tests."""

import pytest
from gpus import needs_gpu, use_gpus
from harness import App
from signal_cases import CASES, FFTS, differing_bits, mismatches, run

pytestmark = needs_gpu

GROUPS = {
    "streams": {"Tone", "Noise", "Mixer", "Fir", "Frames"},
    "levels": {"Resample", "Taper", "Magnitude", "Power", "Decibels"},
    "transforms": set(FFTS),
}


@pytest.mark.parametrize("group", GROUPS)
def test_cuda_kernels_agree_with_scipy_and_but_for_cufft_have_the_cpus_bits(app, tmp_path_factory, group):
    cases = {name: case for name, case in CASES.items() if case.udop in GROUPS[group]}
    use_gpus(app, 1, cores=2)
    results = run(app, cases, block=150, target="cuda", fft="cufft")
    faults = mismatches(results)
    if group != "transforms":
        on_cpu = run(App(tmp_path_factory.mktemp("cpu")), cases, block=4000)
        faults += [f"{name} lacks the CPU's bits" for name in differing_bits(results, on_cpu)]
    assert not faults, "\n".join(faults)
