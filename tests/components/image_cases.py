"""Cases of the image UDOPs with SciPy's results, and one graph of them for CPUs and GPUs."""

import math
from dataclasses import dataclass

import numpy as np
from harness import edge, node
from scipy import ndimage

MODES = {"mirror": "mirror", "reflect": "reflect", "clamp": "nearest", "zero": "constant"}
WIDE = (37, 301)
SMALL = [(1, 1), (2, 3), (9, 1)]


@dataclass
class Case:
    udop: str
    params: dict
    image: np.ndarray
    expected: dict
    parallel: object = 1
    tolerance: float = 0


def noise(shape, dtype=np.float32, top=250):
    return np.random.default_rng(shape).uniform(0, top, shape).astype(dtype)


def blobs(shape, dtype):
    smooth = ndimage.gaussian_filter(noise(shape, float, 1), 2)
    return (np.where(smooth > 0.51, 180, 40) + noise(shape, float, 70)).astype(dtype)


def with_holes(image):
    image = image.copy()
    image[3, 5], image[4, 5], image[20, 100] = np.nan, np.inf, -np.inf
    return image


def gaussian_cases():
    def case(image, sigma, mode="mirror", parallel=1, truncate=4):
        expected = ndimage.gaussian_filter(image.astype(float), sigma, mode=MODES[mode], truncate=truncate)
        params = {"sigma": sigma, "edge": mode, "truncate": truncate}
        return Case("Gaussian", params, image, {"out": expected}, parallel, 4 * np.finfo(image.dtype).eps)

    yield from (case(noise(WIDE), 1.5, mode, [2, 2]) for mode in MODES)
    yield from (case(noise(shape), 2, mode) for shape, mode in zip(SMALL, MODES, strict=False))
    yield case(noise((5, 4)), 3)
    yield case(noise(WIDE), 0)
    yield case(noise(WIDE), 2.2, truncate=2.5)


def sobel_cases():
    def case(image, gradient, mode, parallel=1):
        y, x = (ndimage.sobel(image.astype(float), axis, mode=MODES[mode]) for axis in (0, 1))
        expected = {"x": x, "y": y, "magnitude": np.hypot(x, y)}[gradient]
        return Case("Sobel", {"gradient": gradient, "edge": mode}, image, {"out": expected}, parallel, 1e-14)

    yield case(noise(WIDE, float), "magnitude", "mirror", [2, 2])
    yield case(noise(WIDE, float), "x", "zero")
    yield case(noise((9, 1), float), "y", "clamp")


def median_cases():
    def case(image, radius, mode="mirror", parallel=1):
        ordered = np.where(np.isnan(image), np.inf, image)
        expected = ndimage.median_filter(ordered, 2 * radius + 1, mode=MODES[mode])
        return Case("Median", {"radius": radius, "edge": mode}, image, {"out": expected}, parallel)

    yield case(with_holes(noise(WIDE)), 1, parallel=[2, 2])
    yield case(noise(WIDE), 2, "zero")
    yield case(noise((2, 3)), 2, "clamp")
    yield case(noise(WIDE, np.uint16, 65535), 0)
    yield case(noise(WIDE, np.uint16, 65535), 5, "reflect", [1, 2])
    yield case(noise(WIDE, np.uint16, 3), 3)


def morphology_cases():
    def case(image, operation, element, radius, parallel=1):
        y, x = abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])
        footprint = {"disk": np.hypot(y, x), "square": np.maximum(y, x), "diamond": y + x}[element] <= radius
        function = {"erode": "erosion", "dilate": "dilation", "open": "opening", "close": "closing"}[
            operation
        ]
        expected = getattr(ndimage, f"grey_{function}")(image, footprint=footprint, mode="nearest")
        params = {"operation": operation, "element": element, "radius": radius}
        return Case("Morphology", params, image, {"out": expected}, parallel)

    mask = (blobs(WIDE, float) > 120).astype(np.uint8)
    yield case(mask, "open", "disk", 2, [2, 2])
    yield case(mask, "close", "square", 1)
    yield case(noise(WIDE) - 125, "erode", "disk", 5)
    yield case(noise(WIDE) - 125, "close", "diamond", 3, [3, 1])
    yield case(noise((2, 3)) - 300, "dilate", "disk", 1)
    yield case(noise(WIDE), "open", "disk", 0)


def threshold_cases():
    image = with_holes(noise(WIDE).round())
    yield Case("Threshold", {"level": 100}, image, {"out": image > 100}, [2, 2])
    yield Case("Threshold", {"level": 100, "dark": True}, image, {"out": image <= 100})


def otsu_cases():
    def case(image, bins=256):
        """Tries every level, for the least spread within the two classes."""
        pixels = image[np.isfinite(image)].astype(float)
        if image.dtype.kind == "f":
            counts, bounds = np.histogram(pixels, bins)
            pixels = np.repeat((bounds[:-1] + bounds[1:]) / 2, counts)

        def spread(level):
            return sum(part.size * part.var() for part in (pixels[pixels <= level], pixels[pixels > level]))

        return Case("Otsu", {"bins": bins}, image, {"out": min(np.unique(pixels)[:-1], key=spread)}, 1, 1e-12)

    yield case(blobs((260, 301), np.float32) - 200)
    yield case(with_holes(blobs(WIDE, np.float32)), 17)
    yield case(blobs(WIDE, np.uint16) * 200 + 9000)
    yield case(np.array([[0, 65535]], np.uint16))
    yield Case("Otsu", {}, np.full((4, 5), 7.5, np.float32), {"out": 7.5})
    yield Case("Otsu", {}, np.full((4, 5), np.nan, np.float32), {"out": 0})
    yield Case("Otsu", {}, np.zeros((0, 5), np.uint16), {"out": 0})


def label_cases():
    def case(mask, connectivity=8):
        labels, count = ndimage.label(mask, ndimage.generate_binary_structure(2, connectivity // 4))
        return Case("Label", {"connectivity": connectivity}, mask, {"out": labels, "objects": count})

    # At these densities the objects are large and tangled, and their pixels have several values.
    yield case(noise((90, 1100), np.uint8, 5) // 3 * noise((90, 1100), np.uint8))
    yield case(noise((300, 129), np.uint8, 2.45), 4)
    yield case(np.ones((3, 64), np.uint8))
    yield case(np.zeros((1, 1), np.uint8))
    yield Case("Label", {}, np.zeros((4, 0), np.uint8), {"out": np.zeros((4, 0)), "objects": 0})


def filter_cases():
    return [*gaussian_cases(), *sobel_cases(), *median_cases(), *morphology_cases()]


def segmentation_cases():
    return [*threshold_cases(), *otsu_cases(), *label_cases()]


def write_graph(app, cases, target):
    """Gives the nodes' names. The costs keep udopc from profiling."""
    names = [f"{case.udop.lower()}{number}" for number, case in enumerate(cases)]
    nodes, edges, costs = {}, [], []
    for name, case in zip(names, cases, strict=True):
        kernel = f"{case.udop.lower()}_{target}"
        nodes[f"{name}_in"] = app.reader(f"{name}_in", case.image)
        nodes[name] = node(case.udop, case.params, kernel=kernel, parallel=case.parallel)
        costs.append({"node": name, "kernel": kernel, "parallel": case.parallel, "seconds": 1e-3})
        edges.append(edge(f"{name}_in.out", f"{name}.in"))
        for port in case.expected:
            nodes[f"{name}_{port}"] = app.writer(f"{name}_{port}")
            edges.append(edge(f"{name}.{port}", f"{name}_{port}.in"))
    app.graph(nodes, edges)
    app.write("costs.json", {"costs": costs})
    return names


def mismatches(app, cases, target):
    names = write_graph(app, cases, target)
    app.run("--costs", "costs.json")
    faults = []
    for name, case in zip(names, cases, strict=True):
        for port, expected in case.expected.items():
            found = app.take(f"{name}_{port}")
            room = case.tolerance and case.tolerance * math.ceil(np.abs(expected).max())
            if found.shape != np.shape(expected):
                faults.append(f"{name}.{port} {case.params} has the shape {found.shape}")
            elif wrong := np.count_nonzero(~np.isclose(found, expected, rtol=0, atol=room)):
                faults.append(f"{name}.{port} {case.params} is wrong at {wrong} of {found.size} points")
    return faults
