"""examples/cavity, on one host and on four."""

import numpy as np
import pytest
from harness import PROJECT, hosts_of
from PIL import Image
from vtk_files import read_image, read_series

GRAPH = PROJECT / "examples/cavity/graph.json"

# u by y on the vertical centre line at Re = 100, from Ghia, Ghia and Shin (1982).
GHIA = {
    0.0547: -0.03717, 0.1016: -0.06434, 0.1719: -0.10150, 0.2813: -0.15662, 0.4531: -0.21090,
    0.5000: -0.20581, 0.6172: -0.13641, 0.7344: 0.00332, 0.8516: 0.23151, 0.9531: 0.68717, 0.9766: 0.84123,
}  # fmt: skip


def run(app, hosts, output, *settings):
    """Gives each result's bytes by its name."""
    app.cluster(hosts, 1)
    words = [f"--set={word}" for word in (f"step.parallel={hosts}", f"output={output}", *settings)]
    app.last_plan = app.compile(*words, graph=GRAPH)
    done = app.launch()
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return {path.name: path.read_bytes() for path in output.iterdir()}


def test_the_centre_line_is_ghias(app, tmp_path):
    output = tmp_path / "results"
    run(app, 1, output)
    y, u = np.loadtxt(output / "centre_line.csv", delimiter=",", skiprows=1, unpack=True)
    np.testing.assert_allclose(np.interp(list(GHIA), y, u), list(GHIA.values()), atol=0.01, rtol=0)

    series = read_series(output / "cavity.pvd")
    np.testing.assert_allclose(list(series), np.arange(1, 16))
    _, fields = read_image(series[max(series)])
    np.testing.assert_array_equal(fields["velocity"][0, :, 64, 0], u)
    assert fields["stream_function"].min() == pytest.approx(-0.1034, abs=0.001)
    assert [Image.open(output / name).size for name in ("streamlines.png", "centre_line.png")] == [
        (720, 600)
    ] * 2


def test_four_hosts_give_the_same_files_for_another_lid(app, tmp_path):
    app.write("lid.csv", "x,u\n0,0\n0.25,-1\n1,0\n")
    settings = "input=lid.csv", "duration=0.01", "snapshots=2"
    four = run(app, 4, tmp_path / "four", *settings)
    assert all(len(hosts_of(app.last_plan, f"step.{name}")) == 4 for name in ("move", "solve.red"))
    assert four == run(app, 1, tmp_path / "one", *settings)

    _, fields = read_image(tmp_path / "four/cavity_000001.vti")
    wanted = np.interp(np.linspace(0, 1, 129), [0, 0.25, 1], [0, -1, 0])
    np.testing.assert_allclose(fields["velocity"][0, -1, :, 0], wanted, atol=1e-15)

    app.write("lid.csv", "x,u\n0,1\n0.5,1\n")
    done = app.launch()
    assert done.returncode == 1 and "rising from 0 to 1" in done.stderr


def test_the_kernels_are_clean_under_verify(app):
    done = app.udopc("verify", GRAPH, "--set=n=17", "--tokens=2")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
