"""`udopc explain`."""

import json

import pytest
from harness import PROJECT, UDOPC, edge, execute, node

HIMENO = PROJECT / "himeno/himeno.json"
COSTS = ("--plan-only", "--costs", "costs.json")
FILL = """
/// UDOP Fill
/// - float[N] out
/// SPLIT N

/// KERNEL fill_cpu
/// > Fill
/// @x86 avx2
void fill_cpu(float *out) {}

/// KERNEL fill_gpu
/// > Fill
/// @cuda
void fill_gpu(float *out) {}
"""


def explain(app, *words, graph="graph.json"):
    done = app.udopc("explain", graph, *app.hardware, *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if "--json" in words else done.stdout


def plan_squares(app, *flags):
    app.use("scalars.c")
    app.cluster(2, 3)
    app.graph(
        {
            "count": node("Counter", {"limit": 999}, count=999),
            "square": node("SlowSquare"),
            "show": node("Show"),
        },
        [edge("count.out", "square.in"), edge("square.out", "show.in")],
    )
    widths = [("square", "slow_square", width, 8 / width) for width in (1, 2, 4, 64)]
    return app.plan([("count", "counter", 1, 0.1), ("show", "show", 1, 0.1), *widths], *flags)


@pytest.mark.parametrize("scheduler", ["auto", "greedy"])
def test_it_agrees_with_the_plan(app, scheduler):
    plan = plan_squares(app, "--scheduler", scheduler)
    told = explain(app, *COSTS, "--scheduler", scheduler, "--json")
    assert (told["plan"]["period"], told["plan"]["latency"]) == (plan["period"], plan["latency"])
    for name, stage in plan["stages"].items():
        assert all(
            told["nodes"][name]["chosen"][key] == stage[key] for key in ("kernel", "parallel", "seconds")
        )
    assert (told["limits"][0]["kind"], told["limits"][0]["loads"][0]["name"]) == ("core", "square")
    runner_up = told["nodes"]["square"]["runner_up"]
    pinned = app.compile(*COSTS, "--scheduler", scheduler, "--set", "square.parallel=2")
    assert (runner_up["parallel"], runner_up["plan"]["period"]) == (2, pinned["period"])


def test_it_tells_the_nodes_that_are_named_and_writes_nothing(app):
    plan_squares(app)
    text = explain(app, *COSTS, "-o", "other", "--node", "square")
    assert "slow_square on 64 cores: the hosts that can run it have 6 cores" in text
    assert "slow_square on 6 cores: --costs does not list it" in text
    assert "show (Show)" not in text and not (app.folder / "other").exists()
    done = app.udopc("explain", "graph.json", *app.hardware, *COSTS, "--node", "sqare")
    assert done.returncode == 1 and "did you mean 'square'?" in done.stderr


def test_it_names_a_missing_compiler_and_one_tokens_path(app):
    app.cluster(1, 2, gpus=[{"model": "H100"}])
    words = [UDOPC, "explain", HIMENO, *app.hardware, "--set", "n=16", "--db", "times.db", "--run"]
    done = execute(words, app.folder, env={"NVCC": "/missing/nvcc"})
    assert done.returncode == 0, done.stderr
    assert "it needs nvcc" in done.stdout and "critical path" in done.stdout and "measured" in done.stdout
    assert not app.out.exists()


def test_it_tells_hybrids_and_kinds(app):
    app.write("fill.cu", FILL)
    app.includes.append("fill.cu")
    hosts = [
        {"kind": "old", "cores": 4, "features": ["sse2"]},
        {"kind": "new", "cores": 4, "features": ["avx2"], "gpus": [{}]},
    ]
    app.write("cluster.json", {"hosts": hosts})
    app.hardware = ["--hw", "cluster.json"]
    app.graph({"fill": node("Fill", {"N": 4000}, kernel="fill_gpu+fill_cpu")}, [])
    plan = app.plan([("fill", "fill_cpu", 1, 7), ("fill", "fill_gpu", 1, 1)])
    told = explain(app, *COSTS, "--json")["nodes"]["fill"]
    assert told["chosen"]["kernel"] == "fill_gpu+fill_cpu"
    assert told["chosen"]["seconds"] == plan["stages"]["fill"]["seconds"]
    assert {"what": "fill_cpu on hosts of kind 'old'", "reason": "it needs avx2"} in told["ruled_out"]
    assert "% of the work, and fill_cpu on" in explain(app, *COSTS)
