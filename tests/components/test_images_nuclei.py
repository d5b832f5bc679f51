"""examples/nuclei, against SciPy and scikit-image."""

import csv

import numpy as np
import pytest
import tifffile
from harness import PROJECT, App
from image_cases import blobs
from PIL import Image
from scipy import ndimage
from skimage.filters import threshold_otsu
from skimage.measure import label, regionprops

GRAPH = PROJECT / "examples/nuclei/graph.json"
KERNELS = {
    "list": "list_files",
    "read": "read_image",
    "blur": "gaussian_cpu",
    "otsu": "otsu_cpu",
    "mask": "threshold_cpu",
    "label": "label_cpu",
    "measure": "measure_regions_cpu",
    "table": "write_csv",
}
HEADER = ["file", "label", "area", "centroid_y", "centroid_x", "mean", "max"]
IMAGES = {
    "=SUM(A1).png": blobs((40, 50), np.uint8),
    'a "quoted",\nname.PNG': blobs((31, 77), np.uint16) * 250,
    "blank.png": np.full((20, 30), 77, np.uint8),
    "dot.png": np.full((1, 1), 5, np.uint8),
    "large.TIFF": blobs((300, 400), np.uint16) * 16,
    "reals.tif": blobs((64, 48), np.float32) / 255,
    "zellkerne ä.Tif": blobs((90, 33), np.uint8),
}


def compiled(folder, workers):
    app = App(folder)
    widths = {name: 1 if name in ("list", "table") else workers for name in KERNELS}
    costs = [
        {"node": name, "kernel": KERNELS[name], "parallel": widths[name], "seconds": 1} for name in KERNELS
    ]
    app.write("costs.json", {"costs": costs})
    app.compile(
        "--costs", "costs.json", *(f"--set={name}.parallel={widths[name]}" for name in KERNELS), graph=GRAPH
    )
    return app


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("serial"), 1)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    for name, pixels in IMAGES.items():
        if name.lower().endswith(".png"):
            Image.fromarray(pixels).save(folder / name)
        else:
            tifffile.imwrite(folder / name, pixels)
    (folder / "corrupt.tif").write_bytes((folder / "large.TIFF").read_bytes()[:9000])
    (folder / "notes.txt").write_text("Plate 7")
    return folder


def table_of(app, folder=""):
    done = app.launch(f"--set=input={folder}", f"--set=output={app.folder}/results/table.csv")
    assert done.returncode == 0, done.stderr
    with open(app.folder / "results/table.csv", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == HEADER
    return rows, done.stderr


def test_a_mixed_folder_matches_scikit_image(serial, images):
    names, numbers = [], []
    for name, pixels in IMAGES.items():
        blurred = ndimage.gaussian_filter(pixels.astype(float), 1.5, mode="mirror")
        for region in regionprops(label(blurred > threshold_otsu(blurred)), pixels.astype(float)):
            names.append(name.replace("=", "'="))
            numbers.append(
                [region.label, region.area, *region.centroid, region.intensity_mean, region.intensity_max]
            )
    rows, errors = table_of(serial, images)
    assert [row[0] for row in rows] == names
    np.testing.assert_allclose(np.array([row[1:] for row in rows], float), numbers, rtol=1e-9)
    assert errors.count("warning") == 1 and "corrupt.tif" in errors


def test_rows_keep_their_order_and_bits_on_three_workers(serial, images, tmp_path):
    assert table_of(compiled(tmp_path, 3), images)[0] == table_of(serial, images)[0]


def test_the_sample_has_whole_nuclei(serial):
    rows, _ = table_of(serial)
    assert {row[0] for row in rows} == {"sample-1", "sample-2", "sample-3"}
    assert len(rows) > 100 and all(70 < float(row[2]) < 550 for row in rows)


def test_an_empty_folder_gives_the_header_and_a_warning(serial, tmp_path):
    rows, errors = table_of(serial, tmp_path)
    assert rows == [] and "holds no files" in errors


def test_the_kernels_keep_to_their_declarations(app, images):
    done = app.udopc("verify", GRAPH, f"--set=input={images}", "--tokens=2")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr


def test_outlines_surround_what_is_counted(app, images):
    settings = [f"--set=input={images}/large.TIFF", "--set=output=pictures"]
    app.run(*settings, graph=GRAPH.with_name("outlines.json"))
    pixels = IMAGES["large.TIFF"].astype(float)
    blurred = ndimage.gaussian_filter(pixels, 1.5, mode="mirror")
    mask = blurred > threshold_otsu(blurred)
    grey = 255 * (pixels - pixels.min()) / np.ptp(pixels)
    expected = np.where(ndimage.binary_dilation(mask) & ~mask, 255, grey)
    np.testing.assert_allclose(np.array(Image.open(app.folder / "pictures/large.png")), expected, atol=0.5001)
