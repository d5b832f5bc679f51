"""ListFiles, ReadImage and WriteImage, against Pillow and tifffile."""

import os
import shutil
import struct
import zlib

import numpy as np
import pytest
import tifffile
from full_disk import check_full_disk
from harness import App, edge, node
from image_cases import noise
from PIL import Image

SHAPE = (37, 53)
BYTES = noise(SHAPE, np.uint8, 256)
WORDS = noise(SHAPE, np.uint16, 65536)
REALS = noise(SHAPE) - 100
RGB = noise((*SHAPE, 3), np.uint8, 256)
DEEP_RGB = noise((*SHAPE, 3), np.uint16, 65536)
PALETTE = noise((256, 3), np.uint8, 256)
COLOUR_MAP = PALETTE.T.astype(np.uint16) * 257


def luma(colours):
    return colours @ [0.2126, 0.7152, 0.0722]


def pillow(pixels, **options):
    return lambda path: Image.fromarray(pixels).save(path, **options)


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def paletted(path):
    image = Image.fromarray(BYTES)
    image.putpalette(PALETTE.tobytes())
    image.save(path)


def png_of(height, width, depth, rows, interlace=0):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = struct.pack(">IIBBBBB", width, height, depth, 0, 0, 0, interlace)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def interlaced(path):
    passes = [
        (0, 8, 0, 8),
        (0, 8, 4, 8),
        (4, 8, 0, 4),
        (0, 4, 2, 4),
        (2, 4, 0, 2),
        (0, 2, 1, 2),
        (1, 2, 0, 1),
    ]
    rows = [row for y, dy, x, dx in passes for row in WORDS.astype(">u2")[y::dy, x::dx]]
    path.write_bytes(png_of(*SHAPE, 16, rows, interlace=1))


def twelve_bits(path):
    bits = np.unpackbits(WORDS.astype(">u2").view(np.uint8)).reshape(*SHAPE, 16)[..., :12]
    data = np.packbits(bits.reshape(SHAPE[0], -1), axis=1).tobytes()
    tags = {256: SHAPE[1], 257: SHAPE[0], 258: 12, 262: 1, 273: 8, 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + b"\6\0" + entries + bytes(4))


def with_thumbnail(path):
    tifffile.imwrite(path, WORDS, metadata=None)
    tifffile.imwrite(path, WORDS[::4, ::4], append=True, subfiletype=1, metadata=None)


# How to write each file, and its pixels.
FORMS = {
    "8 bits.png": (pillow(BYTES), BYTES),
    "16 bits.PNG": (pillow(WORDS), WORDS),
    "1 bit.png": (pillow(BYTES > 99), BYTES > 99),
    "interlaced.png": (interlaced, WORDS),
    "grey and alpha.png": (pillow(RGB[..., :2]), RGB[..., 0]),
    "rgb.png": (pillow(RGB), luma(RGB)),
    "rgba.png": (pillow(np.dstack([RGB, BYTES])), luma(RGB)),
    "palette.png": (paletted, luma(PALETTE[BYTES])),
    "blank.png": (pillow(np.zeros((4, 2**18), np.uint8), compress_level=9), np.zeros((4, 2**18))),
    "one pixel.png": (pillow(BYTES[:1, :1]), BYTES[:1, :1]),
    "really a png.tif": (pillow(BYTES, format="png"), BYTES),
    "packbits.tif": (pillow(BYTES, compression="packbits"), BYTES),
    "lzw.Tiff": (pillow(WORDS, compression="tiff_lzw"), WORDS),
    "fax.tif": (pillow(BYTES > 99, compression="group4"), BYTES > 99),
    "colour map.tif": (tiff(BYTES, colormap=COLOUR_MAP), luma(PALETTE[BYTES])),
    "imagej lookup table.tif": (tiff(BYTES, colormap=COLOUR_MAP, imagej=True), BYTES),
    "white is zero.tif": (tiff(BYTES, photometric="miniswhite"), 255 - BYTES),
    "12 bits.tif": (twelve_bits, WORDS >> 4),
    "big-endian strips.tif": (tiff(WORDS, byteorder=">", rowsperstrip=5), WORDS),
    "deflated tiles.tif": (tiff(WORDS, tile=(16, 32), compression="zlib", predictor=True), WORDS),
    "signed.tif": (tiff(REALS.astype(np.int16)), REALS.astype(np.int16)),
    "float.tif": (tiff(REALS, bigtiff=True), REALS),
    "double.tif": (tiff(REALS.astype(float)), REALS),
    "deep rgb.tif": (tiff(DEEP_RGB), luma(DEEP_RGB)),
    "planes.tif": (
        tiff(DEEP_RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate"),
        luma(DEEP_RGB),
    ),
    "thumbnail.tif": (with_thumbnail, WORDS),
}


def cut_short(write):
    def damage(path):
        write(path)
        os.truncate(path, path.stat().st_size // 2)

    return damage


def flipped(path):
    data = bytearray(png_of(*SHAPE, 8, BYTES))
    data[500] ^= 1
    path.write_bytes(data)


# How to write each file, and a part of the reason that it gets.
FAULTS = {
    "empty.png": (lambda path: path.touch(), "empty"),
    "text.tif": (lambda path: path.write_text("no image"), "neither a PNG nor a TIFF"),
    "nowhere.png": (lambda path: path.symlink_to("gone"), "No such file"),
    "short.png": (cut_short(pillow(WORDS)), "cut short"),
    "short.tif": (cut_short(tiff(WORDS)), "Read error"),
    "flipped.png": (flipped, "IDAT"),
    "huge.png": (lambda path: path.write_bytes(png_of(2**31 - 1, 2**20, 16, WORDS)), "cannot be in"),
    "wide.png": (lambda path: path.write_bytes(png_of(1, 2**29, 16, WORDS)), "536870912 pixels cannot be in"),
    "half.tif": (tiff(REALS.astype(np.float16)), "16-bit pixel is not supported"),
    "cmyk.tif": (tiff(np.dstack([RGB, BYTES]), photometric="separated"), "neither grey nor RGB"),
    "channels.tif": (tiff(RGB, photometric="minisblack", planarconfig="contig"), "set channel"),
}


class Copier(App):
    """Copies the images of `in/` to `copies/`."""

    def empty(self):
        for name in ("in", "copies"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / "in").mkdir()
        return self.folder / "in"

    def copy(self, *settings, status=0):
        done = self.launch(*(f"--set={setting}" for setting in settings))
        assert done.returncode == status, done.stderr
        return done.stderr

    def copies(self):
        paths = sorted(path for path in (self.folder / "copies").rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder / "copies")): np.array(Image.open(path)) for path in paths}


def make_copier(folder, **params):
    app = Copier(folder)
    nodes = {
        "list": node("ListFiles", {"path": "in", "extensions": "png, .tif, *.tiff"}),
        "read": node("ReadImage", params),
        "write": node("WriteImage", {"path": "copies/{name}.tif"}),
    }
    app.graph(nodes, [edge("list.out", "read.in"), edge("read.out", "write.in")])
    patterns = [("list", "list_files", 1), ("read", "read_image", 2), ("write", "write_image", 1)]
    app.write(
        "costs.json",
        {"costs": [{"node": n, "kernel": k, "parallel": p, "seconds": 1} for n, k, p in patterns]},
    )
    app.cluster(1, 2)
    app.compile("--costs", "costs.json")
    return app


@pytest.fixture(scope="module")
def reals(tmp_path_factory):
    return make_copier(tmp_path_factory.mktemp("reals"))


def test_every_form_gives_its_pixels(reals):
    folder = reals.empty()
    for name, (write, _) in FORMS.items():
        write(folder / name)
    assert "warning" not in reals.copy()
    copies = reals.copies()
    assert len(copies) == len(FORMS)
    for name, (_, expected) in FORMS.items():
        np.testing.assert_allclose(copies[name.split(".")[0] + ".tif"], expected, rtol=1e-7, err_msg=name)


def test_bad_files_are_named_with_their_reasons(reals):
    folder = reals.empty()
    for name, (write, _) in FAULTS.items():
        write(folder / name)
    pillow(BYTES)(folder / "sound.png")
    lines = reals.copy("read.skip_unreadable=true").splitlines()
    assert list(reals.copies()) == ["sound.tif"]
    for name, (_, reason) in FAULTS.items():
        assert any(f"skipped {folder / name}: " in line and reason in line for line in lines), (name, lines)
    assert f"cannot read {folder}/" in reals.copy(status=1)


def test_a_channel_and_a_page_can_be_chosen(reals):
    tiff(np.stack([DEEP_RGB, DEEP_RGB // 3]))(reals.empty() / "stack.tif")
    assert "only the first page" in reals.copy()
    assert "warning" not in reals.copy("read.page=1", "read.channel=2")
    np.testing.assert_array_equal(reals.copies()["stack.tif"], DEEP_RGB[..., 2] // 3)
    assert "it has 2 pages" in reals.copy("read.page=2", status=1)
    assert "it has 3 channels" in reals.copy("read.channel=3", status=1)


def test_a_stack_that_lists_one_page_is_noticed(reals):
    tiff(np.stack([WORDS, WORDS // 2]), imagej=True, truncate=True)(reals.empty() / "stack.tif")
    assert "only the first page" in reals.copy()
    np.testing.assert_array_equal(reals.copies()["stack.tif"], WORDS)


def test_which_files_are_listed_and_in_what_order(reals):
    folder = reals.empty()
    (folder / "deep.png").mkdir()
    os.mkfifo(folder / "pipe.png")
    for name in ("b.png", "B.png", "a.2.png", "._b.png", "a.txt", "deep.png/c.png"):
        pillow(BYTES, format="png")(folder / name)
    reals.copy(f"write.path={reals.folder}/copies/{{index}}-{{name}}.tif", "list.recursive=true")
    assert list(reals.copies()) == ["000000-B.tif", "000001-a.2.tif", "000002-b.tif", "000003-deep.png/c.tif"]
    shutil.rmtree(reals.folder / "copies")
    reals.copy(f"list.path={folder}/a.txt")
    assert list(reals.copies()) == ["a.tif"]
    assert "holds no files that end in jpg" in reals.copy("list.extensions=jpg")
    assert f"cannot list {folder}/none" in reals.copy(f"list.path={folder}/none", status=1)
    assert "takes no pattern" in reals.copy(f"list.path={folder}/*.png", status=1)


def test_names_are_taken_as_they_are(reals):
    folder = reals.empty() / "März $HOME [1-3] (a*)"
    folder.mkdir()
    names = ["$(true) `x` ${y}", "%s {index} {name}", "-é [0]?", 'a\\b "c"']
    for name in names:
        pillow(BYTES)(folder / f"{name}.png")
    reals.copy(f"list.path={folder}")
    assert list(reals.copies()) == [f"{name}.tif" for name in names]


def test_a_label_cannot_lead_out_of_the_folder(reals):
    folder = reals.empty()
    for name, path in [("...png", "{name}/a.tif"), ("..png", ".{name}/a.tif")]:
        pillow(BYTES, format="png")(folder / name)
        errors = reals.copy(
            f"list.path={folder / name}", f"write.path={reals.folder}/copies/{path}", status=1
        )
        assert f"the label '{name}' cannot name a file" in errors
    assert not (reals.folder / "a.tif").exists()


@pytest.mark.parametrize("bits, black, white", [(8, 0, 0), (16, -50, 50), (8, 100, 0)])
def test_reals_are_spread_over_a_png(reals, bits, black, white):
    image = REALS.copy()
    image[0, 0] = np.nan
    tiff(image)(reals.empty() / "a.tif")
    path = f"{reals.folder}/copies/a.png"
    reals.copy(f"write.path={path}", f"write.bits={bits}", f"write.black={black}", f"write.white={white}")
    low, high = (black, white) if black != white else (float(np.nanmin(image)), float(np.nanmax(image)))
    expected = np.nan_to_num((image.astype(float) - low) / (high - low)).clip(0, 1) * (2**bits - 1)
    np.testing.assert_allclose(reals.copies()["a.png"], expected, rtol=0, atol=0.5001)


def test_a_writer_loses_nothing_silently(reals):
    folder = reals.empty()
    pillow(BYTES)(folder / "a.png")
    pillow(WORDS)(folder / "a.tif")
    assert "a second image would replace" in reals.copy(status=1)
    np.testing.assert_array_equal(reals.copies()["a.tif"], BYTES)
    assert "set bits to 8 or 16" in reals.copy("write.path=a.png", status=1)
    assert "must end in .png, .tif or .tiff" in reals.copy("write.path=a.jpg", status=1)


def test_a_fixed_type_and_size_take_only_what_fits(tmp_path):
    app = make_copier(tmp_path, T="uint16", H=SHAPE[0], W=SHAPE[1])
    folder = app.empty()
    pillow(WORDS.T.copy())(folder / "tall.png")
    pillow(WORDS)(folder / "words.png")
    tiff(REALS)(folder / "reals.tif")
    for extension in ("tif", "png"):
        errors = app.copy("read.skip_unreadable=true", f"write.path={tmp_path}/copies/{{name}}.{extension}")
        assert "reals.tif: its pixels of 32 bits do not fit" in errors
        assert "tall.png: it gives H = 53" in errors
        np.testing.assert_array_equal(app.copies()[f"words.{extension}"], WORDS)


@pytest.mark.parametrize("name", ["a.tif", "a.png"])
def test_a_full_disk_keeps_the_earlier_image(reals, tmp_path, name):
    tiff(noise((64, 64), np.uint16, 65536))(reals.empty() / "a.tif")
    check_full_disk(
        tmp_path,
        name,
        lambda path: reals.launch(f"--set=write.path={path}", "--set=write.bits=16"),
        (0, 4096),
    )
