"""The plots, by reading values back from their pixels."""

import h5py
import numpy as np
import pytest
from file_runs import compiled
from full_disk import check_full_disk
from harness import PROJECT, edge, node
from PIL import Image

INK, BLUE, ORANGE, NO_VALUE = (0x22, 0x22, 0x22), (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00), (0xC8, 0xC8, 0xC8)
SIZE = {"width": 600, "height": 400}


def store(folder, name, data):
    with h5py.File(folder / f"{name}.h5", "w") as file:
        file["data"] = np.asarray(data, float)


def prepare(folder):
    store(folder, "lines", np.ones((1, 2, 1)))
    store(folder, "map", np.ones((1, 2, 2)))
    store(folder, "fall", np.ones((2, 2)))


def reader(name, rank):
    return node("ReadHdf5", {"path": f"${{here}}/{name}.h5", "stream": True, "shape_rank": rank})


built, plots = compiled(
    {
        "read_lines": reader("lines", 2),
        "read_map": reader("map", 2),
        "read_fall": reader("fall", 1),
        "lines": node("PlotLines", {"path": "${here}/lines.png", **SIZE}),
        "map": node("PlotHeatMap", {"path": "${here}/map.png", "palette": "grey", **SIZE}),
        "fall": node("PlotWaterfall", {"path": "${here}/fall.png", "palette": "grey", **SIZE}),
    },
    [edge(f"read_{name}.out", f"{name}.in") for name in ("lines", "map", "fall")],
    prepare,
)


class Picture:
    """A plot of the data. `inside` is what its frame holds, with row 0 at the bottom."""

    def __init__(self, plots, name, data, **settings):
        store(plots.folder, name, data)
        plots.run(**{f"{name}__{key}": value for key, value in settings.items()})
        self.pixels = np.asarray(Image.open(plots.folder / f"{name}.png"))
        assert self.pixels.shape == (SIZE["height"], SIZE["width"], 3)
        ink = (self.pixels == INK).all(axis=2)
        self.top, self.bottom = np.flatnonzero(ink.sum(axis=1) > 200)[[0, -1]]
        self.left, self.right = np.flatnonzero(ink[self.top : self.bottom].all(axis=0))[:2]
        self.inside = self.pixels[self.bottom - 1 : self.top : -1, self.left + 1 : self.right]
        self.x_ticks = np.flatnonzero(ink[self.bottom + 2]) - self.left
        self.x_ticks = self.x_ticks[self.x_ticks <= self.right - self.left] / (self.right - self.left)

    def greys(self, rows, columns):
        """From 0 to 1, at the middles of that many cells."""
        y, x = (
            ((np.arange(n) + 0.5) / n * size).astype(int)
            for n, size in zip((rows, columns), self.inside.shape[:2], strict=True)
        )
        return self.inside[np.ix_(y, x)][..., 0] / 255

    def points(self, colour):
        """The x and the y of that colour's pixels, as parts of the frame."""
        y, x = np.nonzero(abs(self.inside - np.array(colour)).max(axis=2) < 70)
        return (x + 0.5) / self.inside.shape[1], (y + 0.5) / self.inside.shape[0]


def test_a_heat_map_shows_its_last_token(plots):
    grids = np.random.default_rng(4).uniform(-3, 5, (2, 5, 7))
    scaled = (grids[1] - grids[1].min()) / np.ptp(grids[1])
    np.testing.assert_allclose(Picture(plots, "map", grids).greys(5, 7), scaled, atol=0.003)
    picture = Picture(plots, "map", grids, y_down=True, minimum=0, maximum=2)
    np.testing.assert_allclose(picture.greys(5, 7), np.clip(grids[1, ::-1] / 2, 0, 1), atol=0.003)


def test_a_large_heat_map_is_averaged_and_nan_stands_out(plots):
    grid = np.indices((1700, 2500)).sum(axis=0) % 2 * 1.0
    grid[850:] = np.nan
    inside = Picture(plots, "map", [grid]).inside
    assert abs(inside[: len(inside) // 2 - 1] - 127.5).max() < 15
    assert (inside[len(inside) // 2 + 1 :] == NO_VALUE).all()


def test_the_contour_of_a_cone_is_a_circle(plots):
    cone = [np.hypot(*np.mgrid[-20:21, -20:21])]
    plain, lined = (Picture(plots, "map", cone, to_scale=True, maximum=30, contours=n).inside for n in (0, 1))
    assert plain.shape[0] == plain.shape[1]
    y, x = (np.array(np.nonzero((plain != lined).any(axis=2))) + 0.5) / len(plain) * 41 - 20.5
    assert abs(np.hypot(x, y) - 15).max() < 0.25
    assert np.histogram(np.arctan2(y, x), 36)[0].all()


def test_a_waterfall_has_a_column_for_each_token(plots):
    tokens = np.array([[-np.inf, -100, -30], [-20, -10, 0]])
    picture = Picture(plots, "fall", tokens, span=40, x_start=15, x_step=10)
    np.testing.assert_allclose(picture.greys(3, 2), [[0, 0.5], [0, 0.75], [0.25, 1]], atol=0.003)
    np.testing.assert_allclose(picture.x_ticks, np.linspace(0, 1, 11), atol=0.003)  # At 10, 12, … 30.


@pytest.mark.parametrize("shape", [(20011, 3), (3, 20011)])
def test_a_waterfall_keeps_one_peak_among_many_values(plots, shape):
    tokens = np.zeros(shape)
    peak = np.array(shape) * 2 // 3
    tokens[tuple(peak)] = 1
    x, y = Picture(plots, "fall", tokens).points((255, 255, 255))
    np.testing.assert_allclose([x.mean(), y.mean()], (peak + 0.5) / shape, atol=0.005)


def test_lines_follow_their_columns_across_tokens(plots):
    x = np.linspace(0, 1, 60)
    table = np.stack([x**2, 1 - x / 2], axis=1)
    picture = Picture(plots, "lines", table.reshape(3, 20, 2), minimum=-1, maximum=2, legend="a, b")
    for colour, function in [(BLUE, np.square), (ORANGE, lambda x: 1 - x / 2)]:
        x, y = picture.points(colour)
        assert np.ptp(x) > 0.9
        np.testing.assert_allclose(3 * y - 1, function(1.03 * x - 0.015), atol=0.02)


def test_logarithmic_axes_straighten_a_power(plots):
    x = np.logspace(-2, 3, 30)
    tables = [np.stack([x, x**-3], axis=1), np.stack([x, x**2], axis=1)]
    picture = Picture(plots, "lines", tables, x_column=True, append=False, log_x=True, log_y=True)
    assert np.corrcoef(*picture.points(BLUE))[0, 1] > 0.9999
    assert len(picture.x_ticks) == 6


def test_a_long_line_keeps_its_peak_and_its_gap(plots):
    line = np.zeros(300_000)
    line[75_001], line[150_000:225_000] = 1, np.nan
    x, y = Picture(plots, "lines", line.reshape(3, -1, 1)).points(BLUE)
    assert y.max() > 0.95 and abs(x[y > 0.5] - 0.257).max() < 0.005
    assert x.max() > 0.98 and not ((x > 0.51) & (x < 0.73)).any()


@pytest.mark.parametrize(
    "values", [[], [7], [np.nan], [0, 0], [-1.7e308, 1.7e308], [5e-324, 0], [1, 1 + 2e-16]]
)
def test_odd_data_still_gives_a_plot(plots, values):
    store(plots.folder, "map", np.reshape(values, (1, 1, -1)))
    store(plots.folder, "fall", np.reshape(values, (len(values), 1)))
    x, _ = Picture(plots, "lines", np.reshape(values, (len(values), 1, 1))).points(BLUE)
    assert (len(x) > 0) == np.isfinite(values).any()
    assert {"map.png", "fall.png"} < set(plots.files())


@pytest.mark.parametrize(
    "settings, word",
    [
        ({"map__palette": "jet"}, "viridis"),
        ({"map__minimum": 1}, "below maximum"),
        ({"lines__legend": "a, b"}, "`legend` names 2"),
        ({"lines__width": 10}, "240 to 8000"),
        ({"fall__x_step": 0}, "step"),
    ],
)
def test_a_bad_setting_is_explained(plots, settings, word):
    plots.refuses(word, **settings)


def test_ticks_are_round_numbers(app):
    axes = {
        "-0.25, 0.3": "−0.2 0 0.2",
        "24000, 0": "0 5000 10000 15000 20000",
        "0, 3e-9": "0 1×10⁻⁹ 2×10⁻⁹ 3×10⁻⁹",
        "1000.01, 1000.04": "1000.01 1000.02 1000.03 1000.04",
        "-12.5, 0.5, true": "10⁻¹⁰ 10⁻⁵ 10⁰",
        "0, 1.4, true": "10⁰ 2×10⁰ 5×10⁰ 10¹ 2×10¹",
        "2, 2.5, true": "100 150 200 250 300",
    }
    app.write(
        "ticks.cpp",
        f"""#include "{PROJECT}/components/files/plot/axis.hpp"
/// UDOP Ticks
/// KERNEL ticks
/// > Ticks
/// @cpu
/// FLAGS -O0
/// LINK libpng
void ticks() {{
    for (const auto& axis : {{ {", ".join(f"components::Axis({axis})" for axis in axes)} }}) {{
        for (const auto& tick : axis.ticks(5)) std::printf("%s ", tick.text.c_str());
        std::puts("");
    }}
}}""",
    )
    app.graph({"ticks": node("Ticks")}, [], include=["ticks.cpp"])
    assert [line.strip() for line in app.run().splitlines()] == list(axes.values())


@pytest.mark.parametrize("name", ["lines", "map", "fall"])
def test_a_full_disk_keeps_the_earlier_plot(plots, tmp_path, name):
    check_full_disk(tmp_path, "plot.png", lambda path: plots.attempt(**{f"{name}__path": path}))
