"""ReadHdf5 and WriteHdf5, against h5py."""

import h5py
import numpy as np
import pytest
from file_runs import compiled
from full_disk import check_full_disk
from harness import edge, node

RANDOM = np.random.default_rng(2)
CUBE = RANDOM.normal(size=(5, 3, 4))
WAVE = (RANDOM.normal(size=9) + 1j * RANDOM.normal(size=9)).astype(np.complex64)


def store(folder, name, data, **options):
    with h5py.File(folder / "in.h5", "a") as file:
        file.pop(name, None)
        file.create_dataset(name, data=data, **options)


def prepare(folder):
    for name, data in {"run/cube": CUBE, "wave": WAVE, "count": np.int16(-7)}.items():
        store(folder, name, data)


def reader(dataset, **params):
    return node("ReadHdf5", {"path": "${here}/in.h5", "dataset": dataset, "stream": True, **params})


def writer(dataset):
    return node("WriteHdf5", {"path": "${here}/out.h5", "dataset": dataset, "stream": True})


built, hdf5 = compiled(
    {
        "read": reader("run/cube"),
        "write": writer("a/b/cube"),
        "read_wave": reader("wave", T="complex64", shape_rank=0),
        "write_wave": writer("wave"),
        "read_count": reader("count", T="int32", shape_rank=0, stream=False),
        "save_count": node("WriteNpy", {"path": "${here}/count.npy"}),
    },
    [
        edge("read.out", "write.in"),
        edge("read_wave.out", "write_wave.in"),
        edge("read_count.out", "save_count.in"),
    ],
    prepare,
)


def load(hdf5, name):
    with h5py.File(hdf5.folder / "out.h5") as file:
        return file[name][()]


def test_two_nodes_write_one_file(hdf5):
    hdf5.run()
    np.testing.assert_array_equal(load(hdf5, "a/b/cube"), CUBE)
    assert load(hdf5, "wave").dtype == np.complex64 and (load(hdf5, "wave") == WAVE).all()
    assert np.load(hdf5.folder / "count.npy") == -7
    assert hdf5.files() == ["count.npy", "in.h5", "out.h5"]


@pytest.mark.parametrize("compression", [0, 4])
@pytest.mark.parametrize("shape", [(3000, 2, 3), (2, 700, 301), (3, 0, 2), (1, 1, 1)])
def test_a_stream_of_any_shape_is_converted_and_written(hdf5, shape, compression):
    data = RANDOM.integers(0, 60000, shape).astype(">u2")
    store(hdf5.folder, "run/cube", data, **({"compression": "gzip"} if data.size else {}))
    hdf5.run(write__compression=compression)
    with h5py.File(hdf5.folder / "out.h5") as file:
        cube = file["a/b/cube"]
        assert (cube.shape, cube.dtype, cube.compression_opts or 0) == (shape, float, compression)
        np.testing.assert_array_equal(cube, data)


def test_one_token_replaces_its_dataset_and_nothing_else(hdf5):
    store(hdf5.folder, "run/cube", CUBE[0])
    with h5py.File(hdf5.folder / "out.h5", "w") as file:
        file.attrs["note"] = "keep"
        file["a/b/cube"], file["a/other"] = [1], [2]
    hdf5.run(read__stream=False, write__stream=False, write__compression=1)
    with h5py.File(hdf5.folder / "out.h5") as file:
        assert file.attrs["note"] == "keep" and file["a/other"][0] == 2
        np.testing.assert_array_equal(file["a/b/cube"], CUBE[0])


def test_complex_parts_may_have_other_names(hdf5):
    store(hdf5.folder, "wave", WAVE.astype(complex).view([("real", float), ("imag", float)]))
    hdf5.run()
    np.testing.assert_array_equal(load(hdf5, "wave"), WAVE)


@pytest.mark.parametrize(
    "name, data, words",
    [
        ("run/cube", np.zeros((2, 3)), ["[2][3]", "set it to 1"]),
        ("run/cube", np.zeros((2, 2, 2), complex), ["is complex"]),
        ("run/cube", np.full((1, 1, 1), b"text"), ["plain numbers"]),
        ("count", 2**40, ["cannot hold"]),
        ("count", 1.5, ["cannot hold"]),
    ],
)
def test_a_dataset_that_does_not_fit_is_refused(hdf5, name, data, words):
    store(hdf5.folder, name, data)
    hdf5.refuses("in.h5", name, *words)


def test_a_wrong_name_or_file_is_explained(hdf5):
    hdf5.refuses('no dataset "cube"', "count, run/cube, wave", read__dataset="cube")
    whole = (hdf5.folder / "in.h5").read_bytes()
    for contents, word in [(whole[:-100], "truncated"), (b"x,y\n", "no HDF5 file")]:
        (hdf5.folder / "in.h5").write_bytes(contents)
        hdf5.refuses("in.h5", word)


def test_a_failed_run_keeps_the_earlier_dataset(hdf5):
    hdf5.run()
    store(hdf5.folder, "run/cube", -CUBE)
    hdf5.refuses("out.h5", "second token", write__stream=False)
    hdf5.refuses("out.h5", '"a/b" is no dataset', write__dataset="a/b")
    np.testing.assert_array_equal(load(hdf5, "a/b/cube"), CUBE)
    assert hdf5.files() == ["count.npy", "in.h5", "out.h5"]


def test_a_dataset_must_have_the_shape_that_the_node_fixes(app):
    prepare(app.folder)
    nodes = {"read": reader("run/cube", shape=[3, 4]), "save": app.writer("out", stream=True)}
    app.graph(nodes, [edge("read.out", "save.in")], params={"here": "."})
    app.run()
    np.testing.assert_array_equal(app.take("out"), CUBE)
    store(app.folder, "run/cube", np.zeros((1, 3, 5)))
    done = app.launch()
    assert done.returncode == 1 and "in.h5 gives shape1 = 5" in done.stderr


def test_the_reader_is_clean_under_verify(built):
    done = built.udopc("verify", "graph.json")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr


def test_a_full_disk_keeps_the_earlier_file(hdf5, tmp_path):
    store(hdf5.folder, "run/cube", np.ones((4, 50, 50)))
    rooms = (0, 4096, 130_000)  # The last holds the draft, but not the merged copy.
    check_full_disk(tmp_path, "out.h5", lambda path: hdf5.attempt(write__path=path), rooms)


def test_an_absurd_size_is_refused(hdf5):
    store(hdf5.folder, "run/cube", None, shape=(1, 2**32, 2**32), dtype=float, chunks=(1, 4, 4))
    hdf5.refuses("'read'", "[4294967296][4294967296]", "too large")
