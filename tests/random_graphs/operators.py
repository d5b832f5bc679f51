"""What the kernels in kernels/ compute, on whole arrays.

Each function has its UDOP's name. It takes one object with the inputs and parameters, and gives the outputs,
or None for a gap.
"""

import ctypes
import functools
import itertools

import numpy as np

LIBM = ctypes.CDLL("libm.so.6")
TYPES = {"float": np.float32, "double": np.float64, "complex64": np.complex64, "complex128": np.complex128}


def stir(array):
    product = array.astype(np.uint32) * np.uint32(2654435761)
    return product ^ product >> 15


def hashes(shape, salt):
    y, x = np.indices(shape)
    return stir(y * 7919 + x * 31 + salt * 104729)


def padded(array, rows, columns, mode_h, mode_w):
    if array.size == 0:
        return np.zeros((array.shape[0] + 2 * rows, array.shape[1] + 2 * columns), array.dtype)
    # The pad may be wider than the array, which numpy.pad gets wrong in some versions.
    for axis, (width, mode) in enumerate([(rows, mode_h), (columns, mode_w)]):
        extent = array.shape[axis]
        at = np.arange(-width, extent + width)
        there_and_back = [*range(extent), *range(extent - 2, 0, -1)]
        source = {
            "periodic": at % extent,
            "mirror": np.take(there_and_back, at, mode="wrap"),
        }.get(mode, at.clip(0, extent - 1))
        array = array.take(source, axis)
        if mode in ("closed", "zero"):
            np.moveaxis(array, axis, 0)[at != source] = 0
    return array


def noise(p):
    """A SPLIT kernel is not called for an empty token, which then has no label."""
    out = hashes((p.H, p.W), p.salt + p.firing + 100 * p.iteration).astype(p.T)
    return {"out": out, "label": f"noise{p.salt}.{p.firing}" if out.size else ""}


def ragged(p):
    p.H = hashes((1, 1), p.salt + p.firing).item() % 8
    return noise(p) | {"label": f"noise{p.salt}.{p.firing}"}


def scramble(p):
    salt = p.salt + p.firing + 100 * p.iteration
    return {"out": p.in_[::-1, ::-1] + hashes(p.in_.shape, salt).astype(p.in_.dtype)}


def tally(p):
    return {"out": p.in_ + np.array(p.calls).astype(p.in_.dtype)}


def sift(p):
    key = p.in_[0, 0] if p.in_.size else p.firing
    return None if key % p.one_in == 0 else {"out": p.in_, "label": f"sifted{p.firing}"}


def crop(p):
    return {"out": p.in_[: int(p.in_[-1, -1]) % (len(p.in_) + 1) if p.in_.size else 0]}


def mix(p):
    return {"out": 3 * p.a + stir(p.b).astype(p.a.dtype)}


def stencil(p, mode_h, mode_w):
    height, width = p.in_.shape
    wide = padded(p.in_, p.rows, p.columns, mode_h, mode_w).astype(np.uint32)
    offsets = itertools.product(range(2 * p.rows + 1), range(2 * p.columns + 1))
    total = sum((2 * n + 1) * wide[y : y + height, x : x + width] for n, (y, x) in enumerate(offsets))
    return {"out": stir(total).astype(p.in_.dtype)}


def interior(p):
    inside = tuple(
        slice(rim, max(n - rim, 0)) for n, rim in zip(p.in_.shape, (p.rows, p.columns), strict=True)
    )
    out = p.in_.copy()
    out[inside] = stencil(p, "zero", "zero")["out"][inside]
    return {"out": out, "total": out[inside].sum(dtype=np.uint32)}


def digest(p):
    values = p.in_ + hashes(p.in_.shape, 0)
    return {
        "least": values.min(initial=2**32 - 1),
        "most": values.max(initial=0),
        "bins": np.array([values[values % 5 == n].sum(dtype=np.uint32) for n in range(5)]),
    }


def offset(p):
    y, x = np.indices(p.in_.shape)
    entries = p.table[(y + x) % len(p.table)] if len(p.table) else 0
    return {"out": (p.in_.astype(np.uint32) + p.amount + entries).astype(p.in_.dtype)}


def coarsen(p):
    y, x = np.indices(((len(p.in_) + 1) // 2, p.w))
    wide = padded(p.in_, 4, 4, "mirror", "mirror")[3:, 4:]
    return {"out": wide[2 * y, 3 * x] + 3 * wide[2 * y + 1, 3 * x + 2] + 5 * wide[2 * y + 3, 3 * x + 4]}


def refine(p):
    y, x = np.indices(p.in_.shape)
    reach = max(p.in_.shape) + 2  # The coarse grid may be far too small, and is then read far past its edge.
    wide = padded(p.coarse, reach, reach, "periodic", "periodic")[reach - 1 :, reach - 1 :]
    return {"out": p.in_ + 3 * wide[y // 2, x // 3 + 2] + 5 * wide[y // 2 + 2, x // 3]}


def to_real(p):
    out = np.empty(p.in_.shape, TYPES[p.R])
    parts = out.reshape(-1).view(out.real.dtype)
    seeds = p.in_.repeat(out.itemsize // parts.itemsize) + np.arange(parts.size, dtype=np.uint32)
    parts[:] = seeds * np.uint32(2654435761) / 1073741827.0 - 2
    return {"out": out}


def to_bits(p):
    columns = np.frombuffer(p.in_.tobytes(), np.uint8).reshape(-1, p.in_.itemsize).T
    folded = functools.reduce(lambda total, byte: total * 33 + byte, columns.astype(np.uint32))
    return {"out": folded.astype(p.T).reshape(p.in_.shape)}


def product(p):
    """NumPy's own complex product may be fused."""
    out = np.empty_like(p.a)
    out.real = p.a.real * p.b.real - p.a.imag * p.b.imag
    out.imag = p.a.real * p.b.imag + p.a.imag * p.b.real
    return {"out": out}


def exp(p):
    """NumPy's own exp is not the C library's."""
    function, real = (LIBM.expf, ctypes.c_float) if p.in_.dtype == np.float32 else (LIBM.exp, ctypes.c_double)
    function.restype, function.argtypes = real, [real]
    return {"out": np.array([function(x) for x in p.in_.flat], p.in_.dtype).reshape(p.in_.shape)}


# Each kernel's modes on H and on W. Every mode meets itself and another on each axis.
MODES = ["closed", "zero", "clamp", "mirror", "periodic"]
MODE_PAIRS = [(MODES[n], MODES[n - step]) for n in range(5) for step in (0, 1)]

OPERATORS = {
    function.__name__.title().replace("_", ""): function
    for function in (noise, ragged, scramble, tally, sift, crop, mix, interior, digest, offset)
    + (coarsen, refine, to_real, to_bits, product, exp)
} | {f"Stencil_{h}_{w}": functools.partial(stencil, mode_h=h, mode_w=w) for h, w in MODE_PAIRS}
