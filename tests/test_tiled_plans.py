"""The `tiling` key, and the tilings that udopc chooses."""

import json
from itertools import pairwise

import numpy as np
import pytest
from harness import KERNELS, edge, hosts_of, node

PLAN = ("--plan-only", "--costs", "costs.json")
LOOP = {"count": 11, "carry": {"out": "in"}}
DEEP = {"depth": 4, "tile": [2, 16]}


def stencils(app, stages, side=50, sink=None, source=None):
    """A source, these nodes in a row, and a sink."""
    app.use("churn.c")
    app.write("churn.h", (KERNELS / "churn.h").read_text())
    source = source or node("Noise", {"H": side, "W": side})
    nodes = {"noise": source, **stages, "sink": sink or app.writer("result")}
    app.graph(nodes, [edge(f"{a}.out", f"{b}.in") for a, b in pairwise(nodes)])


def churn(**keys):
    return node("Churn", {"rounds": 1}, **keys)


def told(app, *words):
    done = app.udopc("explain", "graph.json", *app.hardware, "--db", "profile.db", "--json", *words)
    assert done.returncode == 0, done.stderr
    return {name: about["tiling"] for name, about in json.loads(done.stdout)["nodes"].items()}


def rewrite_row(app, year, is_wanted, **changes):
    """Changes one row of the database, by an import of a later date."""
    assert app.udopc("profile", "--db", "profile.db", "--export", "times.json").returncode == 0
    times = json.loads((app.folder / "times.json").read_text())
    (row,) = filter(is_wanted, times["times"])
    row.update(measured=f"{year}-01-01 00:00:00", **changes)
    app.write("times.json", times)
    assert app.udopc("profile", "--db", "profile.db", "--import", "times.json").returncode == 0


def subgraph(app, **keys):
    app.write(
        "step.json",
        {
            "include": ["churn.c"],
            "inputs": {"in": ["a.in"]},
            "outputs": {"out": "b.out"},
            "nodes": {"a": churn(), "b": churn()},
            "edges": [edge("a.out", "b.in")],
        },
    )
    return {"graph": "step.json", **keys}


@pytest.mark.parametrize(("hosts", "scheduler"), [(1, "auto"), (2, "auto"), (2, "greedy")])
def test_a_pinned_loop_of_two_nodes_keeps_its_bits(app, hosts, scheduler):
    stencils(app, {"step": subgraph(app, loop=LOOP, tiling=DEEP, parallel=2)})
    app.run("--set", "step.tiling=none")
    assert "tiling" not in app.last_plan["stages"]["step.a"]
    expected = app.take("result")

    app.cluster(hosts, 1 if (hosts, scheduler) == (2, "auto") else 3, transport="tcp")
    app.run("--scheduler", scheduler)
    first, second = (app.last_plan["stages"][name] for name in ("step.a", "step.b"))
    assert first["tiling"] == second["tiling"] == {**DEEP, "nodes": ["step.a", "step.b"]}
    assert first["workers"] == second["workers"]
    assert scheduler == "greedy" or len(hosts_of(app.last_plan, "step.a")) == hosts
    np.testing.assert_array_equal(app.take("result"), expected)


def test_a_pin_takes_in_its_neighbours_but_for_one_that_declines(app):
    stencils(app, {"a": churn(tiling="none"), "b": churn(), "c": churn()})
    costs = [("noise", "noise", 1, 1), *((name, "churn_cpu", 1, 1) for name in "abc")]
    pin = ("--set", 'c.tiling={"tile": [8, 0]}')
    plan = app.plan(costs, *pin)
    assert "tiling" not in plan["stages"]["a"]
    assert plan["stages"]["b"]["tiling"] == {"depth": 1, "tile": [8, 0], "nodes": ["b", "c"]}
    tilings = told(app, *PLAN, *pin)
    assert tilings["a"] == """none, since node 'a' has "tiling": "none\""""
    assert tilings["c"].startswith("tiles of H 8 x all W, fused with b, as pinned")
    assert tilings["sink"] is None
    assert "--costs gives no time" in told(app, *PLAN)["b"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"tiling": "deep"}, "'deep' is no tiling"),
        ({"tiling": 4}, "expected a word or an object"),
        ({"tiling": {"deep": 4}}, "unknown key 'deep'"),
        ({"tiling": {"depth": 0}, "loop": LOOP}, "a.tiling"),
        ({"tiling": {"depth": 65}, "loop": LOOP}, "64 at most"),
        ({"tiling": {"tile": [4, -1]}}, "a.tiling"),
        ({"tiling": {"tile": [4]}}, "has 2 split dimensions, but its tile has 1"),
        ({"tiling": {"depth": 2}}, "cannot be tiled 2 iterations deep, since node 'a' is in no loop"),
    ],
)
def test_a_bad_key_is_refused(app, keys, words):
    stencils(app, {"a": churn(**keys)})
    app.refuses("graph.json:", words)


def test_a_pin_on_a_source_is_refused(app):
    stencils(app, {"a": churn()})
    done = app.try_compile("--set", 'noise.tiling={"depth": 1}')
    assert done.returncode == 1
    assert "noise cannot be tiled, since node 'noise' is a source" in done.stderr


def test_a_grid_that_fits_the_cache_is_not_searched(app):
    stencils(app, {"a": churn(loop=LOOP)})
    assert "tilings" not in app.try_compile("--plan-only").stderr
    assert "caches" in told(app)["a"]


def test_a_search_is_stored_and_leads_a_later_plan(app):
    stencils(app, {"a": churn(loop={**LOOP, "count": 2}, parallel=1)}, side=2048, sink=node("Forget"))
    app.compile("--plan-only", "--set", "a.tiling=none")
    rewrite_row(app, 2997, lambda row: row["udop"] == "Churn", seconds=0.004)  # However busy the machine was.
    assert "profiling tilings of a" in app.try_compile("--plan-only").stderr
    assert "profiling" not in app.try_compile("--plan-only").stderr

    def plan_with(ratio, year):
        found = {"kernels": ["churn_cpu"], "depth": 2, "tile": [8, 0], "ratio": ratio}
        rewrite_row(app, year, lambda row: "tiling" in row, tiling=found)
        return app.compile("--plan-only")["stages"]["a"]

    untiled = plan_with(1.2, 2998)
    assert "tiling" not in untiled
    assert "would take 120% of the untiled time, measured" in told(app)["a"]
    tiled = plan_with(0.5, 2999)
    assert tiled["tiling"] == {"depth": 2, "tile": [8, 0], "nodes": ["a"]}
    assert (tiled["seconds"], tiled["estimated"]) == (pytest.approx(untiled["seconds"] / 2), False)

    app.run()
    report = app.report()
    report["stages"]["a"].update(seconds=8.0, calc_seconds=8.0)
    (app.out / "report.json").write_text(json.dumps(report))
    after_a_run = app.compile("--plan-only")["stages"]["a"]
    assert (after_a_run["tiling"], after_a_run["seconds"]) == (tiled["tiling"], pytest.approx(8, rel=0.01))


def test_what_cannot_be_timed_gets_the_models_tiling(app):
    stencils(app, {"a": churn(loop=LOOP)}, side=32768, sink=node("Forget"))
    app.cluster(4, 2)
    stage = app.compile("--plan-only", "--debug")["stages"]["a"]
    assert stage["tiling"]["depth"] > 1
    assert stage["estimated"]


ROWS = """/// UDOP Rows
/// + uint32[H][W] in halo(1, clamp)
/// - uint32[H][W] out
/// - float        change reduce(max)
/// SPLIT {}
/// KERNEL rows
/// > Rows
/// @cpu
void rows(long H_begin, long H_end{}) {{}}
"""


def huge_loop(app, split, **loop):
    """One that is only planned."""
    app.write("rows.c", ROWS.format(split, ", long W_begin, long W_end" if "W" in split else ""))
    app.includes.append("rows.c")
    stencils(app, {"a": node("Rows", loop={**LOOP, **loop})}, side=32768, sink=node("Forget"))


@pytest.mark.parametrize("scheduler", ["auto", "greedy"])
def test_a_loop_stays_untiled_where_only_that_fits_the_memory(app, scheduler):
    huge_loop(app, "H W", until="change < 1")
    for memory, is_tiled in [("16 GiB", True), ("10 GiB", False)]:
        app.cluster(1, 3, memory=memory)
        stage = app.compile("--plan-only", "--debug", "--scheduler", scheduler)["stages"]["a"]
        assert ("tiling" in stage) == is_tiled


def test_the_model_offers_no_tile_that_overflows_the_cache(app):
    huge_loop(app, "H")
    app.cluster(4, 2)
    assert "no tile would fit" in told(app, "--debug")["a"]


def test_the_model_counts_what_a_thin_periodic_axis_computes_again(app):
    huge_loop(app, "H W")
    app.cluster(1, 2)
    thin = ("--plan-only", "--debug", "--set", "noise.H=8", "--set", "noise.W=16777216")
    assert "tiling" in app.compile(*thin)["stages"]["a"]
    app.write("rows.c", (app.folder / "rows.c").read_text().replace("clamp", "periodic"))
    assert "tiling" not in app.compile(*thin)["stages"]["a"]


VAGUE = """/// UDOP Vague
/// - uint32[H][W] out
/// KERNEL vague
/// > Vague
/// @cpu
/// SHAPE size
void size(long* H, long* W) {}
void vague(void) {}
"""


def test_a_tile_is_bounded_where_only_a_firing_gives_the_extents(app):
    app.write("vague.c", VAGUE)
    app.includes.append("vague.c")
    stencils(app, {"a": churn(loop=LOOP, tiling={"depth": 4})}, sink=node("Forget"), source=node("Vague"))
    plan = app.plan([("noise", "vague", 1, 1), ("a", "churn_cpu", 1, 1), ("sink", "forget", 1, 1)])
    assert min(plan["stages"]["a"]["tiling"]["tile"]) > 0


def test_the_forecast_knows_that_steps_need_fewer_exchanges(app):
    stencils(app, {"a": churn(loop={**LOOP, "count": 100}, parallel=2)}, sink=node("Forget"))
    app.write(
        "cluster.json",
        {"network": {"latency": "1 s"}, "hosts": [{"count": 2, "names": "localhost", "cores": 1}]},
    )
    app.hardware = ["--hw", "cluster.json"]
    costs = [("noise", "noise", 1, 0.1), ("a", "churn_cpu", 2, 0.1), ("sink", "forget", 1, 0.1)]
    with_steps = (
        (KERNELS / "churn.c")
        .read_text()
        .replace("void churn_cpu(", "/// STEPS 4\nvoid churn_cpu(long steps, ")
    )
    single = app.plan(costs)
    app.write("churn.c", with_steps)
    stepping = app.plan(costs)
    assert ("steps" not in single["stages"]["a"], stepping["stages"]["a"]["steps"]) == (True, 4)
    assert single["latency"] - stepping["latency"] == pytest.approx(75, abs=1)
    assert "a call makes up to 4 iterations" in told(app, *PLAN)["a"]
