"""What the Himeno and Window kernels compute, in NumPy."""

import numpy as np
import pytest
from harness import KERNELS, PROJECT, edge, node, shifted

# Each boundary mode, and its name in numpy.pad.
PADS = [("zero", "constant"), ("clamp", "edge"), ("mirror", "reflect"), ("periodic", "wrap")]


def himeno_sweep(p, a, b, c, bnd, wrk):
    def at(*offsets):
        return shifted(p, *offsets)

    def inner(array):
        return shifted(array, 0, 0, 0)

    s = (
        inner(a[0]) * at(1, 0, 0)
        + inner(a[1]) * at(0, 1, 0)
        + inner(a[2]) * at(0, 0, 1)
        + inner(b[0]) * (at(1, 1, 0) - at(1, -1, 0) - at(-1, 1, 0) + at(-1, -1, 0))
        + inner(b[1]) * (at(0, 1, 1) - at(0, -1, 1) - at(0, 1, -1) + at(0, -1, -1))
        + inner(b[2]) * (at(1, 0, 1) - at(-1, 0, 1) - at(1, 0, -1) + at(-1, 0, -1))
        + inner(c[0]) * at(-1, 0, 0)
        + inner(c[1]) * at(0, -1, 0)
        + inner(c[2]) * at(0, 0, -1)
        + inner(wrk)
    )
    step = (s * inner(a[3]) - inner(p)) * inner(bnd)
    following = p.copy()
    inner(following)[...] += 0.8 * step
    return following, (step**2).sum()


def check_random_himeno(app, shape=(37, 41, 70), sweeps=7, **keys):
    """The standard problem has b = 0 and a = c = 1, which hides lost diagonals and swapped arrays."""
    rng = np.random.default_rng(1)
    fields = {
        name: rng.random(lead + shape, np.float32)
        for name, lead in {"p": (), "a": (4,), "b": (3,), "c": (3,), "bnd": (), "wrk": ()}.items()
    }
    fields["a"][3] /= 4
    app.includes = [str(PROJECT / "himeno")]
    app.graph(
        {
            **{name: app.reader(name, array) for name, array in fields.items()},
            "jacobi": node("HimenoJacobi", loop={"count": sweeps, "carry": {"next": "p"}}, **keys),
            "result": app.writer("result"),
            "gosa": app.writer("gosa"),
        },
        [
            *(edge(f"{name}.out", f"jacobi.{name}") for name in fields),
            edge("jacobi.next", "result.in"),
            edge("jacobi.gosa", "gosa.in"),
        ],
    )
    app.run()
    exact = {name: array.astype(np.float64) for name, array in fields.items()}
    for _ in range(sweeps):
        exact["p"], gosa = himeno_sweep(**exact)
    result = app.take("result")
    np.testing.assert_allclose(result, exact["p"], atol=2e-5)
    assert app.take("gosa").item() == pytest.approx(gosa, rel=1e-4)
    return result


def check_himeno_probes(app, shape, **keys):
    """Probes inside the loop see the field that leaves it, and the residual of each of its sweeps."""
    result = check_random_himeno(app, shape, **keys)
    probed, _ = app.probe("jacobi.next", "jacobi.gosa", "a.out")
    np.testing.assert_array_equal(probed["jacobi.next"], result)
    np.testing.assert_array_equal(app.take("result"), result)
    np.testing.assert_array_equal(probed["a.out"], np.load(app.folder / "a.npy"))
    assert probed["jacobi.gosa"][-1] == app.take("gosa")

    exact = {name: app.take(name).astype(np.float64) for name in ("p", "a", "b", "c", "bnd", "wrk")}
    assert probed["jacobi.gosa"].shape == (7,)
    for seen in probed["jacobi.gosa"]:
        exact["p"], gosa = himeno_sweep(**exact)
        assert seen == pytest.approx(gosa, rel=1e-4)


def use_window(app, halo, rim=""):
    app.write("window.c", (KERNELS / "window.c.in").read_text().replace("HALO", halo).replace("RIM", rim))
    app.includes.append("window.c")


def window_sweeps(images, pad, count):
    _, height, width = images.shape
    for _ in range(count):
        padded = np.pad(images, [(0, 0), (2, 2), (2, 2)], pad)
        images = sum(np.uint32(n + 1) * padded[:, n // 5 :, n % 5 :][:, :height, :width] for n in range(25))
    return images
