import struct
import wave

import numpy as np
import pytest
from full_disk import check_full_disk
from harness import App, edge, node
from scipy.io import wavfile

STEREO = np.random.default_rng(3).integers(-32768, 32768, (1000, 2)).astype(np.int16)
IQ = (STEREO / 32768).astype(np.float32).view(np.complex64).ravel()
UNFINISHED_HEADER = struct.pack(
    "<4sI8sIHHIIHH4sI", b"RIFF", 36, b"WAVEfmt ", 16, 1, 2, 8000, 32000, 4, 16, b"data", 0
)


class Copier(App):
    """Compiled once: a reader, whose samples go to a writer and to read.npy. Paths are set at launch."""

    def __init__(self, folder, reader, writer, *more_edges):
        super().__init__(folder)
        nodes = {"read": reader, "write": writer, "whole": node("Collect"), "keep": self.writer("read")}
        edges = [edge("read.out", "write.in"), edge("read.out", "whole.in"), edge("whole.out", "keep.in")]
        self.graph(nodes, [*edges, *more_edges])
        self.compile()

    def copy(self, source, target, *settings):
        paths = [f"read.path={self.folder / source}", f"write.path={self.folder / target}"]
        return self.launch(*(f"--set={setting}" for setting in [*paths, *settings]))

    def samples(self, source, target, *settings):
        done = self.copy(source, target, *settings)
        assert done.returncode == 0, done.stderr
        return self.take("read")


def wav_copier(folder, dtype):
    wavfile.write(folder / "stereo.wav", 44100, STEREO)
    reader = node("ReadWav", {"path": "stereo.wav", "block": 300, "T": dtype})
    return Copier(folder, reader, node("WriteWav", {"path": "copy.wav"}), edge("read.rate", "write.rate"))


@pytest.fixture(scope="module")
def wav(tmp_path_factory):
    return wav_copier(tmp_path_factory.mktemp("wav"), "float")


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("iq")
    IQ.tofile(folder / "x.cf32")
    return Copier(
        folder, node("ReadIq", {"path": "x.cf32", "block": 300}), node("WriteIq", {"path": "y.cf32"})
    )


def test_a_wav_gives_one_channel_or_the_mean(wav):
    np.testing.assert_array_equal(wav.samples("stereo.wav", "copy.wav"), STEREO.mean(axis=1) / 32768)
    np.testing.assert_array_equal(wav.samples("stereo.wav", "copy.wav", "read.channel=1"), IQ.imag)


@pytest.mark.parametrize(
    ("encoding", "full_scale"),
    [("pcm16", 2**15), ("pcm24", 2**31), ("pcm32", 2**31), ("float32", 1), ("float64", 1)],
)
def test_each_encoding_keeps_16_bit_samples(wav, encoding, full_scale):
    wav.samples("stereo.wav", "new/copy.wav", "read.channel=0", f"write.encoding={encoding}")
    rate, written = wavfile.read(wav.folder / "new/copy.wav")
    assert rate == 44100
    np.testing.assert_array_equal(written / full_scale, IQ.real)
    np.testing.assert_array_equal(wav.samples("new/copy.wav", "copy.wav"), IQ.real)


def wav_of(tag, bits, data, is_extensible):
    """In stereo, and with a chunk of odd length before the samples, as recorders write their tags."""

    def chunk(name, body):
        return struct.pack("<4sI", name, len(body)) + body + bytes(len(body) % 2)

    form = struct.pack("<HHIIHH", 0xFFFE if is_extensible else tag, 2, 8000, 2000 * bits, bits // 4, bits)
    if is_extensible:
        form += struct.pack("<HHII", 22, bits, 3, tag) + bytes.fromhex("00001000800000aa00389b71")
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", form) + chunk(b"iXML", b"<a/> ") + chunk(b"data", data))


@pytest.mark.parametrize("is_extensible", [False, True])
def test_every_depth_gives_the_same_sound(wav, is_extensible):
    coarse = STEREO >> 8
    wide = coarse.astype("<i4") << 24
    forms = {
        (1, 8): (coarse + 128).astype(np.uint8),
        (1, 16): coarse << 8,
        (1, 24): wide.view(np.uint8).reshape(-1, 4)[:, 1:],
        (1, 32): wide,
        (3, 32): (coarse / 128).astype("<f4"),
        (3, 64): coarse / 128,
    }
    name = "März $HOME [1].WAV"
    for (tag, bits), stored in forms.items():
        (wav.folder / name).write_bytes(wav_of(tag, bits, stored.tobytes(), is_extensible))
        done = wav.copy(name, "copy.wav")
        assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
        np.testing.assert_array_equal(wav.take("read"), coarse.mean(axis=1) / 128, f"{bits} bits")


def test_a_wav_has_the_plain_header_that_every_reader_takes(wav):
    wav.samples("stereo.wav", "copy.wav", "read.channel=0", "write.encoding=pcm16")
    assert (wav.folder / "copy.wav").read_bytes()[12:22] == struct.pack("<4sIH", b"fmt ", 18, 1)
    with wave.open(str(wav.folder / "copy.wav")) as file:
        assert file.getparams()[:4] == (1, 2, 44100, len(STEREO))
        assert file.readframes(len(STEREO)) == STEREO[:, 0].tobytes()


def test_two_channels_serve_as_i_and_q(tmp_path):
    np.testing.assert_array_equal(wav_copier(tmp_path, "complex64").samples("stereo.wav", "copy.wav"), IQ)
    np.testing.assert_array_equal(wavfile.read(tmp_path / "copy.wav")[1], STEREO / 32768)


def test_clipping_is_reported(wav):
    wavfile.write(wav.folder / "loud.wav", 8000, np.array([2, 1, -1, -2, np.nan], np.float32))
    done = wav.copy("loud.wav", "copy.wav", "write.encoding=pcm16")
    assert "copy.wav: 3 values" in done.stderr
    assert wavfile.read(wav.folder / "copy.wav")[1].tolist() == [32767, 32767, -32768, -32768, 0]


def test_a_wav_of_another_length_than_its_header_says_is_read_with_a_warning(wav):
    (wav.folder / "short.wav").write_bytes((wav.folder / "stereo.wav").read_bytes()[:-400])
    done = wav.copy("short.wav", "copy.wav")
    assert done.returncode == 0 and "short.wav: its header promises 4000 bytes" in done.stderr
    assert len(wav.take("read")) == 900
    (wav.folder / "long.wav").write_bytes((wav.folder / "stereo.wav").read_bytes() + STEREO.tobytes())
    assert "covers only 4044 of its 8044 bytes" in wav.copy("long.wav", "copy.wav").stderr


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "No such file"),
        (b"", "0 bytes"),
        (b"time,value\n" * 20, "no WAV"),
        (UNFINISHED_HEADER[:30], "cannot read"),
        (UNFINISHED_HEADER + STEREO.tobytes(), "says that it has no samples"),
        (
            b"RIFF" + struct.pack("<I", 4036) + UNFINISHED_HEADER[8:] + bytes(4000),
            "says that it has no samples",
        ),
        (UNFINISHED_HEADER[:22] + b"\xff\xff" + UNFINISHED_HEADER[24:], "channels"),
    ],
    ids=["missing", "no bytes", "text", "half a header", "unfinished", "half finished", "65535 channels"],
)
def test_a_bad_wav_is_named_and_the_earlier_result_stays(wav, tmp_path, contents, message):
    if contents is not None:
        (tmp_path / "bad.wav").write_bytes(contents)
    (tmp_path / "old.wav").write_text("earlier")
    done = wav.copy(tmp_path / "bad.wav", tmp_path / "old.wav")
    assert done.returncode == 1 and "bad.wav" in done.stderr and message in done.stderr, done.stderr
    assert (tmp_path / "old.wav").read_text() == "earlier"


@pytest.mark.parametrize(
    ("ending", "stored", "middle", "full_scale"),
    [
        ("cu8", (STEREO >> 8).astype(np.uint8), 127.5, 128),
        ("CS8", (STEREO >> 8).astype(np.int8), 0, 128),
        ("cs16", STEREO, 0, 32768),
        ("cfile", IQ.view(np.float32), 0, 1),
        ("cf64", IQ.view(np.float32).astype(np.float64), 0, 1),
    ],
)
def test_each_raw_format_is_scaled_and_written_back_unchanged(raw, ending, stored, middle, full_scale):
    stored.tofile(raw.folder / f"in.{ending}")
    samples = raw.samples(f"in.{ending}", f"copy.{ending}")
    np.testing.assert_array_equal(samples.view(np.float32), (stored.ravel() - middle) / full_scale)
    assert (raw.folder / f"copy.{ending}").read_bytes() == stored.tobytes()


def test_a_raw_format_is_never_guessed(raw):
    (raw.folder / "capture.bin").write_bytes(STEREO.tobytes() + b"x")
    done = raw.copy("capture.bin", "copy.cf32")
    assert done.returncode == 1 and "capture.bin names no format" in done.stderr
    done = raw.copy("capture.bin", "copy.cf32", "read.format=ci16_le")
    assert done.returncode == 0 and "no whole sample" in done.stderr
    np.testing.assert_array_equal(raw.take("read"), IQ)


def test_a_full_disk_keeps_the_earlier_recording(wav, raw, tmp_path):
    rooms = (0, 4096)
    check_full_disk(
        tmp_path, "a.wav", lambda path: wav.copy("stereo.wav", path, "write.encoding=float64"), rooms
    )
    check_full_disk(tmp_path, "a.cf32", lambda path: raw.copy("x.cf32", path), rooms)
