"""CUDA kernels on a real GPU."""

import itertools
import json
import re
import shutil

import numpy as np
import pytest
from gpus import needs_gpu, use_gpus
from harness import KERNELS, PROJECT, edge, hosts_of, node
from references import PADS, check_himeno_probes, check_random_himeno, use_window, window_sweeps
from solvers import ITERATIONS, check_solution, check_spread, graph_of, grid_stages, shown_in_readme

HIMENO = PROJECT / "himeno/himeno.json"
pytestmark = needs_gpu

# Hosts, and parts for each dimension. Every local host's GPU is the same card.
LAYOUTS = [(1, [1, 1, 1]), (4, [2, 2, 1]), (4, [1, 2, 2])]
# Half of each extent still meets the CUDA kernel's REQUIRE, and none is a whole number of its tiles.
# Rows of 140 are read four points at a time, and rows of 141 one by one.
SHAPES = [(67, 75, 140), (67, 75, 141)]


def check_sanitized(app, hosts):
    for tool in ("memcheck", "racecheck"):
        done = app.launch(env={"UDOP_WRAPPER": f"compute-sanitizer --tool {tool} --error-exitcode 9"})
        assert done.returncode == 0, done.stdout + done.stderr
        assert done.stdout.count("SUMMARY: 0") == hosts


def test_the_scheduler_picks_cuda_for_himeno(app):
    printed = app.run("--set", "n=128", "--set", "sweeps=800", graph=PROJECT / "himeno/himeno.json")
    assert app.last_plan["stages"]["jacobi"]["target"] == "cuda"
    assert float(re.search(r"gosa = (\S+)", printed)[1]) == pytest.approx(8.394796e-4, rel=1e-3)
    assert app.launch().stdout == printed


@pytest.mark.parametrize("hosts, parts", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_random_coefficients_match_the_cpu(app, hosts, parts, shape):
    app.cluster(1, 1)
    on_cpu = check_random_himeno(app, shape, kernel="jacobi_c")
    use_gpus(app, hosts)
    on_gpu = check_random_himeno(app, shape, kernel="jacobi_cuda", parallel=parts)
    assert len(hosts_of(app.last_plan, "jacobi")) == hosts
    np.testing.assert_array_equal(on_gpu, on_cpu)


@pytest.mark.parametrize("hosts, parts", [(1, [1, 1]), (4, [2, 2])])
@pytest.mark.parametrize("mode, pad", PADS)
def test_boundaries_on_a_gpu_between_cpu_stages(app, mode, pad, hosts, parts):
    images = np.random.default_rng(6).integers(0, 2**32, (3, 7, 150), np.uint32)
    use_window(app, f"halo(2, {mode})")
    app.use("window.cu")
    use_gpus(app, hosts, cores=2)
    loop = {"count": 3, "carry": {"out": "in"}}
    nodes = {
        "read": app.reader("images", images, stream=True),
        "before": node("Window", kernel="window", parallel=[2, 1]),
        "gpu": node("Window", kernel="window_cuda", parallel=parts, loop=loop),
        "after": node("Window", kernel="window", parallel=[1, 2]),
        "write": app.writer("result", stream=True),
    }
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for a, b in itertools.pairwise(nodes)])
    app.run()
    np.testing.assert_array_equal(app.take("result"), window_sweeps(images, pad, 5))


@pytest.mark.parametrize("hosts, parts", LAYOUTS[:2])
def test_probes_read_from_the_gpu(app, hosts, parts):
    use_gpus(app, hosts)
    check_himeno_probes(app, SHAPES[0], kernel="jacobi_cuda", parallel=parts)


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="compute-sanitizer is not on PATH")
@pytest.mark.parametrize("hosts, parts", LAYOUTS[:2])
@pytest.mark.parametrize("shape", SHAPES)
def test_compute_sanitizer_is_clean(app, hosts, parts, shape):
    use_gpus(app, hosts)
    check_random_himeno(app, shape, kernel="jacobi_cuda", parallel=parts)
    check_sanitized(app, hosts)


def solve_on_gpus(app, solver, parts):
    """A first plan, for CPUs, tells which nodes work on grids."""
    app.cluster(1, 1)
    options = []
    for name, stage in grid_stages(app.compile("--plan-only", graph=graph_of(solver))).items():
        kernel = stage["kernel"].replace("_cpu", "_cuda")
        options += [f"--set={name}.kernel={kernel}", f"--set={name}.parallel={parts}"]
    hosts = parts[0] * parts[1]
    use_gpus(app, hosts)
    printed = app.run(*options, graph=graph_of(solver))
    assert {stage["target"] for stage in grid_stages(app.last_plan).values()} == {"cuda"}
    check_spread(app.last_plan, hosts)
    return printed


@pytest.mark.parametrize("parts", [[1, 1], [2, 1], [1, 2]], ids=str)
@pytest.mark.parametrize("solver", ITERATIONS)
def test_a_solver_is_right_on_the_gpu(app, solver, parts):
    printed = solve_on_gpus(app, solver, parts)
    check_solution(solver, printed)
    assert app.launch().stdout == printed
    if solver == "multigrid":  # It has no sum, so it has the CPU's bits.
        assert printed == shown_in_readme(solver)


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="compute-sanitizer is not on PATH")
@pytest.mark.parametrize("solver", ITERATIONS)
def test_compute_sanitizer_is_clean_on_a_solver(app, solver):
    solve_on_gpus(app, solver, [1, 1])
    for tool in ("memcheck", "racecheck"):
        wrapper = f"compute-sanitizer --tool {tool} --error-exitcode 9"
        done = app.launch("--set", "max_iterations=2", env={"UDOP_WRAPPER": wrapper})
        assert done.returncode == 0 and "SUMMARY: 0" in done.stdout, done.stdout + done.stderr


def verify_window(app, right="", wrong=""):
    """Verifies the Window kernels, after one change to the CUDA source."""
    use_window(app, "halo(2, clamp)")
    source = (KERNELS / "window.cu").read_text()
    assert right in source
    app.write("window.cu", source.replace(right, wrong))
    app.includes.append("window.cu")
    image = np.random.default_rng(7).integers(0, 2**32, (19, 75), np.uint32)
    app.graph({"read": app.reader("image", image), "blend": node("Window")}, [edge("read.out", "blend.in")])
    return app.udopc("verify", "graph.json")


def test_verify_passes_a_right_cuda_kernel(app):
    done = verify_window(app)
    assert done.returncode == 0 and "checked blend: window, window_cuda (" in done.stderr, done.stderr


@pytest.mark.parametrize(
    "right, wrong, verdict",
    [
        ("x + n % 5 - 2", "x + n % 5 - 1", "reads past the halo of 'in'"),
        ("x < right", "x <= right", "writes 'out' outside the box"),
        ("x < right", "x < right - 1", "leaves output 'out' unwritten"),
        (
            "out(y, x) = sum",
            "out(y, x) = 0, const_cast<uint32_t&>(in(y, x)) = 0",
            "writes into its input 'in'",
        ),
        ("(n + 1) *", "(n + 2) *", "disagrees with kernel 'window'"),
        ("out(y, x) = sum", "out(y + (1L << 40), x) = sum", "fails for the box"),
    ],
)
def test_verify_finds_a_wrong_cuda_kernel(app, right, wrong, verdict):
    done = verify_window(app, right, wrong)
    assert done.returncode == 1, done.stderr
    assert f"error: kernel 'window_cuda' of node 'blend' {verdict}" in done.stderr
    assert "kernel 'window' of node" not in done.stderr


def check_verified_on_gpu(done):
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert re.search(r"^checked .*_cuda\b", done.stderr, re.M), done.stderr
    assert not re.search(r"^note: kernel '\w+_cuda'", done.stderr, re.M), done.stderr


def test_verify_passes_himeno(app):
    done = app.udopc("verify", PROJECT / "himeno/himeno.json", "--set", "n=64")
    check_verified_on_gpu(done)
    assert re.search(r"^checked jacobi: .*jacobi_cuda_steps", done.stderr, re.M)


@pytest.mark.parametrize("solver", ITERATIONS)
def test_verify_passes_a_solver(app, solver):
    check_verified_on_gpu(app.udopc("verify", graph_of(solver), "--tokens", "2"))


def test_verify_passes_what_new_writes(app):
    assert app.udopc("new", "project", ".", "--language", "cuda").returncode == 0
    check_verified_on_gpu(app.udopc("verify", "graph.json"))
    assert (
        app.udopc("new", "udop", "Zeros", "--out", "float[H][W] u", "--split", "H,W", "-l", "cuda").returncode
        == 0
    )
    app.includes.append(".")
    app.graph({"zeros": node("Zeros", {"H": 9, "W": 70})}, [])
    check_verified_on_gpu(app.udopc("verify", "graph.json"))


def test_a_trace_shows_the_kernels_on_the_gpu(app):
    use_gpus(app, 2)
    app.compile("--set=jacobi.kernel=jacobi_cuda", "--set=jacobi.parallel=2", "--set=sweeps=20", graph=HIMENO)
    done = app.launch("--trace")
    assert done.returncode == 0, done.stderr
    events = json.loads((app.out / "trace.json").read_text())["traceEvents"]
    tracks = {
        (event["pid"], event["tid"]): event["args"]["name"]
        for event in events
        if event["name"] == "thread_name"
    }
    spans = [event for event in events if event["name"] == "jacobi" and event["cat"] == "kernel"]
    assert {tracks[span["pid"], span["tid"]] for span in spans} == {"GPU 0"}
    assert {(span["pid"], span["args"]["iteration"]) for span in spans} == set(
        itertools.product(range(2), range(20))
    )


def test_a_probed_cluster_is_profiled_with_its_gpu(app):
    assert app.udopc("probe", "-o", "cluster.json").returncode == 0
    done = app.udopc("profile", HIMENO, "--hw", "cluster.json", "--db", "profile.db")
    assert done.returncode == 0, done.stderr
    app.hardware = ["--hw", "cluster.json"]
    stage = app.compile("--set=jacobi.kernel=jacobi_cuda", "--plan-only", graph=HIMENO)["stages"]["jacobi"]
    assert stage["target"] == "cuda" and not stage["estimated"]
