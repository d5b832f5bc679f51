"""What compiling measures, remembers, spares and reports."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import UDOPC, edge, execute, node

RIVALS = """
#include <stdint.h>
#include <unistd.h>
#include "pauses.h"

/// UDOP Rest
/// + int64 in
/// - int64 out
/// PARAM int flavour = 0
/// KERNEL rest_a
/// > Rest
/// @cpu
void rest_a(const int64_t *in, int64_t *out) { if (PAUSE_A) usleep(PAUSE_A); *out = *in; }
/// KERNEL rest_b
/// > Rest
/// @cpu
void rest_b(const int64_t *in, int64_t *out) { if (PAUSE_B) usleep(PAUSE_B); *out = *in; }
"""

FAULTY = """
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

/// UDOP Step
/// + int64 in
/// - int64 out
/// KERNEL step_sound
/// > Step
/// @cpu
void step_sound(const int64_t *in, int64_t *out) { *out = *in; }
/// KERNEL step_faulty
/// > Step
/// @cpu
int step_faulty(const int64_t *in, int64_t *out) { *out = *in; FAULT; return 0; }
"""

MARKING = """
#include <stdint.h>
#include <stdio.h>

static void append(const char *path) {
    FILE *file = fopen(path, "a");
    fputs("x", file);
    fclose(file);
}

/// UDOP Mark
/// + int64 in
/// - int64 out
/// PARAM path file
/// EFFECTS
/// KERNEL mark
/// > Mark
/// @cpu
void mark(const int64_t *in, int64_t *out, const char *file) { append(file); *out = *in; }

/// UDOP Last
/// + int64 in
/// PARAM path file
/// KERNEL last
/// > Last
/// @cpu
void last(const char *file) { append(file); }

/// UDOP Noisy
/// + int64 in
/// - int64 out
/// KERNEL noisy
/// > Noisy
/// @cpu
void noisy(const int64_t *in, int64_t *out) { puts("noise"); append("litter"); *out = *in; }

/// UDOP Tally
/// + int64[N] in
/// - int64 out
/// PARAM path file
/// KERNEL tally
/// > Tally
/// @cpu
void tally(int64_t *out, const char *file) { append(file); *out = 0; }
"""


def pipeline(app, source, middle):
    if "scalars.c" not in app.includes:
        app.use("scalars.c")
        app.includes.append("kernels.c")
    app.write("kernels.c", source)
    app.graph(
        {"count": node("Counter", {"limit": 5}), "middle": middle, "show": node("Show")},
        [edge("count.out", "middle.in"), edge("middle.out", "show.in")],
    )


def set_pauses(app, a, b):
    app.write("pauses.h", f"#define PAUSE_A {a}\n#define PAUSE_B {b}\n")


def profiles(app):
    done = app.try_compile("--plan-only")
    assert done.returncode == 0, done.stderr
    return "profiling" in done.stderr


def test_editing_a_header_measures_again(app):
    pipeline(app, RIVALS, node("Rest"))
    for a, b, winner in [(30000, 0, "rest_b"), (0, 30000, "rest_a")]:
        set_pauses(app, a, b)
        stage = app.compile("--plan-only")["stages"]["middle"]
        assert (stage["kernel"], stage["estimated"]) == (winner, False)


def test_only_what_a_time_depends_on_measures_again(app):
    def looping(count, flavour):
        pipeline(
            app, RIVALS, node("Rest", {"flavour": flavour}, loop={"count": count, "carry": {"out": "in"}})
        )

    set_pauses(app, 0, 0)
    looping(10, 0)
    assert profiles(app)
    assert not profiles(app)
    seconds = app.compile("--plan-only")["stages"]["middle"]["seconds"]
    looping(1000, 0)
    assert not profiles(app)
    assert app.compile("--plan-only")["stages"]["middle"]["seconds"] == pytest.approx(100 * seconds)
    looping(1000, 1)
    assert profiles(app)


@pytest.mark.parametrize(
    "fault, cause",
    [
        ("raise(SIGSEGV)", "SIGSEGV"),
        ("abort()", "SIGABRT"),
        ("return -7", "returned -7"),
        ("exit(0)", "ended the process"),
        ("raise(SIGKILL)", "signal 9"),
    ],
)
def test_a_kernel_that_fails_is_named(app, fault, cause):
    pipeline(app, FAULTY.replace("FAULT", fault), node("Step"))
    app.refuses("kernel 'step_faulty' of node 'middle'", cause)
    assert not app.out.exists()


def test_a_kernel_that_hangs_is_named(app):
    pipeline(app, FAULTY.replace("FAULT", "for (;;) pause()"), node("Step", kernel="step_faulty"))
    done = execute([UDOPC, "graph.json", "--db", "profile.db"], app.folder, env={"UDOP_PROFILE_TIMEOUT": "3"})
    assert done.returncode == 1
    assert done.stderr.count("kernels.c:14:") == 1
    assert "error: kernel 'step_faulty' of node 'middle' hangs" in done.stderr
    assert "UDOP_PROFILE_TIMEOUT" in done.stderr


def test_compiling_has_no_effects(app):
    app.use("scalars.c")
    app.write("marking.c", MARKING)
    app.includes.append("marking.c")
    app.graph(
        {
            "count": node("Counter", {"limit": 5}),
            "noisy": node("Noisy"),
            "mark": node("Mark", {"file": "marked"}),
            "square": node("SlowSquare"),
            "last": node("Last", {"file": "ended"}),
        },
        [
            edge(f"{a}.out", f"{b}.in")
            for a, b in [("count", "noisy"), ("noisy", "mark"), ("mark", "square"), ("square", "last")]
        ],
    )
    done = app.try_compile()
    assert (done.returncode, done.stdout) == (0, "")
    assert not [name for name in ("marked", "ended", "litter") if list(app.folder.rglob(name))]
    stages = app.compile()["stages"]
    assert [name for name in stages if not stages[name]["estimated"]] == ["count", "noisy"]


def test_a_window_does_not_lengthen_a_trial(app):
    app.use("scalars.c")
    app.write("marking.c", MARKING)
    app.includes.append("marking.c")
    app.graph(
        {
            "read": app.reader("signal", np.arange(20000)),
            "cut": node("Window", {"size": 2}),
            "tally": node("Tally", {"file": "calls"}),
            "show": node("Show"),
        },
        [edge("read.out", "cut.in"), edge("cut.out", "tally.in"), edge("tally.out", "show.in")],
    )
    assert not app.compile("--plan-only")["stages"]["tally"]["estimated"]
    assert len((app.folder / "calls").read_text()) < 20


def test_a_kernel_that_gets_no_token_is_estimated_once(app):
    app.use("scalars.c")
    for limit, estimated in [(0, True), (5, False)]:
        app.graph(
            {
                "count": node("Counter", {"limit": limit}),
                "even": node("EvenOnly", parallel=1),
                "show": node("Show"),
            },
            [edge("count.out", "even.in"), edge("even.out", "show.in")],
        )
        assert app.compile("--plan-only")["stages"]["even"]["estimated"] == estimated
        assert not profiles(app)


def test_compilers_at_once_share_a_database_and_agree(app):
    set_pauses(app, 0, 0)
    pipeline(app, RIVALS, node("Rest"))
    with ThreadPoolExecutor() as pool:
        runs = list(
            pool.map(lambda out: app.udopc("graph.json", "--plan-only", "--db", "one.db", "-o", out), "abc")
        )
    assert [run.returncode for run in runs] == [0, 0, 0], [run.stderr for run in runs]
    assert len({(app.folder / out / "plan.json").read_text() for out in "abc"}) == 1
    assert sqlite3.connect(app.folder / "one.db").execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_foreign_database_is_refused_and_spared(app):
    set_pauses(app, 0, 0)
    pipeline(app, RIVALS, node("Rest"))
    app.write("profile.db", "someone's notes\n" * 20)
    app.refuses("profile.db", "--db")
    assert (app.folder / "profile.db").read_text() == "someone's notes\n" * 20


def test_a_kernel_that_is_neither_timed_nor_chosen_need_not_build(app):
    app.use("scalars.c")
    sink = "/// KERNEL {0}\n/// > Swallow\n/// @cpu\nvoid {0}(const int64_t *in) {{ (void)in; }}\n"
    app.write("a.c", "#include <stdint.h>\n/// UDOP Swallow\n/// + int64 in\n" + sink.format("plain"))
    app.write("b.c", "#include <no_such_library.h>\n" + sink.format("with_library"))
    app.includes += ["a.c", "b.c"]
    app.graph(
        {"count": node("Counter", {"limit": 3}), "sink": node("Swallow")}, [edge("count.out", "sink.in")]
    )
    assert app.compile()["stages"]["sink"]["kernel"] == "plain"
