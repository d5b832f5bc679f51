"""Graphs, clusters, kernels and arrays as editors and other programs save them, through to a run."""

import json

import numpy as np
from harness import edge, execute, node

BLOCK = """/// UDOP {name}
/// Température, in °C.
/// - int[1] out
/// EFFECTS

/// KERNEL {name}
/// > {name}
/// @{target}
"""
C = BLOCK + "void {name}(int *out) {{\n\t*out = {number};\n}}\n"
CPP = BLOCK + 'void {name}(int *out) {{\n\t*out = {number} + sizeof(u8"é") - 3;\n}}\n'
OPENCL = BLOCK + "__kernel void {name}(__global int *out) {{\n\t*out = {number};\n}}\n"
FORTRAN = (
    BLOCK.replace("///", "!///") + "\tsubroutine {name}(out)\n\tinteger out(1)\n\tout = {number}\n\tend\n"
)


def windows(text, encoding="utf-8"):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)


SAVERS = {
    "windows": windows,
    "utf16le": lambda text: windows(text, "utf-16-le"),
    "utf16be_unmarked": lambda text: text.encode("utf-16-be"),
    "latin1": lambda text: text.encode("latin-1"),
    "returns": lambda text: text.replace("\n", "\r").encode(),
    "pasted": lambda text: text.replace(" ", "\u00a0").encode(),
}
SOURCES = [
    *((".c", C, saver) for saver in SAVERS),
    *((".f90", FORTRAN, saver) for saver in SAVERS),
    (".f", FORTRAN, "utf16le"),
    (".F90", FORTRAN, "utf16le"),
    (".cpp", CPP, "utf16le"),
    (".cl", OPENCL, "utf16le"),
]


def test_sources_give_the_clean_result_however_they_are_saved(app):
    (folder := app.folder / "données (2)").mkdir()
    app.includes, app.env = [folder.name], {"UDOP_OPENCL": "cpu"}
    nodes, edges = {}, []
    for number, (ending, text, saver) in enumerate(SOURCES):
        name, target = f"k{number}_{saver}", "opencl" if ending == ".cl" else "cpu"
        (folder / (name + ending)).write_bytes(
            SAVERS[saver](text.format(name=name, number=number, target=target))
        )
        nodes |= {name: node(name), f"w{number}": app.writer(f"w{number}")}
        edges.append(edge(f"{name}.out", f"w{number}.in"))
    app.graph(nodes, edges)
    app.compile()
    done = app.launch(env=app.env)
    assert done.returncode == 0, done.stderr
    assert [app.take(f"w{number}")[0] for number in range(len(SOURCES))] == list(range(len(SOURCES)))


def test_a_header_in_utf16_is_followed_through_edits_and_named_in_messages(app):
    (app.folder / "sub").mkdir()
    app.write("k.c", '#include "sub/a.h"\n' + C.format(name="k", number="NUMBER", target="cpu"))
    app.write("term.inc", "#define TERM 40\n")
    graph = {
        "include": "k.c",
        "nodes": {"k": node("k"), "w": app.writer("é")},
        "edges": [edge("k.out", "w.in")],
    }
    text = "// Größe\n" + json.dumps(graph, indent="\t", ensure_ascii=False).replace("\n}", ",\n}")
    (app.folder / "graph.json").write_bytes(windows(text, "utf-16-le"))
    (app.folder / "cluster.json").write_bytes(windows('{"hosts":\u00a0[{"cores": 1, "memory": "24 GB"},]}\n'))
    app.hardware = ["--hw", "cluster.json"]

    def save_header(line):
        (app.folder / "sub/a.h").write_bytes(windows(f'#include "../term.inc"\n{line}\n', "utf-16-le"))

    for term in (1, 2):
        save_header(f"#define NUMBER (TERM + {term})")
        app.run()
        assert app.take("é")[0] == 40 + term
    assert execute(["make", "--question"], app.out).returncode == 0
    save_header("#error mended later")
    assert "a.h has changed" in execute(["make"], app.out).stderr
    app.refuses(f"{app.folder}/sub/a.h:2:", "mended later")


def test_arrays_of_every_version_and_order_read_the_same(app):
    array = np.arange(24).reshape(2, 3, 4)
    forms = [((1, 0), ">f8", "F"), ((2, 0), ">c8", "C"), ((3, 0), "<i2", "F"), ((3, 0), ">u4", "C")]
    nodes, edges = {}, []
    for number, (version, dtype, order) in enumerate(forms):
        with open(app.folder / f"r{number}.npy", "wb") as file:
            np.lib.format.write_array(file, array.astype(dtype, order=order), version)
        nodes[f"r{number}"] = node("ReadNpy", {"path": f"r{number}.npy"})
        nodes[f"w{number}"] = app.writer(f"w{number}")
        edges.append(edge(f"r{number}.out", f"w{number}.in"))
    app.graph(nodes, edges)
    app.run()
    for number in range(len(forms)):
        np.testing.assert_array_equal(app.take(f"w{number}"), array)
