"""WriteVtk."""

import h5py
import numpy as np
import pytest
from file_runs import compiled
from full_disk import check_full_disk
from harness import edge, node
from vtk_files import read_image, read_series

GRIDS = np.random.default_rng(3).normal(size=(3, 70, 61, 3))


def prepare(folder, grids=GRIDS):
    with h5py.File(folder / "in.h5", "w") as file:
        file["grids"] = grids


built, vtk = compiled(
    {
        "read": node("ReadHdf5", {"path": "${here}/in.h5", "stream": True, "shape_rank": 3}),
        "write": node("WriteVtk", {"path": "${here}/${name}"}),
    },
    [edge("read.out", "write.in")],
    prepare,
    name="a&b.pvd",
)


def test_three_axes_are_z_y_and_x(vtk):
    prepare(vtk.folder, GRIDS[:1])
    vtk.run(name="one.vti", write__x_step=0.5, write__y_step=2, write__z_start=-1)
    image, fields = read_image(vtk.folder / "one.vti")
    assert (image.get("Origin"), image.get("Spacing")) == ("0 0 -1", "0.5 2 1")
    np.testing.assert_array_equal(fields["value"][..., 0], GRIDS[0])


def test_a_series_has_its_fields_along_the_last_axis(vtk):
    vtk.run(write__fields='<p> "1", flow[2]')
    series = read_series(vtk.folder / "a&b.pvd")
    assert list(series) == [0, 1, 2]
    for grid, path in zip(GRIDS, series.values(), strict=True):
        _, fields = read_image(path)
        np.testing.assert_array_equal(fields['<p> "1"'][0], grid[..., :1])
        np.testing.assert_array_equal(fields["flow"][0], np.dstack([grid[..., 1:], np.zeros(grid.shape[:2])]))


def test_a_shorter_series_replaces_all_of_the_earlier_one(vtk):
    vtk.run()
    (vtk.folder / "a&b_000003.vti").write_text("not of the series")
    prepare(vtk.folder, GRIDS[2:])
    vtk.run()
    assert vtk.files() == ["a&b.pvd", "a&b_000000.vti", "a&b_000003.vti", "in.h5"]


def test_a_failed_run_leaves_its_snapshots_beside_the_earlier_series(vtk):
    vtk.run()
    prepare(vtk.folder, -GRIDS)
    (vtk.folder / "a&b.partial_000002.vti").mkdir()
    vtk.refuses("a&b.partial_000002.vti")
    for name, grids in [("a&b.pvd", GRIDS), ("a&b.partial.pvd", -GRIDS[:2])]:
        found = [read_image(path)[1]["value"][..., 0] for path in read_series(vtk.folder / name).values()]
        np.testing.assert_array_equal(found, grids)


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"name": "one.vti"}, ["one.vti", "second token", ".pvd"]),
        ({"name": "one.vtk"}, ["one.vtk", "must end in .vti"]),
        ({"name": "a\x01.pvd"}, ["without control characters"]),
        ({"write__fields": "u, v"}, ["[70][61][3]", "last axis of 2"]),
        ({"write__fields": "u[x]"}, ['"u[x]"']),
        ({"write__x_step": 0}, ["must be positive"]),
    ],
)
def test_a_mistake_is_explained_and_leaves_no_file(vtk, settings, words):
    vtk.refuses(*words, **settings)
    assert vtk.files() == ["in.h5"]


def test_any_name_stays_text(vtk):
    name = "März $x [1]\t'\"<&>\n.pvd"
    vtk.run(name=name, write__fields="]]><!--\x01\uffff[3]")
    for path in read_series(vtk.folder / name).values():
        assert list(read_image(path)[1]) == ["]]><!--\\x01\\xef\\xbf\\xbf"]


def test_a_full_disk_keeps_the_earlier_series(vtk, tmp_path):
    rooms = (0, 150_000)  # The second holds one snapshot.
    check_full_disk(tmp_path, "flow.pvd", lambda path: vtk.attempt(write__path=path), rooms)
