"""ReadCsv, WriteCsv and Print, against Python's csv module and NumPy."""

import csv
import os

import numpy as np
import pytest
from file_runs import compiled
from full_disk import check_full_disk
from harness import edge, node

TABLE = np.array([[0.5, -2, 1e-7], [100000, 3.25, 6.02e23]])
WAVES = np.array([1.5 - 2j, 1 / 3 + 1e10j], np.complex64)


def prepare(folder):
    np.savetxt(folder / "in.csv", TABLE, delimiter=",")
    (folder / "whole.csv").write_text("7\n")
    np.save(folder / "waves.npy", WAVES)
    np.save(folder / "scalars.npy", np.array([0.1, 2.5], np.float32))


built, text = compiled(
    {
        "read": node("ReadCsv", {"path": "${here}/${name}"}),
        "join": node("Collect"),
        "save": node("WriteNpy", {"path": "${here}/out.npy"}),
        "write": node("WriteCsv", {"path": "${here}/new/out.csv"}),
        "print": node("Print"),
        "whole": node("ReadCsv", {"path": "${here}/whole.csv", "T": "int64"}),
        "save_whole": node("WriteNpy", {"path": "${here}/whole.npy"}),
        "scalars": node("ReadNpy", {"path": "${here}/scalars.npy", "stream": True}),
        "log": node("WriteCsv", {"path": "${here}/log.csv"}),
        "waves": node("ReadNpy", {"path": "${here}/waves.npy"}),
        "print_waves": node("Print", {"name": "z", "show_label": True}),
    },
    [
        edge("read.out", "join.in"),
        edge("join.out", "save.in"),
        edge("read.out", "write.in"),
        edge("read.out", "print.in"),
        edge("whole.out", "save_whole.in"),
        edge("scalars.out", "log.in"),
        edge("waves.out", "print_waves.in"),
    ],
    prepare,
    name="in.csv",
)


def read(text, contents, **settings):
    (text.folder / "in.csv").write_bytes(contents.encode())
    text.run(**{f"read__{name}": value for name, value in settings.items()})
    return np.load(text.folder / "out.npy")


def written(text):
    with (text.folder / "new/out.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, strict=True))


@pytest.mark.parametrize("rows", [0, 7])
def test_numbers_keep_their_bits_both_ways(text, rows):
    table = np.random.default_rng(1).integers(0, 2**64, (500, 4), np.uint64).view(float)
    table[0] = np.inf, -np.inf, np.nan, 5e-324
    np.savetxt(text.folder / "in.csv", table, delimiter=",")
    text.run(read__rows=rows)
    np.testing.assert_array_equal(np.load(text.folder / "out.npy"), table)
    np.testing.assert_array_equal(np.array(written(text), float), table)


@pytest.mark.parametrize(
    "contents, settings",
    [
        ("\ufeffx,y\r\n1.5,-2\r\n3,4e3", {}),
        ("x\ty\r1.5\t-2\r\r3\t4000\r\t\r", {}),
        ("#made by hand\n  1.5D0   −2\n# more\n +3\t4.0E+03 \n", {}),
        ('"a;\n""b""" , c,\n"1.5", -2,\n\n3,4000,\n,,\n', {}),
        ("A title;;\n;;\n1,5;-2\n3;4000\n", {}),
        ("sep=;\nx (m, up);y\n1,5;-2\n3;4000\n", {"decimal": ","}),
        ('Run 4\n\nnote,v,u\n"a, b",-2,1.5\n5" pipe,4000,3\n', {"skip": 1, "columns": "u, v"}),
        ("a:1.5:-2\nb:3:4000\n", {"delimiter": ":", "header": "no", "columns": "1,2"}),
        ("x;y\n1,500;-2\n3,0;4000\n\n\n", {}),
        ('x,y\n"1,5",-2\n3,4000\n', {}),
        ("Run 4, März;;\nExported today;;\n;;\nx;y;\n1,5;-2;\n3;4000;\n", {"columns": "x, y"}),
        ("A title\nx up\ty down\n1.5\t-2\n3\t4000\n", {}),
        ("400,410\n1.5,-2\n3,4000\n", {"header": "yes"}),
    ],
)
def test_a_table_is_read_in_any_dialect(text, contents, settings):
    assert read(text, contents, **settings).tolist() == [[1.5, -2], [3, 4000]]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_read(text, encoding):
    (text.folder / "in.csv").write_bytes("\ufeffx\tθ 🌡\r\n1\t−2\r\n".encode(encoding))
    text.run(read__columns="θ 🌡, x")
    assert np.load(text.folder / "out.npy").tolist() == [[-2, 1]]


def test_a_missing_cell_is_nan(text):
    table = read(text, "x,y\n1,\n#N/A,2\nNA,nan\n")
    np.testing.assert_array_equal(table, [[1, np.nan], [np.nan, 2], [np.nan, np.nan]])


@pytest.mark.parametrize(
    "contents, expected",
    [
        ("#N/A,1\n#N/A,2\n3,4\n", [[np.nan, 1], [np.nan, 2], [3, 4]]),
        ('x\r\n""\r\n1\r\n""\r\n""\r\n3\r\n', [[np.nan], [1], [np.nan], [np.nan], [3]]),
        ("x,y\n1,2\n,\n# a, b\n3,4\n,\n", [[1, 2], [np.nan, np.nan], [3, 4]]),
    ],
)
def test_missing_cells_shift_no_row(text, contents, expected):
    np.testing.assert_array_equal(read(text, contents), expected)


@pytest.mark.parametrize(
    "contents, settings, words",
    [
        ("x,y\n1,2\n3\n", {}, ["line 3 has 1 cells"]),
        ("x,y\n1,2\n3,four\n", {}, ['line 3 has "four" in column y']),
        ("x;y\n1,5;2\n", {"read__decimal": "."}, ['"1,5"', "set `decimal`"]),
        ("x;y\n1,250;2\n", {}, ['line 2 has "1,250"', "may group thousands"]),
        ("x;y\n1,250;2.5\n", {}, ['line 2 has "1,250"', "may group thousands"]),
        ("x;y\n1,5;1.250\n", {}, ['"1.250"', "the decimal mark ','"]),
        ("x;y\n1.500;2\n", {"read__decimal": ","}, ['"1.500"']),
        ("x\n1,5\n", {}, ["line 2", "`decimal`", "`skip`"]),
        ("x,y\ns,m\n1,2\n", {}, ['line 2 has "s"', "`skip`"]),
        ("Run 4\nx\n1.5\n", {}, ["if line 1 is not the header"]),
        ("1,2o\n3,4\n", {}, ["line 1 may be a header"]),
        ('x,y\n1,"2\n3,4\n', {}, ["line 2 opens a quote"]),
        ("x,y\n1,2\n", {"read__columns": "z"}, ['no column "z", only x, y']),
        ("x\0,\0y\0", {}, ["UTF-16"]),
        ("\n", {}, ["no table"]),
    ],
)
def test_a_bad_table_is_named_and_the_earlier_result_stays(text, contents, settings, words):
    (text.folder / "in.csv").write_text(contents)
    (text.folder / "new").mkdir()
    (text.folder / "new/out.csv").write_text("earlier\n")
    text.refuses("in.csv", *words, read__rows=1, **settings)
    assert written(text) == [["earlier"]]
    assert os.listdir(text.folder / "new") == ["out.csv"]


def test_integers_are_exact_or_refused(text):
    (text.folder / "whole.csv").write_text(f"{2**63 - 1},12.0,-1e3\n")
    text.run()
    assert np.load(text.folder / "whole.npy").tolist() == [[2**63 - 1, 12, -1000]]
    for cell in ("1.5", "1e19", ""):
        (text.folder / "whole.csv").write_text(f"1,1\n1,{cell}\n")
        text.refuses("whole.csv", "line 2", "set T to double")


@pytest.mark.parametrize(
    "name, cell",
    [
        ('a,"b"\n.csv', 'a,"b"\n.csv'),
        ("=1+1", "'=1+1"),
        (" @x", "' @x"),
        ("é-1.csv", "é-1.csv"),
    ],
)
def test_a_label_is_one_cell_and_no_formula(text, name, cell):
    (text.folder / "in.csv").rename(text.folder / name)
    text.run(read__path=text.folder / name, write__label_column="file", write__columns="x, y, z")
    assert written(text) == [
        ["file", "x", "y", "z"],
        [cell, "0.5", "-2", "1e-07"],
        [cell, "100000", "3.25", "6.02e+23"],
    ]


def test_the_header_is_written_without_rows(text):
    (text.folder / "in.csv").write_text("x,y\n")
    text.run(write__columns="a,b", write__label_column="file")
    assert written(text) == [["file", "a", "b"]]


def test_the_writers_options(text):
    text.run(read__rows=1, write__append=False, write__digits=2)
    assert written(text) == [["1e+05", "3.2", "6e+23"]]
    assert (text.folder / "log.csv").read_text() == "0.1\n2.5\n"
    text.refuses("out.csv", "3 columns, but `columns` names 2", write__columns="a,b")


def test_print_shows_arrays_whole_or_by_their_corners(text):
    printed = text.run(print__name="t").stdout
    assert "t =\n[[0.5, -2, 1e-07],\n [100000, 3.25, 6.02e+23]]\n" in printed
    assert "waves.npy: z = [1.5-2j, 0.333333+1e+10j]\n" in printed
    np.savetxt(text.folder / "in.csv", np.arange(2000).reshape(2, 1000))
    assert (
        "[[0, 1, 2, ..., 997, 998, 999],\n [1000, 1001, 1002, ..., 1997, 1998, 1999]]\n" in text.run().stdout
    )


def test_a_table_must_have_the_extents_that_the_node_fixes(app):
    app.write("in.csv", "1,2\n")
    app.graph(
        {"read": node("ReadCsv", {"path": "in.csv", "C": 2}), "save": app.writer("out")},
        [edge("read.out", "save.in")],
    )
    app.run()
    app.write("in.csv", "1,2,3\n")
    done = app.launch()
    assert done.returncode == 1 and "in.csv gives C = 3" in done.stderr
    assert app.take("out").tolist() == [[1, 2]]


def test_the_reader_is_clean_under_verify(built):
    done = built.udopc("verify", "graph.json")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr


def test_a_full_disk_keeps_the_earlier_table(text, tmp_path):
    check_full_disk(tmp_path, "out.csv", lambda path: text.attempt(write__path=path))


def test_a_label_cannot_steer_the_terminal(text):
    name = "é\x1b[2J\n.csv"
    (text.folder / name).write_text("1\n")
    assert "é\\x1b[2J\\x0a.csv:\n[[1]]" in text.run(name=name, print__show_label=True).stdout
