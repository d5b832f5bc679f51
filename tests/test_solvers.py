"""Conjugate gradients and multigrid, on the CPU."""

import pytest
from solvers import ITERATIONS, check_solution, check_spread, graph_of, in_strips, shown_in_readme

BOTTOM_SWEEPS = 3


@pytest.mark.parametrize("solver", ITERATIONS)
def test_a_solver_needs_no_arguments(app, solver):
    check_solution(solver, app.run(graph=graph_of(solver)))


@pytest.mark.parametrize("hosts", [1, 2, 3, 4])
@pytest.mark.parametrize("solver", ITERATIONS)
def test_a_solver_is_right_on_several_hosts(app, solver, hosts):
    app.cluster(hosts, 1)
    printed = app.run(f"--set=solve.parallel={hosts}", graph=graph_of(solver))
    check_spread(app.last_plan, hosts)
    check_solution(solver, printed)
    if solver == "multigrid" or hosts == 1:  # Only the order of a sum may depend on the plan.
        assert printed == shown_in_readme(solver)


def halo_points(solver, n):
    """Those that cross one cut between two bands of rows in an iteration."""
    if solver == "conjugate-gradients":
        return 2 * n  # Only Apply has a halo.
    # On each grid four sweeps, the residual and the restriction swap a row each way, and the correction reads
    # three coarse rows. The coarsest grid has its sweeps.
    points = sum(12 * (n >> level) + 3 * (n >> level + 1) for level in range(4))
    return points + 2 * (n >> 4) * BOTTOM_SWEEPS


def bytes_in_one_iteration(app, solver, n, hosts):
    app.cluster(hosts, 1)
    options = [f"--set=solve.bottom.loop.count={BOTTOM_SWEEPS}"] * (solver == "multigrid")
    check_spread(app.compile(f"--set=n={n}", *in_strips(hosts), *options, graph=graph_of(solver)), hosts)
    totals = []
    for iterations in (2, 34):
        done = app.launch("--set", f"max_iterations={iterations}", "--set", "tolerance=0")
        assert done.returncode == 0 and done.stdout.startswith(f"iterations = {iterations}\n"), done.stderr
        totals.append(app.report()["bytes_between_hosts"])
    return (totals[1] - totals[0]) / 32


@pytest.mark.parametrize("solver, messages", [("conjugate-gradients", 10), ("multigrid", 70)])
def test_only_halos_and_scalars_cross_hosts(app, solver, messages):
    """Besides the halos there are only the messages' headers and scalars, which are the same on any grid."""
    hosts, cuts = 4, 3
    small, large = (
        bytes_in_one_iteration(app, solver, n, hosts) / cuts - 8 * halo_points(solver, n) for n in (255, 511)
    )
    assert 0 < small < 256 * messages
    assert large == pytest.approx(small, abs=8)  # Acknowledgements travel in batches.
