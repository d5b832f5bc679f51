import numpy as np
import pytest
from harness import PROJECT, App
from PIL import Image
from scipy import signal
from scipy.io import wavfile

GRAPH = PROJECT / "examples/spectrogram/graph.json"
SOUND = np.random.default_rng(5).integers(-20000, 20000, 40003).astype(np.int16)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("spectrogram"))
    app.compile(graph=GRAPH)
    return app


def analyse(app, folder, samples, *options):
    """Gives the files that the example wrote."""
    wavfile.write(folder / "in.wav", 48000, samples)
    done = app.launch(f"--set=input={folder}/in.wav", f"--set=output={folder}/results", *options)
    assert done.returncode == 0, done.stderr
    return folder / "results/filtered.wav", folder / "results/spectrogram.png"


def filtered(samples):
    return signal.lfilter(signal.firwin(129, 3000, fs=48000), [1.0, 0.0], samples / 32768)[::6]


def test_without_an_input_it_makes_its_own_sample(example, tmp_path):
    done = example.launch(f"--set=output={tmp_path}")
    assert done.returncode == 0, done.stderr
    rate, samples = wavfile.read(tmp_path / "filtered.wav")
    assert (rate, len(samples)) == (8000, 6 * 8000)
    assert len(Image.open(tmp_path / "spectrogram.png").convert("RGB").getcolors(2**24)) > 200


def test_the_sound_the_levels_and_the_axes_are_scipys(example, tmp_path):
    outputs = ["level", "start", "seconds", "hertz"]
    wav, _ = analyse(
        example, tmp_path, SOUND, *(f"--probe={name}.out={tmp_path}/{name}.npy" for name in outputs)
    )
    level, start, seconds, hertz = (np.load(tmp_path / f"{name}.npy") for name in outputs)
    expected = filtered(SOUND)
    np.testing.assert_allclose(wavfile.read(wav)[1], expected, atol=1e-6)
    frequencies, times, spectra = signal.stft(
        expected, 8000, nperseg=1024, noverlap=768, boundary=None, padded=False
    )
    assert example.report()["stages"]["level"]["firings"] == len(times)
    np.testing.assert_allclose(10 ** (level / 20), 2 * abs(spectra[:, -1]), atol=1e-7)
    assert [start.item(), seconds.item(), hertz.item()] == pytest.approx(
        [times[0] - 64 / 48000, 256 / 8000, frequencies[1]]
    )


def test_block_size_and_plan_change_no_byte(example, app, tmp_path):
    expected = [path.read_bytes() for path in analyse(example, tmp_path, SOUND)]
    assert [path.read_bytes() for path in analyse(example, tmp_path, SOUND, "--set=block=5")] == expected
    app.cluster(4, 4, "tcp")
    plan = app.compile("--scheduler=greedy", "--set=fft.parallel=2", graph=GRAPH)
    assert plan["hosts_used"] > 1
    assert [path.read_bytes() for path in analyse(app, tmp_path, SOUND, "--set=block=1001")] == expected


@pytest.mark.parametrize("length", [0, 1])
def test_a_file_too_short_for_a_frame_ends_cleanly(example, tmp_path, length):
    wav, picture = analyse(example, tmp_path, SOUND[:length])
    rate, samples = wavfile.read(wav)
    assert rate == 8000
    np.testing.assert_allclose(samples, filtered(SOUND)[:length], rtol=1e-6)
    Image.open(picture).verify()
