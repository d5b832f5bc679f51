"""The Arrays family beside NumPy. A kernel is compiled for each type and rank, so cases share those."""

import numpy as np
from case_graph import Case

NAN, INF = np.nan, np.inf
RANDOM = np.random.default_rng(1)


def noise(dtype, *shape):
    if np.issubdtype(dtype, np.integer):
        return RANDOM.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    values = RANDOM.normal(size=shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * RANDOM.normal(size=shape)
    return np.asarray(values, dtype)


def unary(udop, array, expected, tolerance=0, **params):
    return Case(udop, {"in": array}, {"out": expected}, params, tolerance)


def binary(udop, reference, a, b, tolerance=0, **params):
    with np.errstate(all="ignore"):
        return Case(udop, {"a": a, "b": b}, {"out": reference(a, b)}, params, tolerance)


def philox(counter, key):
    """Philox4x32-10 on four arrays of 32-bit words and a pair of them."""
    half, low = np.uint64(32), np.uint64(0xFFFFFFFF)
    a, b, c, d = np.broadcast_arrays(*(np.asarray(word, np.uint64) for word in counter))
    for turn in range(10):
        left, right = a * np.uint64(0xD2511F53), c * np.uint64(0xCD9E8D57)
        first = np.uint64((int(key[0]) + turn * 0x9E3779B9) % 2**32)
        second = np.uint64((int(key[1]) + turn * 0xBB67AE85) % 2**32)
        a, b, c, d = (right >> half) ^ b ^ first, right & low, (left >> half) ^ d ^ second, left & low
    return a, b, c, d


def random_words(shape, seed, firing=0, iteration=0):
    a, b, c, d = philox((iteration, 0, firing, 0), (seed, 0))
    return philox((np.arange(np.prod(shape)).reshape(shape), 0, d, c), (b, a))


def fraction(high, low):
    return high / 2**32 + (low // 2**12) / 2**52


def uniform(*arguments, **keys):
    return fraction(*random_words(*arguments, **keys)[:2])


def normal(*arguments):
    a, b, c, d = random_words(*arguments)
    angle = (fraction(c, d) - 0.5) * np.pi / 2
    radius = np.where(d % 2, -1, 1) * np.sqrt(-2 * np.log(1 - fraction(a, b)))
    return radius * np.where(d // 2 % 2, np.sin(angle), np.cos(angle))


def source_cases():
    def source(udop, expected, tolerance=0, **params):
        return Case(udop, {}, {"out": expected}, {"shape": list(expected.shape), **params}, tolerance)

    waves = (3 + 2 * normal((9, 31, 2), 4)).astype(np.float32).view(np.complex64)[..., 0]
    stream = np.stack([uniform((7, 3), 0, firing) for firing in range(3)])
    loop = {"loop": {"count": 3}}
    return {
        "fill": source("Fill", np.full((5, 4, 3, 2, 3), -2.5), value=-2.5),
        "fill_scalar": source("Fill", np.array(0.0)),
        "uniform": source("Random", -1 + 4 * uniform((30, 70), 7), low=-1, high=3, seed=7),
        "uniform_stays_below_high": source("Random", np.ones((2, 100)), low=1, high=1 + 2**-52),
        "uniform_stream": Case("Random", {}, {"out": stream}, {"shape": [7, 3]}, keys={"count": 3}),
        "uniform_in_a_loop": Case(
            "Random", {}, {"out": uniform((3, 3), 0, iteration=2)}, {"shape": [3, 3]}, keys=loop
        ),
        "dice": source(
            "Random", np.floor(-3 + 7 * uniform((500,), 0)).astype(np.int16), T="int16", low=-3, high=4
        ),
        "normal": source("Random", normal((40, 50), 2), 1e-14, distribution="normal", seed=2),
        "normal_complex": source(
            "Random", waves, 1e-7, T="complex64", distribution="normal", mean=3, deviation=2, seed=4
        ),
    }


def arithmetic_cases():
    def pair(dtype, *shape):
        return noise(dtype, *shape), noise(dtype, *shape)

    dividends = np.array([1 + 2j, 1e300 + 1e300j, 3e-300j, -1 + 1j, 0])
    divisors = np.array([3 - 4j, 2e300 - 1e300j, 1e-300, 0, 0])
    field, pixels, waves = noise(np.float32, 9, 70), noise(np.uint8, 7, 9, 3), noise(np.complex64, 50)
    reals = np.array(
        [-INF, -4e4, -32768.5, -1.5, -0.5, 0.5, 1.5, 2.5, 2.51, 32767.4, 32768, INF, NAN], np.float32
    )
    shorts = np.array([-32768, -32768, -32768, -2, 0, 0, 2, 2, 3, 32767, 32767, 32767, 0], np.int16)
    longs = np.array([-(2**63), -1, 0, 255, 256, 2**63 - 1])
    edge_of_longs = np.array([-1e19, -(2.0**63), 2.0**63 - 1024, 2.0**63, NAN])
    return {
        "add": binary("Add", np.add, *pair(np.float32, 13, 11, 3)),
        "add_scalars": binary("Add", np.add, *pair(np.float32)),
        "add_eight_axes": binary("Add", np.add, *pair(np.float32, 3, 2, 1, 3, 2, 1, 2, 5)),
        "add_empty": binary("Add", np.add, *pair(np.float32, 0, 4, 2)),
        "add_long": binary("Add", np.add, *pair(np.float32, 1, 1, 1_100_003)),
        "subtract_wraps": binary("Subtract", np.subtract, *pair(np.int32, 5, 77)),
        "multiply_wraps": binary("Multiply", np.multiply, *pair(np.uint16, 301)),
        "multiply_complex": binary("Multiply", np.multiply, *pair(np.complex64, 7, 45), 2e-7),
        "divide": binary("Divide", np.divide, np.array([1, -1, 0, 7.0]), np.array([0, 0, 0, 3.0])),
        "divide_complex": binary("Divide", np.divide, *pair(np.complex128, 189), 1e-15),
        "divide_extremes": binary("Divide", np.divide, dividends, divisors, 1e-15),
        "scale_by_edges": Case(
            "Scale", {"in": field, "factor": np.float32(1.5), "offset": np.int32(4)}, {"out": 1.5 * field + 4}
        ),
        "scale_saturates": unary(
            "Scale", pixels, np.rint(1.5 * pixels - 40).clip(0, 255).astype(np.uint8), factor=1.5, offset=-40
        ),
        "scale_complex": unary("Scale", waves, 2 * waves + 1, factor=2, offset=1),
        "convert_rounds": unary("Convert", reals, shorts, T="int16"),
        "convert_to_longs": unary(
            "Convert", edge_of_longs, np.array([-(2**63), -(2**63), 2**63 - 1024, 2**63 - 1, 0]), T="int64"
        ),
        "convert_saturates": unary("Convert", longs, longs.clip(0, 255).astype(np.uint8), T="uint8"),
        "convert_to_complex": unary("Convert", pixels, pixels.astype(np.complex64), T="complex64"),
        "convert_to_real": unary("Convert", waves, waves.real.astype(np.float64)),
    }


def part_cases():
    line, image, waves = noise(np.int16, 100), noise(np.int16, 37, 70, 3), noise(np.complex128, 67, 131)
    matrix, batch = noise(np.int16, 130, 75), noise(np.int16, 3, 4, 2, 5, 6)
    return {
        "slice": unary("Slice", line, line[3:-10:7], start=3, stop=-10, step=7),
        "slice_the_end": unary("Slice", image, image[-5:], start=-5),
        "slice_rows": unary("Slice", image, image[-99:99:2], start=-99, stop=99, step=2),
        "slice_nothing": unary("Slice", image, image[50:9], start=50, stop=9),
        "crop": unary("Crop", image, image[4:14, -20:], top=4, left=-20, height=10, width=20),
        "crop_by_an_edge": Case(
            "Crop",
            {"in": matrix, "top": np.int32(100)},
            {"out": matrix[100:, :1]},
            {"height": 30, "width": 1},
        ),
        "pick_plane": unary("Pick", image, image[5], index=5),
        "pick_last": unary("Pick", line, line[-1], index=-1),
        "transpose_matrix": unary("Transpose", waves, waves.T),
        "transpose_vector": unary("Transpose", line, line),
        "transpose_channels": unary("Transpose", image, np.moveaxis(image, -1, 0)),
        "transpose_five_axes": unary("Transpose", batch, np.moveaxis(batch, -1, 0)),
    }


def total_cases():
    field, pixels, waves = noise(np.float32, 23, 17, 301), noise(np.uint8, 90, 7), noise(np.complex64, 31, 40)
    exact, exact_waves = field.astype(np.float64).ravel(), waves.astype(np.complex128).ravel()
    spoilt, nothing, shorts = field.copy(), np.zeros((0, 5, 2), np.float32), noise(np.int16, 999)
    spoilt[12, 3, 200] = NAN
    zeros = np.array([-0.0, 0, -0.0, -0.0, 0, 0, 0, -0.0], np.float32).reshape(2, 2, 2)
    return {
        "sum": unary("Sum", field, exact.sum(), 1e-12),
        "sum_empty": unary("Sum", nothing, 0.0),
        "sum_bytes": unary("Sum", pixels, float(pixels.sum())),
        "sum_complex": unary("Sum", waves, exact_waves.sum(), 1e-12),
        "min": unary("Min", field, field.min()),
        "min_nan": unary("Min", spoilt, np.float32(NAN)),
        "min_zeros": unary("Min", zeros, np.float32(0)),
        "min_empty": unary("Min", nothing, np.float32(INF)),
        "max": unary("Max", -abs(field), -abs(field).min()),
        "max_nan": unary("Max", spoilt, np.float32(NAN)),
        "max_shorts": unary("Max", shorts, shorts.max()),
        "dot": binary("Dot", lambda *_: exact @ exact[::-1], field, np.flip(field).copy(), 1e-12),
        "dot_complex": binary(
            "Dot", lambda a, b: np.vdot(a.astype(complex), b), waves, noise(np.complex64, 31, 40), 1e-12
        ),
        "norm": unary("Norm", field, np.linalg.norm(exact), 1e-13),
        "norm_rms": unary("Norm", field, np.sqrt(np.mean(exact**2)), 1e-13, kind="rms"),
        "norm_l1": unary("Norm", waves, np.linalg.norm(exact_waves, 1), 1e-13, kind="l1"),
        "norm_max": unary("Norm", field, abs(exact).max(), kind="max"),
        "norm_nan": unary("Norm", spoilt, NAN, kind="max"),
        "norm_empty": unary("Norm", nothing, 0.0, kind="rms"),
    }


def histogram_cases():
    def histogram(values, bins, low, high):
        counts = np.histogram(values[np.isfinite(values)], bins, (low, high))[0]
        return unary("Histogram", values, counts, bins=bins, low=low, high=high)

    field, edges = noise(np.float64, 41, 700), np.linspace(-0.3, 0.9, 38)
    near_edges = np.concatenate([edges, np.nextafter(edges, -1), np.nextafter(edges, 1), [NAN, INF, -INF]])
    own_range = {"in": field, "low": field.min(), "high": field.max()}
    return {
        "histogram": histogram(field, 20, -1, 2),
        "histogram_edges": histogram(near_edges.reshape(3, -1), 37, -0.3, 0.9),
        "histogram_many_bins": histogram(field, 5000, -3, 3),
        "histogram_constant": histogram(np.full((4, 9), 7.0), 5, 7, 7),
        "histogram_levels": histogram(noise(np.uint8, 30, 60).astype(float), 256, 0, 256),
        "histogram_own_range": Case("Histogram", own_range, {"out": np.histogram(field, 256)[0]}),
    }


def product_cases(cpu_kernel):
    def product(dtype, rows, depth, *columns):
        a, b = noise(dtype, rows, depth), noise(dtype, depth, *columns)
        case = binary("MatrixProduct", lambda a, b: np.tensordot(a, b, 1), a, b, 50 * np.finfo(dtype).eps)
        case.cpu_kernel = cpu_kernel
        return case

    return {
        f"{cpu_kernel}_product": product(np.float32, 531, 75, 37),
        f"{cpu_kernel}_product_stack": product(np.float64, 7, 9, 2, 600),
        f"{cpu_kernel}_product_vector": product(np.float64, 40, 131),
        f"{cpu_kernel}_product_of_nothing": product(np.float64, 5, 0, 2, 3),
        f"{cpu_kernel}_product_complex": product(np.complex64, 19, 70, 23),
    }


POINTWISE = source_cases() | arithmetic_cases()
OTHERS = part_cases() | total_cases() | histogram_cases() | product_cases("blas")
WITHOUT_BLAS = product_cases("cpu")
