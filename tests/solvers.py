"""Runs the Poisson solvers in examples/."""

import re

from harness import PROJECT, hosts_of

# The least and the most iterations for the default grid and tolerance.
ITERATIONS = {"conjugate-gradients": (300, 500), "multigrid": (8, 16)}


def graph_of(solver):
    return PROJECT / "examples" / solver / "graph.json"


def shown_in_readme(solver):
    readme = (PROJECT / "examples" / solver / "README.md").read_text()
    return re.search(r"iterations = .*\nresidual = .*\nerror = .*\n", readme)[0]


def in_strips(workers):
    """The options that cut every grid into that many bands of rows."""
    return [f"--set={name}.parallel=[{workers},1]" for name in ("problem", "solve", "report")]


def grid_stages(plan):
    """Those that work on grids, whose kernels exist for both targets."""
    return {
        name: stage for name, stage in plan["stages"].items() if re.search("_(cpu|cuda)$", stage["kernel"])
    }


def check_solution(solver, printed):
    """By the maximum principle, the known solution is within an eighth of the residual."""
    found = re.fullmatch(r"iterations = (\d+)\nresidual = (\S+)\nerror = (\S+)\n", printed)
    iterations, residual, error = map(float, found.groups())
    least, most = ITERATIONS[solver]
    assert least <= iterations <= most
    assert 0 < residual < 1e-8
    assert 0 < error <= residual / 8


def check_spread(plan, hosts):
    solving = [name for name in grid_stages(plan) if name.startswith("solve.")]
    assert solving and all(len(hosts_of(plan, name)) == hosts for name in solving)
