"""launch.sh on this machine: failures, signals, stalls, the progress line and the trace."""

import contextlib
import json
import os
import pty
import re
import signal
import time

import numpy as np
import pytest
from harness import execute
from hosts import FOREVER, Running, build_troupe, parent_of, processes_of, wait_until


@pytest.fixture(scope="module", params=["alone", "tcp", "mpi"])
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "alone":
        return build_troupe(folder, [{"cores": 4}])
    return build_troupe(folder, [{"count": 4, "cores": 1}], network={"transport": request.param})


@pytest.fixture
def troupe(built, tmp_path):
    """It has an earlier result, and must leave nothing else behind."""
    np.save(built.folder / "result.npy", [42])
    built.start = lambda *words, **keys: Running(
        built.out / "launch.sh", *words, env={"TMPDIR": str(tmp_path)}, **keys
    )
    yield built
    wait_until(lambda: not processes_of(built), "the processes to end")
    assert os.listdir(tmp_path) == []
    assert list(built.folder.rglob(".udop-[!o]*")) == []


def assert_nothing_changed(app):
    assert list(np.load(app.folder / "result.npy")) == [42]
    assert not (app.out / "report.json").exists()


@pytest.mark.parametrize(
    "how, cause",
    [
        ("fail", "firing 3"),
        ("abort", "SIGABRT"),
        ("kill", "was killed by signal 9"),
        ("quit", "ended before the run was complete"),
    ],
)
def test_a_failure_is_told_without_its_consequences(troupe, how, cause):
    with troupe.start(*FOREVER, "--set", f"actor.how={how}") as run:
        done = run.finish()
    assert done.returncode == 1 and cause in done.stderr
    assert all("'actor'" in line for line in done.stderr.splitlines()), done.stderr
    assert not processes_of(troupe)
    assert_nothing_changed(troupe)


@pytest.mark.parametrize("victim", ["head", "agent"])
def test_a_killed_control_program_ends_the_run(troupe, victim):
    with troupe.start(*FOREVER, "--set", "actor.how=greet") as run:
        program = run.await_actor()
        os.kill(run.process.pid if victim == "head" else parent_of(program), signal.SIGKILL)
        done = run.finish()
    assert done.returncode != 0
    assert victim == "head" or re.search("'actor'.* was lost", done.stderr), done.stderr
    assert_nothing_changed(troupe)


@pytest.mark.parametrize("stop, whole_group", [(signal.SIGINT, True), (signal.SIGTERM, False)])
def test_a_signal_drains_the_run(troupe, stop, whole_group):
    with troupe.start(*FOREVER, "--set", "actor.how=greet") as run:
        run.await_actor()
        os.kill(-run.process.pid if whole_group else run.process.pid, stop)
        done = run.finish()
    assert done.returncode == 128 + stop, done.stderr
    count = int(re.fullmatch(r"stopped after (\d+)\n", done.stdout)[1])
    assert list(troupe.take("result.partial")) == list(range(count))
    assert "error" not in done.stderr and "result.partial.npy" in done.stderr
    assert_nothing_changed(troupe)


def test_a_stall_is_told_once_and_a_second_signal_ends_it(troupe):
    with troupe.start("--set", "actor.how=hang", "--stall-after", "4") as run:
        run.await_line("warning: no node has advanced for 4 s", "stderr")
        assert "'actor' is in its kernel" in run.await_line("'", "stderr")
        run.await_line("'tally' waits for a token from 'actor'", "stderr")
        run.process.terminate()
        run.await_line("a second signal", "stderr")
        run.process.send_signal(signal.SIGINT)
        done = run.finish()
    assert done.returncode == 128 + signal.SIGTERM
    assert "the run was ended on signal 2" in done.stderr and "'actor' is in its kernel" in done.stderr
    assert "warning" not in done.stderr
    assert_nothing_changed(troupe)


def test_a_signal_to_one_program_fails_the_run(troupe):
    with troupe.start("--set", "actor.how=hang") as run:
        os.kill(run.await_actor(), signal.SIGTERM)
        done = run.finish()
    assert done.returncode == 1 and re.search("error: .*'actor'.* got signal 15", done.stderr), done.stderr
    assert_nothing_changed(troupe)


def test_a_reader_that_has_had_enough_ends_the_run(troupe):
    script = 'set -o pipefail; "$0" --set n=1000000000 --set actor.how=chatter | head -n 2'
    done = execute(["bash", "-c", script, troupe.out / "launch.sh"], troupe.folder)
    assert (done.returncode, done.stdout, done.stderr) == (141, "token 0\ntoken 1\n", "")


def test_a_slow_reader_loses_nothing(troupe):
    with troupe.start("--set", "n=40000", "--set", "actor.how=chatter") as run:
        time.sleep(1)
        done = run.finish()
    lines = done.stdout.splitlines()
    lines.remove("finished after 40000")
    assert lines == [f"token {n}" for n in range(40000)]
    assert 0 < troupe.report()["run_seconds"] < troupe.report()["seconds"]


def test_progress_shows_on_a_terminal_and_vanishes(troupe):
    ours, theirs = pty.openpty()
    shown = b""
    with troupe.start(*FOREVER, stderr=theirs) as run:
        os.close(theirs)
        while b"tokens" not in shown:
            shown += os.read(ours, 4096)
        run.process.terminate()
        with contextlib.suppress(OSError):  # That is how a terminal ends.
            while text := os.read(ours, 4096):
                shown += text
        assert run.finish().stdout.startswith("stopped")
    os.close(ours)
    assert re.search(rb"\r\w+: \d+ tokens, \d:\d\d elapsed\x1b\[K", shown)
    remaining = [line.rpartition(b"\r")[2] for line in shown.split(b"\r\n")]
    assert not any(b"elapsed" in line for line in remaining)


@pytest.mark.parametrize("how", ["nothing", "fail"])
def test_the_trace_has_every_host(troupe, how):
    with troupe.start("--trace", "--set", f"actor.how={how}") as run:
        assert run.finish().returncode == (how == "fail")
    trace = json.loads((troupe.out / "trace.json").read_text())
    assert trace["otherData"] == {"udop_trace": 1}
    events = trace["traceEvents"]
    spans = [event for event in events if event["ph"] == "X"]
    assert min(span["ts"] for span in spans) == 0
    named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    assert {(span["pid"], span["tid"]) for span in spans} <= named

    def firings(name):
        found = {
            span["args"]["firing"]: span for span in spans if (span["name"], span["cat"]) == (name, "kernel")
        }
        assert {span["pid"] for span in found.values()} == {
            troupe.last_plan["stages"][name]["workers"][0]["host"]
        }
        return found

    assert all(firings("ticks")[n]["ts"] < firings("actor")[n]["ts"] for n in range(3))
    assert any(span["cat"] == "send" for span in spans) == (troupe.last_plan["hosts_used"] > 1)


def test_timings_go_where_they_are_asked_for(troupe):
    assert troupe.launch("--timings", "raw.json").returncode == 0
    stages = json.loads((troupe.folder / "elsewhere/raw.json").read_text())["stages"]
    assert {stage["node"]: stage["firings"] for stage in stages}["actor"] == 5
    for words in (["--stall-after", "soon"], ["--trace", "file.json"], ["--no-wait"]):
        assert troupe.launch(*words).returncode == 2
    done = troupe.launch("--trace=missing/trace.json")
    assert (done.returncode, done.stdout) == (1, "") and "missing/trace.json" in done.stderr


def test_the_cpu_mask_is_kept(troupe):
    for cpus in ({min(os.sched_getaffinity(0))}, os.sched_getaffinity(0)):
        words = ["taskset", "--cpu-list", ",".join(map(str, cpus)), troupe.out / "launch.sh"]
        done = execute([*words, "--set", "actor.how=describe"], troupe.folder)
        assert f"cpus {len(cpus)}," in done.stdout, done.stderr
