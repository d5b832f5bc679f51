"""The Solvers family."""

import numpy as np
import pytest
from case_graph import changed_bits, check_case, pinned, run_cases, write_cases, write_pinned_graph
from harness import App, edge
from solver_cases import CASES, grid_case


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("solvers"))
    app.cluster(1, 1)
    return app, run_cases(app, CASES)


@pytest.mark.parametrize("name", CASES)
def test_results_match_scipy(built, name):
    check_case(CASES[name], built[1][name])


def test_a_split_over_hosts_changes_no_bits(built, app):
    app.cluster(2, 3, "tcp")
    assert not changed_bits(CASES, built[1], run_cases(app, CASES, workers=6))


def cubic_problem(n):
    """A solution for which second differences are exact, its rim alone, and its Laplacian."""
    y, x = np.indices((n, n)) / (n - 1)
    solution = x**3 + x * y**2 + y
    start = solution.copy()
    start[1:-1, 1:-1] = 0
    return solution, start, 8 * x


def test_sor_converges_in_a_few_sweeps_for_each_point_of_a_side(app):
    solution, start, rhs = cubic_problem(65)
    loop = {"carry": {"out": "in"}, "until": "change < 1e-12", "count": 5 * 65}
    nodes = {
        "start": app.reader("start", start),
        "rhs": app.reader("rhs", rhs),
        "sor": pinned("Sor", {"spacing": 1 / 64}, workers=2, loop=loop),
        "write": app.writer("u"),
    }
    edges = [edge("start.out", "sor.in"), edge("rhs.out", "sor.rhs"), edge("sor.out", "write.in")]
    app.cluster(1, 2)
    app.run(*write_pinned_graph(app, nodes, edges))
    np.testing.assert_allclose(app.take("u"), solution, rtol=0, atol=1e-10)


def test_a_v_cycle_cuts_the_error_tenfold(app):
    solution, start, rhs = cubic_problem(65)
    nodes = {"start": app.reader("start", start), "rhs": app.reader("rhs", rhs), "write": app.writer("u")}
    edges = []

    def add(udop, params, inputs, **keys):
        name = f"node{len(nodes)}"
        nodes[name] = pinned(udop, params, workers=2, **keys)
        edges.extend(edge(source, f"{name}.{port}") for port, source in inputs.items())
        return name

    def cycle(u, rhs, cells):
        def smooth(u):
            loop = {"count": 2, "carry": {"out": "in"}}
            return add("Sor", {"spacing": 1 / cells, "omega": 1}, {"in": u, "rhs": rhs}, loop=loop) + ".out"

        u = smooth(u)
        if cells == 2:
            return u
        residual = add("Residual", {"spacing": 1 / cells}, {"in": u, "rhs": rhs})
        coarse = add("Restrict", {}, {"in": f"{residual}.out"})
        correction = cycle(f"{coarse}.guess", f"{coarse}.out", cells // 2)
        return smooth(add("Prolong", {}, {"in": correction, "fine": u}) + ".out")

    edges.append(edge(cycle("start.out", "rhs.out", 64), "write.in"))
    app.cluster(2, 1, "tcp")
    app.run(*write_pinned_graph(app, nodes, edges))
    assert abs(app.take("u") - solution).max() < abs(start - solution).max() / 10


@pytest.mark.parametrize(
    "setting, message",
    [
        ("sor_2d.omega=2", "omega must lie between 0 and 2"),
        ("jacobi_3d.omega=0", "omega must lie between 0 and 2"),
        ("laplacian_2d.spacing=0", "spacing must be above 0"),
    ],
)
def test_a_bad_parameter_is_named(built, setting, message):
    done = built[0].launch("--set", setting)
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    "udop, dtype, shape, message",
    [
        ("Restrict", np.float64, (9, 8), "an odd number of points along each axis"),
        ("Prolong", np.float64, (8, 9), "an odd number of points along each axis"),
        ("Laplacian", np.float32, (3, 3, 3, 3), "1, 2 or 3 axes, but this one has 4"),
    ],
)
def test_an_unfit_grid_is_refused(app, udop, dtype, shape, message):
    app.cluster(1, 1)
    done = app.try_compile(*write_cases(app, {"unfit": grid_case(udop, dtype, shape)}), "--run")
    assert done.returncode == 1
    assert message in done.stderr


def test_the_kernels_keep_their_declarations(app):
    names = """laplacian_1d laplacian_3d residual_3d jacobi_2d sor_tiled sor_small_3d restrict restrict_3d
        prolong prolong_3d"""
    app.cluster(1, 1)
    write_cases(app, {name: CASES[name] for name in names.split()})
    done = app.udopc("verify", "graph.json", *app.hardware)
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
