"""One graph with every signal UDOP, and what NumPy and SciPy make of the same inputs."""

from dataclasses import dataclass, field

import numpy as np
from harness import edge, node
from scipy import signal

RANDOM = np.random.default_rng(11)
SPLIT = {"Tone", "Noise", "Taper", "Fft", "InverseFft", "RealFft", "InverseRealFft"}
SPLIT |= {"Magnitude", "Power", "Decibels"}
CPU_ONLY = {"DesignFir": "design_fir", "DesignIir": "design_iir", "Iir": "iir_cpu"}
FFTS = {
    "Fft": "fft",
    "InverseFft": "inverse_fft",
    "RealFft": "real_fft",
    "InverseRealFft": "inverse_real_fft",
}


@dataclass
class Case:
    udop: str
    params: dict
    expected: np.ndarray | None
    inputs: dict = field(default_factory=dict)
    count: int = 0  # A source's blocks.

    @property
    def is_stream(self):
        return self.count > 0 or self.udop in {"Mixer", "Fir", "Resample", "Iir", "Frames"}

    def kernel(self, target, fft):
        if self.udop in FFTS:
            return f"{FFTS[self.udop]}_{fft}"
        return CPU_ONLY.get(self.udop, f"{self.udop.lower()}_{target}")


def noise(dtype, *shape):
    values = RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape)
    return (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


def transform(udop, params, x, expected, dtype=None):
    return Case(udop, params, np.asarray(expected).astype(dtype or x.dtype), {"in": x})


def fir(x, length, decimation):
    taps = RANDOM.normal(size=length)
    expected = signal.lfilter(taps, [1.0, 0.0], x)[::decimation].astype(x.dtype)
    return Case("Fir", {"decimation": decimation}, expected, {"in": x, "taps": taps})


def resample(x, up, down, params):
    larger = max(up, down)
    taps = up * signal.firwin(20 * larger + 1, 1 / larger, window=("kaiser", 5))
    return transform("Resample", params, x, signal.upfirdn(taps, x, up, down)[: -(-len(x) * up // down)])


def iir(x, sections):
    expected = signal.sosfilt(sections, x).astype(x.dtype)
    return Case("Iir", {}, expected, {"in": x, "sections": 2 * sections})


def frames(x, size, hop):
    expected = np.lib.stride_tricks.sliding_window_view(x, size)[:: hop or size]
    return transform("Frames", {"size": size, "hop": hop}, x, expected)


def stream_cases():
    real, iq = noise(np.float64, 3001), noise(np.complex64, 9001)
    turns = np.arange(9001) / 48000
    tone = {"frequency": -1234.5, "rate": 48000, "amplitude": 2, "phase": 0.3, "block": 300}
    carrier = np.exp(1j * (2 * np.pi * -1234.5 * turns + 0.3))
    mixer = {"frequency": -1234.5, "rate": 48000, "phase": 0.3}
    return {
        "tone": Case("Tone", tone, 2 * carrier.real[:900].astype(np.float32), count=3),
        "tone_iq": Case("Tone", tone | {"T": "complex128"}, 2 * carrier[:900], count=3),
        "noise": Case("Noise", {"T": "complex64", "rms": 3, "seed": 5, "block": 5000}, None, count=8),
        "noise_recut": Case("Noise", {"T": "complex64", "rms": 3, "seed": 5, "block": 8000}, None, count=5),
        "mix_real": transform("Mixer", mixer, real, real * carrier[:3001], np.complex128),
        "mix_iq": transform("Mixer", mixer, iq, iq * carrier),
        "fir_iq": fir(iq, 129, 8),
        "fir_real": fir(real, 200, 1),
        "fir_sparse": fir(iq, 3, 50),
        "fir_one_tap": fir(real, 1, 3),
        "resample_up": resample(iq, 160, 147, {"up": 48000, "down": 44100}),
        "resample_down": resample(real, 1, 5, {"down": 5}),
        "iir_real": iir(real, signal.ellip(9, 1, 60, 0.2, output="sos")),
        "iir_iq": iir(iq, signal.butter(8, 0.3, output="sos")),
        "frames_overlap": frames(iq, 100, 30),
        "frames_apart": frames(iq, 10, 77),
        "frames_abut": frames(iq, 64, 0),
    }


def design_cases():
    cases = {}
    for band, edges in [
        ("lowpass", [900]),
        ("highpass", [900]),
        ("bandpass", [900, 2500]),
        ("bandstop", [900, 2500]),
    ]:
        params = dict(zip(["cutoff", "upper_cutoff"], edges, strict=False)) | {"band": band, "rate": 8000}
        taps = signal.firwin(31, edges, pass_zero=band, fs=8000)
        cases[f"fir_{band}"] = Case("DesignFir", params | {"length": 31}, taps)
        cases[f"butter_{band}"] = Case("DesignIir", params | {"order": 5}, None)
    taps = signal.firwin(64, 0.1, window=("kaiser", 6), fs=1)
    cases["fir_kaiser"] = Case(
        "DesignFir", {"cutoff": 0.1, "length": 64, "window": "kaiser", "beta": 6}, taps
    )
    cases["butter_even"] = Case("DesignIir", {"cutoff": 900, "rate": 8000, "order": 4}, None)
    return cases


def frame_cases():
    iq, real = noise(np.complex64, 3, 5, 128), noise(np.float64, 7, 45)
    cases = {"hann": transform("Taper", {}, iq, iq * signal.get_window("hann", 128))}
    for name in ["hamming", "blackman", "blackmanharris", "flattop", "kaiser", "boxcar"]:
        window = signal.get_window((name, 8.6) if name == "kaiser" else name, 45, fftbins=False)
        cases[name] = transform("Taper", {"window": name, "periodic": False}, real, real * window)
    for shape in [(3, 5, 128), (1024,), (4, 1), (5, 45), (2, 1000)]:
        x, name = noise(np.complex64, *shape), shape[-1]
        cases[f"fft_{name}"] = transform("Fft", {}, x, np.fft.fft(x))
    odd, bins = noise(np.complex64, 4, 17), noise(np.complex64, 4, 33)
    exact = odd.astype(np.complex128)
    wide = np.array([0, 3 + 4j, 3e300 - 4e300j, 3e-300 + 4e-300j, np.inf, np.nan])
    powers = np.array([0, 1e-30, 1e-3, 1, -2, 1e30, np.inf, np.nan], np.float32)
    levels = 10 * np.log10(np.maximum(abs(powers.astype(float)), 1e-20))
    amplitude = {"amplitude": True, "reference": 2, "floor": -12}
    return cases | {
        "fft_shifted": transform("Fft", {"shift": True}, odd, np.fft.fftshift(np.fft.fft(odd), -1)),
        "ifft": transform("InverseFft", {"shift": True}, exact, np.fft.ifft(np.fft.ifftshift(exact, -1))),
        "rfft_odd": transform("RealFft", {}, real, np.fft.rfft(real), np.complex128),
        "rfft_even": transform("RealFft", {}, real[:, :32], np.fft.rfft(real[:, :32]), np.complex128),
        "irfft_even": transform("InverseRealFft", {}, bins, np.fft.irfft(bins), np.float32),
        "irfft_odd": transform("InverseRealFft", {"odd": 1}, bins, np.fft.irfft(bins, 65), np.float32),
        "magnitude": transform("Magnitude", {}, iq, abs(iq), np.float32),
        "magnitude_wide": transform("Magnitude", {}, wide, abs(wide), np.float64),
        "power": transform("Power", {}, iq, abs(iq) ** 2, np.float32),
        "decibels": transform("Decibels", {}, powers, levels),
        "decibels_amplitude": transform(
            "Decibels", amplitude, real, np.maximum(20 * np.log10(abs(real) / 2), -12)
        ),
    }


CASES = stream_cases() | design_cases() | frame_cases()


def write_graph(app, cases, block, workers=1, target="cpu", fft="portable"):
    """Streams come in blocks of `block` samples. The costs spare the profiling."""
    nodes, edges, costs = {}, [], []
    for name, case in cases.items():
        can_split = case.udop in SPLIT and (case.count or case.expected.ndim > 1)
        pattern = {"kernel": case.kernel(target, fft), "parallel": workers if can_split else 1}
        nodes[name] = node(case.udop, case.params, **pattern, **({"count": case.count} if case.count else {}))
        costs.append({"node": name, "seconds": 1e-3, **pattern})
        for port, array in case.inputs.items():
            source = f"{name}_{port}"
            nodes[source] = app.reader(source, array)
            if case.is_stream and port == "in":
                nodes[f"{name}_blocks"] = node("Window", {"size": block, "tail": "keep"})
                edges.append(edge(f"{source}.out", f"{name}_blocks.in"))
                source = f"{name}_blocks"
            edges.append(edge(f"{source}.out", f"{name}.{port}", constant=port != "in"))
        last = name
        if case.is_stream:
            last = f"{name}_whole"
            nodes[last] = node("Collect")
            edges.append(edge(f"{name}.out", f"{last}.in"))
        nodes[f"{name}_write"] = app.writer(name)
        edges.append(edge(f"{last}.out", f"{name}_write.in"))
    app.graph(nodes, edges)
    app.write("costs.json", {"costs": costs})


def run(app, cases, **choices):
    write_graph(app, cases, **choices)
    app.run("--costs", "costs.json")
    return {name: app.take(name) for name in cases}


def mismatches(results):
    """Each error counts against the value itself, plus the typical value."""
    found = []
    for name, result in results.items():
        expected = CASES[name].expected
        if expected is None:
            continue
        if (result.dtype, result.shape) != (expected.dtype, expected.shape):
            found.append(f"{name} is {result.dtype}{result.shape}, not {expected.dtype}{expected.shape}")
            continue
        tolerance = 5e-6 if np.finfo(expected.dtype).bits == 32 else 1e-12
        typical = 0 if CASES[name].udop == "Magnitude" else np.median(abs(expected[np.isfinite(expected)]))
        wrong = ~np.isclose(result, expected, tolerance, tolerance * typical, equal_nan=True)
        if wrong.any():
            found.append(f"{name}: {wrong.sum()} differ, first {result[wrong][0]} for {expected[wrong][0]}")
    return found


def differing_bits(results, others):
    return [name for name, result in results.items() if result.tobytes() != others[name].tobytes()]
