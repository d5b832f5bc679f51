"""@opencl kernels, on whichever OpenCL devices there are, and the installed pipeline library."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import PROJECT, UDOPC, edge, execute, node

PREFIX = Path(UDOPC).resolve().parent.parent
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread", "UDOP_OPENCL": "cpu"}

SHIFT = """/// UDOP Shift
/// + float[N] in halo(1, clamp)
/// - float[N] out
/// SPLIT N

/// KERNEL shift
/// > Shift
/// @opencl
__kernel void shift(%s) {
    out[get_global_id(0)] = %s;
}
"""
PORTS = "__global const float* in, __global float* out"


def shift_graph(app, arguments=PORTS, value="in[get_global_id(0) + 1]"):
    app.write("shift.cl", SHIFT % (arguments, value))
    app.includes = ["shift.cl"]
    nodes = {
        "x": app.reader("x", np.arange(300, dtype=np.float32)),
        "shift": node("Shift"),
        "y": app.writer("y"),
    }
    app.graph(nodes, [edge("x.out", "shift.in"), edge("shift.out", "y.in")])


def test_includes_are_found_as_a_preprocessor_finds_them(app):
    shift_graph(app)
    app.write("step.h", "#define STEP 1 /* and\n so on */ + 2\n")
    app.write("old.h", "/* a comment */\n#error switched off\n")
    lines = '/*\n#include "old.h"\n*/\n#include "step.h" /* the\n step */\n'
    app.write("shift.cl", lines + SHIFT % (PORTS, "in[get_global_id(0)] + STEP"))
    app.compile()
    assert app.launch().returncode == 0
    np.testing.assert_array_equal(app.take("y")[:3], [3, 4, 5])


def blur_graph(app, u):
    app.use("opencl.cl", "opencl_weights.h")
    outputs = ("next", "total", "least", "signs")
    nodes = {
        "u": app.reader("u", u),
        "gain": app.reader("gain", np.float64(0.5)),
        "blur": node("Blur", loop={"count": 3, "carry": {"next": "u"}}),
    }
    edges = [edge("u.out", "blur.u"), edge("gain.out", "blur.gain")]
    app.graph(
        nodes | {name: app.writer(name) for name in outputs},
        edges + [edge(f"blur.{name}", f"{name}.in") for name in outputs],
    )


@pytest.mark.parametrize("layout", ["one device", "two devices", "two hosts"])
def test_a_stencil_with_reductions_gives_the_same_bits_however_it_is_split(app, layout):
    u = np.random.default_rng(1).standard_normal((37, 150)).astype(np.float32)
    blur_graph(app, u)
    app.env = TWO_DEVICES if layout == "two devices" else None
    if layout == "two hosts":
        app.cluster(2, 1, opencl=[{"type": "cpu"}])
    plan = app.compile("--set", "blur.parallel=" + ("1" if layout == "one device" else "[1,2]"))
    done = app.launch(env=app.env)
    assert done.returncode == 0, done.stderr

    stage = plan["stages"]["blur"]
    assert stage["target"] == "opencl"
    assert len({(worker["host"], worker["gpu"]) for worker in stage["workers"]}) == stage["parallel"]
    for _ in range(3):
        sides = np.roll(u, 1, 1) + np.roll(u, (-1, -1), (0, 1))
        u = np.float32(0.5) * (2 * u + np.float32(0.25) * sides - np.roll(u, 1, 0))
    np.testing.assert_array_equal(app.take("next"), u)
    assert app.take("total") == pytest.approx(u.sum(dtype=np.float64), rel=1e-12)
    assert app.take("least") == u.min()
    assert list(app.take("signs")) == [(u >= 0).sum(), (u < 0).sum()]
    assert app.report()["stages"]["blur"]["calc_seconds"] > 0


def test_four_split_axes_work_groups_and_any_rank(app):
    app.use("opencl.cl", "opencl_weights.h")
    blocks = np.zeros((2, 3, 4, 5, 6), np.int32)
    line, stack = np.arange(64, dtype=np.float32), np.arange(120, dtype=np.float32).reshape(2, 3, 4, 5)
    nodes = {
        "blocks": app.reader("blocks", blocks, stream=True),
        "line": app.reader("line", line),
        "stack": app.reader("stack", stack),
        "number": node("Number", parallel=[1, 2, 1, 2]),
        "reverse": node("Reverse"),
        "rank": node("Rank", {"negate": True}),
        "numbered": app.writer("numbered", stream=True),
        "reversed": app.writer("reversed"),
        "ranked": app.writer("ranked"),
    }
    chains = [("blocks", "number", "numbered"), ("line", "reverse", "reversed"), ("stack", "rank", "ranked")]
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for chain in chains for a, b in (chain[:2], chain[1:])])
    app.run()
    places = np.arange(360).reshape(3, 4, 5, 6)
    np.testing.assert_array_equal(app.take("numbered"), [places, places + 1])
    np.testing.assert_array_equal(app.take("reversed"), line.reshape(-1, 8)[:, ::-1].ravel())
    np.testing.assert_array_equal(app.take("ranked"), 4 - stack)


def test_verify_passes_a_sound_kernel_and_catches_one_that_reads_too_far(app):
    shift_graph(app)
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 0 and "checked" in done.stderr and "shift" in done.stderr, done.stderr
    shift_graph(app, value="in[get_global_id(0) + 2]")
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 1 and "'shift'" in done.stderr and "halo" in done.stderr, done.stderr


def test_a_build_error_points_at_the_users_line(app):
    shift_graph(app, value="missing")
    app.refuses(f"{app.folder}/shift.cl:10:29: error: use of undeclared identifier 'missing'")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("const float* in, __global float* out", "declare it as '__global const float *in'"),
        ("__global const uint* in, __global float* out", "the input is float[N]"),
        (PORTS + ", __global const int* in_stride", "declare it as '__global const long *in_stride'"),
        (PORTS + ", __global char* label", "'label' means nothing to Shift"),
    ],
)
def test_arguments_are_checked_before_any_driver_sees_them(app, arguments, message):
    shift_graph(app, arguments)
    done = app.udopc("check", "graph.json")
    assert done.returncode == 1 and "shift.cl:9:" in done.stderr and message in done.stderr, done.stderr


def test_built_programs_are_cached_and_a_damaged_one_is_built_again(app):
    shift_graph(app)
    app.compile()
    env = {
        "XDG_CACHE_HOME": str(app.folder / "cache"),
        "POCL_CACHE_DIR": str(PROJECT / "build/test-cache/pocl/kcache"),
    }

    def binary_after_a_run():
        assert app.launch(env=env).returncode == 0
        assert app.take("y")[0] == 1
        (binary,) = (app.folder / "cache/udop/opencl").iterdir()
        return binary

    first = binary_after_a_run().stat()
    binary = binary_after_a_run()
    assert binary.stat().st_ino == first.st_ino
    binary.write_bytes(binary.read_bytes()[:-100])
    assert binary_after_a_run().stat().st_size > first.st_size - 100


def test_without_a_platform_the_kernel_is_no_candidate(app):
    shift_graph(app)
    app.compile()
    (app.folder / "none").mkdir()
    app.env = {"OCL_ICD_VENDORS": str(app.folder / "none"), "OCL_ICD_FILENAMES": ""}
    for done in (
        app.launch(env=app.env),
        execute([PREFIX / "bin/pipeline-diamond"], app.folder, env=app.env),
    ):
        assert done.returncode == 1 and "install an OpenCL driver" in done.stderr, done.stderr
    app.refuses("it needs an OpenCL device, and the cluster has none")


def test_probe_lists_the_devices_in_a_file_that_plans_can_use(app):
    shift_graph(app)
    app.env = TWO_DEVICES
    assert app.udopc("probe", "-o", "cluster.json").returncode == 0
    (host,) = json.loads((app.folder / "cluster.json").read_text())["hosts"]
    assert [device["type"] for device in host["opencl"]] == ["cpu", "cpu"]
    app.hardware = ["--hw", "cluster.json"]
    stage = app.plan([("shift", "shift", 1, 0.1), ("shift", "shift", 2, 0.05)])["stages"]["shift"]
    assert sorted(worker["gpu"] for worker in stage["workers"]) == [0, 1]


def test_the_diamond_builds_against_a_moved_prefix_and_uses_two_devices(tmp_path):
    prefix, example = tmp_path / "moved", PROJECT / "examples/pipeline-diamond"
    shutil.copytree(PREFIX / "include", prefix / "include")
    shutil.copytree(
        PREFIX / "lib", prefix / "lib", symlinks=True, ignore=shutil.ignore_patterns("*.a", "udop-*")
    )
    script = f"""
        cmake -S '{example}' -B build -DCMAKE_PREFIX_PATH='{prefix}' && cmake --build build &&
        g++ -std=c++17 '{example}/diamond.cpp' $(pkg-config --cflags --libs udop) -o diamond &&
        ./diamond"""
    done = execute(
        ["sh", "-c", script], tmp_path, env=TWO_DEVICES | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "device 1: " in done.stdout and "agrees with the serial run" in done.stdout
