"""`udopc list` and `udopc new`."""

import json
import shutil

import numpy as np
import pytest
from harness import PROJECT, UDOPC, edge, execute, node
from small_disks import run_with_small_disk

ENDINGS = {"c": "c", "c++": "cpp", "fortran": "f90", "cuda": "cu"}
needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")

BLUR = [
    *("--in", "T[H][W][3] image halo(1, clamp)", "--in", "int[K] table"),
    *("--out", "T[H][W][3] blurred", "--out", "double energy reduce(sum)"),
    *("--param", "float gain = 2", "--param", "string mode = soft"),
    *("--type", "T = float|double", "--split", "H,W"),
    *("--description", "Softens an image.\nTwice.", "--category", "Images"),
]


def succeed(app, *words):
    done = app.udopc(*words)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return done.stdout


def catalogue(app, *sources):
    return {udop["name"]: udop for udop in json.loads(succeed(app, "list", "--json", *sources))["udops"]}


def test_list_alone_has_the_built_in_nodes(app):
    udops = catalogue(app)
    for name in ("ReadNpy", "WriteNpy", "Deal", "Merge", "Window", "Collect", "Every", "Take"):
        assert udops[name]["builtin"] and udops[name]["kernels"] == []
    assert [port["name"] for port in udops["Deal"]["outputs"]] == ["out0", "out1"]
    assert "PARAM path path" in succeed(app, "list")


def test_list_describes_a_graphs_udops(app):
    udops = catalogue(app, PROJECT / "himeno/himeno.json")
    assert udops == catalogue(app, PROJECT / "himeno")
    jacobi = udops["HimenoJacobi"]
    halo = {dimension: {"width": "1", "mode": None} for dimension in "IJK"}
    assert jacobi["inputs"][0] == {"name": "p", "type": "float", "shape": ["I", "J", "K"], "halo": halo}
    assert jacobi["outputs"][1] == {"name": "gosa", "type": "double", "shape": [], "reduce": "sum"}
    assert jacobi["params"] == [{"name": "omega", "type": "float", "default": pytest.approx(0.8)}]
    kernels = {kernel["name"]: (kernel["language"], kernel["target"]) for kernel in jacobi["kernels"]}
    assert kernels.items() >= {"jacobi_c": ("c", "cpu"), "jacobi_cuda": ("cuda", "cuda")}.items()

    text = succeed(app, "list", PROJECT / "himeno")
    assert "    - float[I][J][K] next border(p)\n" in text and "KERNEL jacobi_c: c, @cpu" in text


def test_list_reports_faulty_sources(app):
    app.write("bad.udop", "/// UDOP Bad\n/// + flaot[N] in\n")
    for source, message in [
        ("bad.udop", "bad.udop:2:"),
        ("absent.json", "absent.json"),
        ("absent", "absent"),
    ]:
        done = app.udopc("list", source, "--json")
        assert (done.returncode, done.stdout) == (1, "") and message in done.stderr


@pytest.mark.parametrize("language", ENDINGS)
def test_a_new_project_runs_and_verifies(app, language):
    written = succeed(app, "new", "project", "heat", "--language", language).split()
    assert sorted(app.folder / name for name in written) == sorted((app.folder / "heat").iterdir())
    succeed(app, "verify", "heat/graph.json", "--set", "n=9")
    printed = succeed(app, "heat/graph.json", "--run", "--set", "n=9", "--set", "sweeps=2")
    assert printed == "change = 1.200000E+01\n"


def use_blur(app):
    app.includes.append(".")
    nodes = {
        "image": app.reader("image", np.ones((5, 7, 3), np.float32)),
        "table": app.reader("table", np.arange(4, dtype=np.int32)),
        "blur": node("Blur"),
    }
    app.graph(nodes, [edge("image.out", "blur.image"), edge("table.out", "blur.table")])


@pytest.mark.parametrize("language", ENDINGS)
def test_a_new_udop_declares_what_was_asked(app, language):
    [file] = succeed(app, "new", "udop", "Blur", *BLUR, "-l", language).split()
    assert file.endswith("." + ENDINGS[language])
    blur = catalogue(app, file)["Blur"]
    assert [port["name"] for port in blur["inputs"] + blur["outputs"]] == [
        "image",
        "table",
        "blurred",
        "energy",
    ]
    assert [parameter["default"] for parameter in blur["params"]] == [2, "soft"]
    assert (blur["description"], blur["category"]) == ("Softens an image.\nTwice.", "Images")
    assert blur["split"] == ["H", "W"] and blur["kernels"][0]["language"] == language


def test_the_skeletons_build_and_agree(app):
    succeed(app, "new", "udop", "Blur", *BLUR)
    use_blur(app)
    assert succeed(app, "new", "kernel", "Blur", "-l", "fortran") == "blur_fortran.f90\n"
    assert succeed(app, "new", "kernel", "Blur", "-o", "more/fast.cpp") == "more/fast.cpp\n"
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert "checked blur: blur_c, blur_fortran, blur_cpp (" in done.stderr


def test_a_skeleton_of_any_rank_builds(app):
    declaration = ["--out", "float[shape...] out", "--split", "shape"]
    assert "C++ or CUDA" in app.udopc("new", "udop", "Blank", *declaration).stderr
    app.includes = succeed(app, "new", "udop", "Blank", *declaration, "-l", "c++").split()
    app.graph({"blank": node("Blank", {"shape": [3, 4, 5]})}, [])
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr


@needs_nvcc
def test_the_cuda_sources_compile(app):
    succeed(app, "new", "project", ".", "-l", "cuda")
    succeed(app, "new", "kernel", "HotPlate", "-o", "plate.cu")
    succeed(app, "new", "udop", "Blur", *BLUR, "-o", "blur.cu")
    succeed(app, "new", "udop", "Blank", "--out", "float[shape...] out", "--split", "shape", "-o", "blank.cu")
    files = ("smooth.cu", "plate.cu", "blur.cu", "blank.cu")
    app.write("all.cu", "".join(f'#include "{name}"\n' for name in files))
    flags = ["-std=c++17", "-I", PROJECT / "include", "-include", "udop/kernel.h"]
    done = execute(["nvcc", *flags, "-c", "all.cu"], app.folder)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["project", "."], 1, "exists already"),
        (["kernel", "Smooth", "-o", "heat.c"], 1, "heat.c exists already"),
        (["udop", "Fresh", "--out", "int x", "-o", "heat.c"], 1, "heat.c exists already"),
        (["udop", "Smooth", "--out", "int x"], 1, "there is a UDOP Smooth already"),
        (["kernel", "Smoth"], 1, "did you mean 'Smooth'?"),
        (["kernel", "Deal"], 1, "built in"),
        (["udop", "../Up"], 1, "cannot name a UDOP"),
        (["udop", "Fresh", "--in", "flaot[N] x"], 1, "did you mean 'float'?"),
        (["udop", "Fresh", "--in", "an image"], 1, "error"),
        (["udop", "Fresh", "--out", "the result of it"], 1, "this declares nothing"),
        (["udop", "Fresh", "--out", "int x\nPURE"], 1, "one line"),
        (["udop", "Fresh", "--description", "PURE"], 1, "reads as a directive"),
        (["udop", "Fresh", "--out", "int[N] x", "--split", "M"], 1, "'M' is not a dimension"),
        (["udop", "Fresh", "--in", "int a", "--out", "int A", "-l", "fortran"], 1, "ignores case"),
        (["kernel", "Smooth", "-l", "cuda", "-o", "fast.c"], 2, "does not end as"),
        (["project", "other", "-l", "cobol"], 2, "cobol"),
        ([], 2, "project, kernel or udop"),
    ],
)
def test_new_refuses_and_changes_nothing(app, words, status, message):
    succeed(app, "new", "project", ".")
    before = {path: path.read_bytes() for path in app.folder.iterdir()}
    done = app.udopc("new", *words)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr, done.stderr
    assert {path: path.read_bytes() for path in app.folder.iterdir()} == before


def test_a_full_disk_leaves_no_part_of_a_project(tmp_path):
    done = run_with_small_disk(tmp_path, "4k", '"$1" new project disk/first; find disk -type f', UDOPC)
    assert done.stdout == "" and "No space left on device" in done.stderr
