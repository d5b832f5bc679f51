"""The Solvers family beside SciPy's filters."""

import numpy as np
from case_graph import Case
from scipy import ndimage

RANDOM = np.random.default_rng(2)


def inner(array):
    return (slice(1, -1),) * array.ndim


def with_rim(values, rim):
    result = np.array(np.broadcast_to(rim, values.shape), values.dtype)
    result[inner(values)] = values[inner(values)]
    return result


def laplacian(u, spacing):
    return with_rim(ndimage.laplace(u) / spacing**2, 0)


def relaxed(u, rhs, spacing, omega, groups):
    """Each group of points in turn moves towards the mean of its neighbours."""
    cross = ndimage.generate_binary_structure(u.ndim, 1).astype(float)
    cross[(1,) * u.ndim] = 0
    for group in groups:
        target = (ndimage.correlate(u, cross) - spacing**2 * rhs) / cross.sum()
        u = with_rim(np.where(group, (1 - omega) * u + omega * target, u), u)
    return u


def restricted(fine):
    smooth = fine
    for axis in range(fine.ndim):
        smooth = ndimage.correlate1d(smooth, [0.25, 0.5, 0.25], axis)
    return with_rim(smooth, fine)[(slice(None, None, 2),) * fine.ndim]


def grid_case(udop, dtype, shape, sweeps=1, keys=None, **params):
    u, rhs = RANDOM.normal(size=(2, *shape)).astype(dtype)
    inputs, spacing = {"in": u, "rhs": rhs}, params.get("spacing", 1)
    exact = u.astype(np.float64)
    if udop == "Laplacian":
        inputs, expected = {"in": u}, {"out": laplacian(exact, spacing)}
    elif udop == "Residual":
        residual = with_rim(rhs - laplacian(exact, spacing), 0)
        expected = {"out": residual, "largest": abs(residual).max()}
    elif udop.startswith("Restrict"):
        inputs, expected = {"in": u}, {"out": restricted(exact), "guess": 0 * restricted(u)}
    elif udop.startswith("Prolong"):
        coarse = RANDOM.normal(size=[n // 2 + 1 for n in shape]).astype(dtype)
        between = ndimage.map_coordinates(coarse, np.indices(shape) / 2, np.float64, order=1)
        inputs, expected = {"in": coarse, "fine": u}, {"out": exact + between}
    else:
        red = np.indices(shape).sum(axis=0) % 2 == 0
        rate = np.mean([np.cos(np.pi / max(n - 1, 2)) for n in shape])
        omega = params.get("omega", 1 if udop == "Jacobi" else 2 / (1 + np.sqrt(1 - rate**2)))
        for _ in range(sweeps):
            before, exact = (
                exact,
                relaxed(exact, rhs, spacing, omega, [True] if udop == "Jacobi" else [red, ~red]),
            )
        expected = {"out": exact, "change": abs(exact - before).max()}
        keys = {"loop": {"count": sweeps, "carry": {"out": "in"}}, **(keys or {})}
    expected["out"] = expected["out"].astype(dtype)
    return Case(udop, inputs, expected, params, 200 * np.finfo(dtype).eps, keys or {})


def tiled(*tile):
    return {"tiling": {"depth": 3, "tile": tile}}


CASES = {
    "laplacian_1d": grid_case("Laplacian", np.float32, (300,)),
    "laplacian_2d": grid_case("Laplacian", np.float32, (19, 45), spacing=0.1),
    "laplacian_3d": grid_case("Laplacian", np.float32, (7, 9, 21), spacing=2),
    "laplacian_all_rim": grid_case("Laplacian", np.float32, (6, 1)),
    "residual_1d": grid_case("Residual", np.float64, (3,)),
    "residual_2d": grid_case("Residual", np.float64, (12, 600), spacing=0.25),
    "residual_3d": grid_case("Residual", np.float64, (8, 5, 11)),
    "residual_all_rim": grid_case("Residual", np.float64, (2, 9)),
    "jacobi_1d": grid_case("Jacobi", np.float32, (50,), 2),
    "jacobi_2d": grid_case("Jacobi", np.float32, (33, 41), 7, tiled(4, 16), spacing=0.5, omega=0.8),
    "jacobi_3d": grid_case("Jacobi", np.float32, (9, 8, 35), 3),
    "sor_1d": grid_case("Sor", np.float64, (9000,), 2, omega=1.5),
    "sor_2d": grid_case("Sor", np.float64, (35, 1030), 2, spacing=0.5),
    "sor_3d": grid_case("Sor", np.float64, (14, 17, 273), 2),
    "sor_tiled": grid_case("Sor", np.float64, (40, 37), 7, tiled(5, 11), omega=1),
    "sor_one_inner_point": grid_case("Sor", np.float64, (3, 3)),
    "sor_small_3d": grid_case("Sor", np.float64, (6, 7, 13), 3),
    "restrict": grid_case("Restrict", np.float64, (21, 71)),
    "restrict_all_rim": grid_case("Restrict", np.float64, (3, 9)),
    "restrict_3d": grid_case("Restrict3d", np.float32, (9, 7, 41)),
    "prolong": grid_case("Prolong", np.float64, (21, 71)),
    "prolong_3d": grid_case("Prolong3d", np.float32, (9, 7, 41)),
}
