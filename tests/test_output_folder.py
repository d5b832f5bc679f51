"""The command line, the output folder, its Makefile and the cache."""

import json
import os
import shutil

import numpy as np
import pytest
from harness import PROJECT, UDOPC, App, edge, execute, node

GREETER = """#include <stdio.h>
#include "word.h"
/// UDOP Greet
/// KERNEL greet
/// > Greet
/// @cpu
/// FLAGS -Iheaders -DMARK='"$#%s"'
void greet(void) { printf(WORD " " MARK "\\n", "!"); }
"""
ODD = "a b$c#d'e\"f;%é:(g)"


def write_greeter(app, word="one"):
    (app.folder / "headers").mkdir(exist_ok=True)
    app.write("headers/word.h", f'#define WORD "{word}"\n')
    app.write("greet.c", GREETER)
    app.includes = ["."]
    app.graph({"greet": node("Greet")}, [])


def contents(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def make(app, *words):
    done = execute(["make", *words], app.out, timeout=550)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["check"],
        ["a.json", "b.json"],
        ["a.json", "--fast"],
        ["a.json", "--set", "n"],
        ["a.json", "--scheduler", "best"],
        ["a.json", "--plan-only", "--run"],
        ["a.json", "-o", ""],
        ["explain"],
    ],
)
def test_a_wrong_command_line_is_status_2(app, words):
    done = app.udopc(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("udopc: error: ")


def test_help_version_check_and_run(app):
    assert "udopc check" in app.udopc("--help").stdout
    assert app.udopc("--version").stdout.startswith("udopc 1.")
    assert app.udopc("check", "graph.json").returncode == 1
    write_greeter(app)
    assert app.udopc("check", "graph.json").returncode == 0
    assert not app.out.exists()
    done = app.udopc("--set", "greet.count=2", "graph.json", "--run")
    assert (done.returncode, done.stdout) == (0, "one $#!\n" * 2)
    assert (app.out / "report.json").exists()


def test_parts_may_be_set_without_brackets(app):
    app.use("plane.c")
    app.graph(
        {"u": app.reader("u", np.ones((8, 8), np.float32)), "smooth": node("Smooth")},
        [edge("u.out", "smooth.u")],
    )
    plan = app.plan([("smooth", "smooth", 6, 1)], "--set", "smooth.parallel=2,3")
    assert plan["stages"]["smooth"]["parts"] == [2, 3]


def test_files_of_others_are_never_touched(app):
    write_greeter(app)
    app.out.mkdir()
    app.write("out/Makefile", "mine")
    app.refuses(str(app.out), "did not write")
    assert os.listdir(app.out) == ["Makefile"]

    (app.out / "Makefile").unlink()
    app.compile("--plan-only")
    app.write("out/Makefile", "mine")
    before = contents(app.out)
    app.refuses("Makefile", "did not write")
    assert contents(app.out) == before

    (app.out / "Makefile").rename(app.out / "notes")
    app.run()
    app.write("out/bin/tool", "mine")
    app.compile("--plan-only")
    left = {str(path.relative_to(app.out)) for path in contents(app.out)}
    assert left == {".udop-output", "plan.json", "notes", "bin/tool"}


def test_a_failed_or_idle_compilation_changes_nothing(app):
    write_greeter(app)
    app.compile()
    before = contents(app.out)
    assert app.try_compile().stderr == ""
    app.write("headers/word.h", "#error broken\n")
    app.refuses("word.h:1:", "broken")
    after = contents(app.out)
    del before[app.out / ".udop-output"], after[app.out / ".udop-output"]
    assert after == before


def test_make_follows_edits_in_a_folder_with_an_odd_name(tmp_path):
    (tmp_path / ODD).mkdir()
    app = App(tmp_path / ODD)
    write_greeter(app)
    assert app.run() == "one $#!\n"
    make(app, "--question")
    app.write("headers/word.h", '#define WORD "two"\n')
    assert "udop/runtime" not in make(app)
    assert app.launch().stdout == "two $#!\n"
    make(app, "--question")


def test_make_alone_builds_a_copy_whose_sources_are_gone(tmp_path):
    (tmp_path / "first").mkdir()
    first = App(tmp_path / "first")
    write_greeter(first)
    first.use("scalars.c")
    first.graph(
        {"greet": node("Greet"), "count": node("Counter", {"limit": 2}), "show": node("Show")},
        [edge("count.out", "show.in")],
    )
    first.cluster(3, 1)
    first.compile("--scheduler", "greedy")
    second = App(tmp_path / ODD)
    shutil.copytree(first.out, second.out)
    shutil.rmtree(first.folder)
    make(second, "clean")
    assert "run make" in second.launch().stderr
    make(second, "RUNTIME_OPTIMIZE=-O0")
    assert sorted(second.launch().stdout.splitlines()) == ["0", "1", "one $#!"]


def test_hosts_with_the_same_nodes_share_a_program(app):
    app.use("scalars.c")
    app.cluster(40, 1, names="n[01-40]")
    app.graph(
        {
            "count": node("Counter", {"limit": 99}),
            "square": node("SlowSquare", parallel=38),
            "show": node("Show"),
        },
        [edge("count.out", "square.in"), edge("square.out", "show.in")],
    )
    rows = [("count", "counter", 1), ("square", "slow_square", 38), ("show", "show", 1)]
    costs = [{"node": name, "kernel": kernel, "parallel": n, "seconds": 1} for name, kernel, n in rows]
    app.write("costs.json", {"costs": costs})
    app.compile("--costs", "costs.json", "--scheduler", "greedy")
    assert len(set(json.loads((app.out / "launch.json").read_text())["programs"])) == 3
    main = (app.out / "roles/role1.cpp").read_text()
    assert all(text in main for text in ("hosts 1-38", "square: slow_square", "count.out -> square.in"))


def test_a_plan_for_one_cpu_host_links_neither_mpi_nor_cuda(app):
    write_greeter(app)
    app.compile()
    program = (app.out / "bin/role0").read_bytes()
    assert b"libmpi" not in program
    assert b"libcuda" not in program


def test_there_need_be_no_home(app):
    write_greeter(app)
    env = {"HOME": "/dev/null", "XDG_CACHE_HOME": "", "TMPDIR": str(app.folder / "headers")}
    done = execute([UDOPC, "graph.json", "--run"], app.folder, env=env)
    assert done.stdout == "one $#!\n", done.stderr
    assert sorted(os.listdir(app.folder / "headers")) == [f"udop-cache-{os.getuid()}", "word.h"]


def test_an_installed_prefix_can_be_moved(app):
    done = execute(["cmake", "--install", PROJECT / "build", "--prefix", app.folder / "first"], app.folder)
    assert done.returncode == 0, done.stderr
    prefix = (app.folder / "first").rename(app.folder / ODD)
    (app.folder / "udopc").symlink_to(prefix / "bin/udopc")
    done = execute(["./udopc", prefix / "share/udop/examples/hello/graph.json", "--run"], app.folder)
    assert done.stdout.startswith("1: HELLO, WORLD!\n"), done.stderr
    assert (prefix / "share/udop/himeno/himeno.json").exists()
    assert (prefix / "share/udop/clusters/local.json").exists()
