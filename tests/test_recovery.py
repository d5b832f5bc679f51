"""A full disk, a damaged database and an interrupted build each say so, lose nothing, and pass."""

import contextlib
import os
import signal

import pytest
from harness import UDOPC, execute, node
from hosts import Running, wait_until

GREETER = """#include <stdio.h>
/// UDOP Greet
/// - int out
/// KERNEL greet
/// > Greet
/// @cpu
/// FLAGS -wrapper ./hold
void greet(int *out) { *out = puts("%s"); }
"""
# Stands between gcc and its passes. While told to, it leaves half an object and waits.
HOLD = """#!/bin/sh
"$@" || exit
folder=$(dirname "$0")
[ "$1" = as ] && [ -e "$folder/armed" ] || exit 0
truncate -s 100 build/*/0.o
touch "$folder/holding"
while [ -e "$folder/armed" ]; do sleep 0.05; done
"""


def greeter(app, word):
    app.write("hold", HOLD)
    (app.folder / "hold").chmod(0o755)
    app.write("greet.c", GREETER % word)
    app.includes = ["greet.c"]
    app.graph({"greet": node("Greet")}, [])
    return app


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def times(app):
    return app.udopc("profile", "--db", "profile.db", "--list").stdout


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if execute(["mount", "-t", "tmpfs", "-o", "size=128m", "disk", folder], "/").returncode != 0:
        pytest.skip("a small disk needs the right to mount")
    yield folder
    execute(["umount", "--lazy", folder], "/")


@contextlib.contextmanager
def filled(disk, but=0):
    space = os.statvfs(disk)
    with open(disk / "ballast", "wb") as ballast:
        os.posix_fallocate(ballast.fileno(), 0, space.f_bavail * space.f_frsize - but)
    yield
    (disk / "ballast").unlink()


def test_a_full_disk_spares_the_output_folder_and_the_run(app, disk):
    app.out = disk / "out"
    greeter(app, "one").compile()
    before = contents(app.out)
    with filled(disk, but=100_000):
        greeter(app, "two").refuses("No space left on device", "nothing in the output folder was changed")
    assert contents(app.out) == before
    with filled(disk):
        done = app.launch()
        assert (done.returncode, done.stdout) == (0, "one\n")
        assert "report.json: No space left on device" in done.stderr

    app.write(app.out / ".udop-incomplete", "")
    assert "udopc has not finished writing" in app.launch().stderr
    assert app.run() == "two\n"


def test_a_full_read_only_or_truncated_database_loses_no_time(app, disk):
    (app.folder / "profile.db").symlink_to(disk / "times.db")
    greeter(app, "one").compile("--plan-only")
    before = times(app)
    assert "greet" in before
    with filled(disk):
        app.compile("--plan-only")
        done = app.udopc("profile", "graph.json", "--db", "profile.db", "--again")
        assert done.returncode == 1
        assert "disk is full" in done.stderr
    assert times(app) == before

    execute(["mount", "-o", "remount,ro", disk], "/")
    app.compile("--plan-only")
    greeter(app, "two").refuses("readonly", "make it and its folder writable")
    execute(["mount", "-o", "remount,rw", disk], "/")
    assert times(app) == before

    os.truncate(disk / "times.db", 8192)
    done = app.try_compile("--plan-only")
    assert done.returncode == 0, done.stderr
    assert "is kept as 'times.db.damaged'" in done.stderr
    assert set(before.splitlines()) < set(times(app).splitlines())


def test_a_full_temporary_folder_is_named(app, disk):
    app.env = {"TMPDIR": str(disk)}
    with filled(disk):
        greeter(app, "one").refuses(str(disk), "No space left on device")
    assert os.listdir(disk) == []
    app.compile("--plan-only")


def test_an_interrupted_build_leaves_all_as_it_was(app):
    (scratch := app.folder / "tmp").mkdir()
    app.env = {"TMPDIR": str(scratch)}
    greeter(app, "one").compile()
    before = contents(app.out), times(app)
    greeter(app, "two")
    words = [UDOPC, app.folder / "graph.json", "-o", app.out, "--db", app.folder / "profile.db"]
    for stop in (signal.SIGINT, signal.SIGKILL):
        app.write("armed", "")
        with Running(*words, env=app.env) as build:
            wait_until((app.folder / "holding").exists, "the compiler")
            build.process.send_signal(stop)
            done = build.finish()
        for name in ("armed", "holding"):
            (app.folder / name).unlink()
        assert done.returncode == -stop
        assert (contents(app.out), times(app)) == before
        if stop == signal.SIGINT:
            assert "udopc: interrupted" in done.stderr
            assert os.listdir(scratch) == []
    assert app.run() == "two\n"
    assert os.listdir(scratch) == []
