"""The image UDOPs on CPUs, against SciPy and scikit-image."""

import numpy as np
import pytest
from harness import App, edge, node
from image_cases import WIDE, blobs, filter_cases, mismatches, noise, segmentation_cases, write_graph
from scipy import ndimage
from skimage.measure import regionprops

MEASURES = {
    "label": lambda region: region.label,
    "area": lambda region: region.area,
    "centroid_y": lambda region: region.centroid[0],
    "centroid_x": lambda region: region.centroid[1],
    "top": lambda region: region.bbox[0],
    "left": lambda region: region.bbox[1],
    "height": lambda region: region.image.shape[0],
    "width": lambda region: region.image.shape[1],
    "major_axis": lambda region: region.axis_major_length,
    "minor_axis": lambda region: region.axis_minor_length,
    "eccentricity": lambda region: region.eccentricity,
    "sum": lambda region: region.image_intensity.sum(dtype=float),
    "mean": lambda region: region.image_intensity.sum(dtype=float) / region.area,
    "min": lambda region: region.intensity_min,
    "max": lambda region: region.intensity_max,
}


def test_kernels_match_scipy(app):
    app.cluster(1, 4)
    assert mismatches(app, filter_cases() + segmentation_cases(), "cpu") == []


def test_filters_keep_to_their_declarations(app):
    """The first two cases of each. The nuclei example's test verifies the other UDOPs."""
    cases = filter_cases()
    chosen = [case for n, case in enumerate(cases) if n < 2 or cases[n - 2].udop != case.udop]
    write_graph(app, chosen, "cpu")
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr


@pytest.fixture(scope="module")
def measuring(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("measuring"))
    nodes = {
        "labels": app.reader("labels", np.zeros(WIDE, np.int32)),
        "image": app.reader("image", noise(WIDE) - 100),
        "measure": node("MeasureRegions", {"measures": ", ".join(MEASURES)}),
        "table": app.writer("table"),
    }
    edges = [("labels.out", "measure.in"), ("image.out", "measure.image"), ("measure.out", "table.in")]
    app.graph(nodes, [edge(*ends) for ends in edges])
    app.write(
        "costs.json",
        {"costs": [{"node": "measure", "kernel": "measure_regions_cpu", "parallel": 1, "seconds": 1}]},
    )
    app.compile("--costs", "costs.json")
    return app


OBJECTS = ndimage.label(blobs(WIDE, float) > 105)[0]
LABELS = {
    "in reading order": OBJECTS,
    "shuffled, with gaps": np.where(OBJECTS > 0, OBJECTS * 37 % 1009, 0),
    "touching, in pieces, and negative": noise(WIDE, np.int32, 9) - 2,
    "none": 0 * OBJECTS,
}


@pytest.mark.parametrize("kind", LABELS)
def test_measures_match_scikit_image(measuring, kind):
    np.save(measuring.folder / "labels.npy", LABELS[kind].astype(np.int32))
    done = measuring.launch()
    assert done.returncode == 0, done.stderr
    regions = regionprops(LABELS[kind].clip(0), noise(WIDE) - 100)
    expected = np.reshape(
        [[get(region) for get in MEASURES.values()] for region in regions], (-1, len(MEASURES))
    )
    np.testing.assert_allclose(measuring.take("table"), expected, rtol=1e-9, atol=1e-6)


def test_an_unknown_measure_lists_the_known_ones(measuring):
    done = measuring.launch("--set", "measure.measures=area,size")
    assert done.returncode == 1
    assert "'size'" in done.stderr and all(name in done.stderr for name in MEASURES)
