"""udopc profile: the database, other kinds of host, patterns too large to run, and real runs."""

import json
import platform
import re
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from harness import PROJECT, UDOPC, App, edge, execute, node
from hosts import Running, started_hosts, wait_until

ADVICE = "udopc profile graph.json --hw cluster.json"

# As the first release wrote it.
FORMAT_1 = """
CREATE TABLE times (key TEXT PRIMARY KEY, kernel TEXT NOT NULL, workers INTEGER NOT NULL, seconds REAL,
    measured TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) WITHOUT ROWID;
PRAGMA application_id = 1430540112; PRAGMA user_version = 1;
INSERT INTO times VALUES ('0a9c3f6e5b1d47c28e7f0b6a4d3c2e19', 'jacobi_c', 2, 0.0061, '2025-01-02 03:04:05');
INSERT INTO times VALUES ('f3b8d2a17c6e49059a1b8c7d6e5f4a30', 'even_only', 1, NULL, '2025-01-02 03:04:06');
"""

WIDE = """
#include <stdint.h>
/// UDOP Widen
/// + int64 in
/// - int64 out
/// KERNEL widen
/// > Widen
/// @x86 avx512f
void widen(const int64_t *in, int64_t *out) {
#ifndef __AVX512F__
#error "not built for the hosts"
#endif
    *out = *in;
}
"""


def paced(app, middle=None, limit=12):
    app.use("paced.c")
    app.graph(
        {"items": node("Items", {"limit": limit}), "middle": middle or node("Pace"), "drop": node("Drop")},
        [edge("items.out", "middle.in"), edge("middle.out", "drop.in")],
    )
    return app


def describe(app, *groups, **keys):
    app.write("cluster.json", {"hosts": groups, **keys})
    app.hardware = ["--hw", "cluster.json"]


def profile(app, *words):
    return app.udopc("profile", "--db", "profile.db", *words)


def rows(app, **wanted):
    times = json.loads(profile(app, "--list", "--json").stdout)["times"]
    return [row for row in times if wanted.items() <= row.items()]


def test_rows_are_listed_and_forgotten(app):
    paced(app).compile("--plan-only")
    assert re.search(r"Pace +steady +- +1 +.* cores?.* +\S+ +trial +20\d\d-", profile(app, "--list").stdout)
    refused = profile(app, "--forget", "steady", "fickel")
    assert (refused.returncode, len(rows(app))) == (1, 3)
    assert "did you mean 'fickle'" in refused.stderr
    assert profile(app, "--forget", "Items", rows(app, kernel="steady")[0]["key"][:8]).returncode == 0
    assert [row["kernel"] for row in rows(app)] == ["fickle"]
    assert profile(app).returncode == 2


def test_an_import_merges_or_changes_nothing(app):
    paced(app).compile("--plan-only")
    for precious in ("profile.db", "graph.json"):
        assert profile(app, "--export", precious).returncode == 1
    assert "no database" in app.udopc("profile", "--db", "typo.db", "--export", "times.json").stderr
    profile(app, "--export", "times.json")
    profile(app, "--export", "times.json")
    before = rows(app)
    assert json.loads((app.folder / "times.json").read_text())["times"] == before
    newer = before[0] | {"seconds": 7.5, "measured": "2999-01-01 00:00:00"}
    older = before[1] | {"seconds": 8.5, "measured": "1999-01-01 00:00:00"}
    for fault in [{"seconds": -1}, {"workers": "2"}, {"measured": "today"}, {"key": ""}]:
        app.write("times.json", {"version": 1, "times": [newer, older | fault]})
        done = profile(app, "--import", "times.json")
        assert (done.returncode, rows(app)) == (1, before)
        assert re.match(r"times.json:\d+:\d+: error", done.stderr)
    app.write("times.json", {"version": 1, "times": [newer, older]})
    assert profile(app, "--import", "times.json").returncode == 0
    assert rows(app) == [newer, *before[1:]]


def test_a_database_of_the_first_release_opens_whole(app):
    with closing(sqlite3.connect(app.folder / "profile.db")) as database:
        database.executescript(FORMAT_1)
    paced(app).compile("--plan-only")
    assert [
        (row["kernel"], row["workers"], row["seconds"], row["measured"]) for row in rows(app, udop="")
    ] == [
        ("even_only", 1, None, "2025-01-02 03:04:06"),
        ("jacobi_c", 2, 0.0061, "2025-01-02 03:04:05"),
    ]


def test_a_run_corrects_the_plan_once(app):
    paced(app).run()
    first = app.last_plan["stages"]
    assert (first["middle"]["kernel"], first["drop"]["estimated"]) == ("fickle", True)
    app.run()
    second = app.last_plan["stages"]
    assert (second["middle"]["kernel"], second["drop"]["estimated"]) == ("steady", False)
    assert rows(app, shapes="tokens of items")[0]["length"] == 12
    assert profile(app, "--learn", "out").returncode == 0
    assert "of which 0 changed" in profile(app, "--learn", "out").stderr
    assert app.compile()["stages"]["middle"]["kernel"] == "steady"


def test_an_untrue_run_teaches_nothing(app):
    paced(app, node("Pace", kernel="steady"), limit=2).run()
    report = app.report()
    for text, cause in [("{", "damaged"), (json.dumps(report | {"launched_with": ["--set"]}), "with --set")]:
        app.write("out/report.json", text)
        done = profile(app, "--learn", "out")
        assert done.returncode == 1
        assert cause in done.stderr
    app.write("out/report.json", report)
    app.write("paced.c", (app.folder / "paced.c").read_text() + "\n")
    profile(app, "--learn", "out")
    assert rows(app, source="run", kernel="steady") == []


def test_a_run_with_other_settings_or_a_wrapper_teaches_nothing(app):
    paced(app, node("Pace", kernel="steady"), limit=2).compile()
    for words, env in [(["--set", "items.limit=3"], {}), ([], {"UDOP_WRAPPER": "env"})]:
        assert app.launch(*words, env=env).returncode == 0
        app.compile()
        assert rows(app, source="run") == []


def test_crowded_stand_ins_teach_no_times(app):
    app.cluster(1, 4096)
    app.use("scalars.c")
    app.graph(
        {
            "count": node("Counter", {"limit": 2}),
            "square": node("SlowSquare", parallel=1024),
            "show": node("Show"),
        },
        [edge("count.out", "square.in"), edge("square.out", "show.in")],
    )
    app.compile()
    assert json.loads((app.out / "profile.json").read_text())["stages"] == []


def test_a_loop_counts_with_the_iterations_that_it_makes(app):
    loop = {"carry": {"out": "in"}, "until": "out == 1", "count": 10**6}
    paced(app, node("Halve", loop=loop), limit=3).run()
    assert rows(app, udop="loop", source="trial")[0]["length"] == 40
    assert app.last_plan["stages"]["middle"]["seconds"] < 10**6 * rows(app, kernel="halve")[0]["seconds"]
    app.compile()
    assert rows(app, udop="loop", source="run")[0]["length"] == 41


def test_a_problem_beyond_any_memory_is_estimated_from_excerpts(app):
    app.cluster(4096, 2)
    sizes = ["--set", "n=4096", "--set", "jacobi.kernel=jacobi_c", "--set", "jacobi.parallel=8192"]
    plan = app.compile(
        "--plan-only", *sizes, "--set", "source.parallel=8192", graph=PROJECT / "himeno/himeno.json"
    )
    [row] = rows(app, kernel="jacobi_c")
    assert row["shapes"].endswith("(excerpt)")
    assert row["seconds"] is not None
    assert plan["stages"]["jacobi"]["estimated"]
    assert plan["stages"]["jacobi"]["seconds"] >= 800 * row["seconds"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernel is for x86")
def test_kernels_are_built_and_placed_by_the_hosts_features(app):
    app.write("wide.c", WIDE)
    app.includes.append("wide.c")
    paced(app, node("Widen"))
    old = {"kind": "old", "names": "old1", "cores": 4, "features": ["sse4_2"]}
    describe(app, old)
    app.refuses("it needs avx512f")
    describe(app, old, {"kind": "new", "names": "new1", "cores": 1, "features": ["avx512f"]})
    stage = app.compile()["stages"]["middle"]
    assert ([worker["host"] for worker in stage["workers"]], stage["estimated"]) == ([1], True)
    [flags] = re.findall(r"^CPU_FLAGS = .*", (app.out / "Makefile").read_text(), re.MULTILINE)
    assert "-msse4.2" in flags
    assert not re.search("native|avx", flags)


@pytest.mark.parametrize("shared", [True, False])
def test_each_kind_is_measured_on_a_host_of_its_own(app, shared):
    groups = [{"kind": "a", "names": "node1", "cores": 1}, {"kind": "b", "names": "node2", "cores": 1}]
    describe(paced(app), *groups, shared_files=shared)
    assert ADVICE in app.try_compile("--plan-only").stderr
    assert "its kinds are a, b" in profile(app, "graph.json", *app.hardware, "--kind", "other").stderr
    with started_hosts("profile", 2) as hosts:
        done = hosts.run(UDOPC, "profile", "graph.json", *app.hardware, "--db", "profile.db", cwd=app.folder)
        assert done.returncode == 0, done.stderr
        hosts.assert_clean()
    assert not list(app.folder.glob("udop-*"))
    profile(app, "--export", "times.json")

    # Another folder, database and number of cores.
    (app.folder / "copy").mkdir()
    for name in ("paced.c", "graph.json", "times.json"):
        shutil.copy(app.folder / name, app.folder / "copy")
    copy = App(app.folder / "copy")
    profile(copy, "--import", "times.json")
    for group, kernel in zip(groups, ["fickle", "steady"], strict=True):
        describe(copy, group)
        words = ["graph.json", *copy.hardware, "--plan-only", "--db", "profile.db"]
        done = execute(["taskset", "-c", "0", UDOPC, *words], copy.folder)
        assert (done.returncode, done.stderr) == (0, "")
        stage = json.loads((copy.out / "plan.json").read_text())["stages"]["middle"]
        assert (stage["kernel"], stage["estimated"]) == (kernel, False)


def test_slurm_runs_all_trials_in_one_job(app):
    describe(paced(app), {"kind": "n", "count": 1, "cores": 4, "memory": "2000MiB"}, launcher="slurm")
    words = [UDOPC, "profile", app.folder / "graph.json", "--hw", app.folder / "cluster.json", "-o", app.out]
    words += ["--db", app.folder / "profile.db"]
    with started_hosts("profile", 1, "testslurm.sh") as slurm:

        def queue():
            return slurm.run("squeue", "--noheader", "--format=%j").stdout.split()

        blocker = slurm.run("sbatch", "--parsable", "--exclusive", "-o/dev/null", "--wrap=sleep 200").stdout
        with Running(*slurm.on_head, *words) as waiting:
            waiting.await_line("waits in the queue", "stderr")
            waiting.process.send_signal(signal.SIGTERM)
            assert waiting.finish().returncode != 0
        assert queue() == ["wrap"]
        slurm.run("scancel", blocker.strip())

        done = slurm.run(*words)
        assert done.returncode == 0, done.stderr
        assert (done.stderr.count("submitted"), done.stderr.count("udopc: profiling")) == (1, 2)
        wait_until(lambda: not queue(), "the job to end")
        assert "submitted" not in slurm.run(*words).stderr
    assert {row["hardware"] for row in rows(app)} == {"n, 4 cores"}
    assert ADVICE not in app.try_compile("--plan-only").stderr
