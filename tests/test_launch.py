"""launch.sh: settings, the report, signals, failures and debugging."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from harness import ENV, edge, node
from hosts import processes_of

KERNELS = """#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
/// UDOP Twice
/// + int64 in
/// - int64 out
/// FLOPS 1000
/// KERNEL twice
/// > Twice
/// @cpu
void twice(const long *in, long *out) {
    long doubled = 2 * *in;
    *out = doubled;
}
/// UDOP Act
/// + int64 in
/// PARAM string how = "print"
/// PARAM string text = ""
/// KERNEL act
/// > Act
/// @cpu
void act(const long *in, const char *how, const char *text) {
    if (!strcmp(how, "print")) printf("%ld%s\\n", *in, text);
    if (!strcmp(how, "read")) putchar(getchar());
    if (!strcmp(how, "kill")) raise(SIGKILL);
    if (!strcmp(how, "exit")) _exit(3);
    if (!strcmp(how, "overflow")) ((volatile char *)malloc(1))[*in + 1] = 0;
    if (!strcmp(how, "hang")) {
        if (fork() == 0 && setsid()) puts("hanging"), fflush(stdout);
        for (;;) pause();
    }
}
"""


def build(app, hosts, *flags):
    app.use("scalars.c")
    app.write("act.c", KERNELS)
    app.includes.append("act.c")
    app.cluster(hosts, 3 // hosts)
    app.graph(
        {"count": node("Counter", {"limit": "n"}), "twice": node("Twice"), "actor": node("Act")},
        [edge("count.out", "twice.in"), edge("twice.out", "actor.in")],
        params={"n": 2},
    )
    app.compile("--scheduler", "greedy", *flags)


@pytest.mark.parametrize("hosts", [1, 3])
def test_settings_wrapper_and_report(app, hosts):
    build(app, hosts)
    text = ' "it\'s" $HOME : *'
    done = app.launch("--set", "n=3", "--set", f"actor.text={text}")
    assert done.stdout.splitlines() == [f"{n}{text}" for n in (0, 2, 4)], done.stderr
    assert done.stderr.split()[:7] == ["node", "firings", "kernel", "s", "other", "s", "GFLOPS"]

    report = json.loads((app.out / "report.json").read_text())
    twice = report["stages"]["twice"]
    assert (twice["firings"], twice["iterations"]) == (3, 3)
    assert twice["gflops"] == pytest.approx(3000 / twice["seconds"] / 1e9)
    assert "gflops" not in report["stages"]["actor"]
    assert (report["bytes_between_hosts"] > 0) == (hosts > 1)

    done = app.launch(env={"UDOP_WRAPPER": "sh -c 'echo wrapped; exec \"$@\"' sh"})
    assert sorted(done.stdout.split()) == ["0", "2"] + ["wrapped"] * hosts

    done = app.launch("--set", "m=3")
    assert (done.returncode, done.stdout, done.stderr.count("error")) == (1, "", 1)
    assert app.launch("--set", "n").returncode == 2
    assert "  actor.how = print\n" in app.launch("--help").stdout


def test_whatever_decides_no_shape_can_be_set(app):
    app.use("scalars.c")
    app.write(
        "scale.c",
        """/// UDOP Scale
/// + int64[N] in
/// - int64 out reduce(sum)
/// PARAM int factor = 2
/// PARAM int most = 2
/// SPLIT N
/// FLOPS factor*N
/// KERNEL scale
/// > Scale
/// @cpu
/// REQUIRE N <= most
void scale(const long *in, long *out, int factor, long N_begin, long N_end) {
    for (long i = N_begin; i < N_end; i++) *out += factor * in[i];
}
""",
    )
    app.includes.append("scale.c")
    app.graph(
        {"ramp": node("Ramp", count=3), "scale": node("Scale", parallel=2), "show": node("Show")},
        [edge("ramp.out", "scale.in"), edge("scale.out", "show.in", delay=1, initial="first")],
        params={"first": 5},
    )
    assert app.run().split() == ["5", "0", "2", "6"]

    done = app.launch("--set", "scale.factor=10", "--set", "first=7")
    assert done.stdout.split() == ["7", "0", "10", "30"], done.stderr
    scale = app.report()["stages"]["scale"]
    assert scale["gflops"] == pytest.approx(10 * (1 + 2 + 3) / scale["seconds"] / 1e9)
    assert "expected an integer" in app.launch("--set", "first=0.5").stderr

    done = app.launch("--set", "scale.most=1")
    assert done.returncode == 1
    assert "firing 2: REQUIRE N <= most of kernel scale does not hold for N = 3, most = 1" in done.stderr


def test_standard_input_reaches_one_host(app):
    build(app, 1)
    command = [app.out / "launch.sh", "--set", "actor.how=read"]
    assert subprocess.run(command, input=b"ok", capture_output=True, check=True).stdout == b"ok"


@pytest.mark.parametrize(
    "hosts, lost",
    [
        (1, "host 0 (localhost), which ran nodes 'count', 'twice' and 'actor',"),
        (3, "host 2 (localhost), which ran node 'actor',"),
    ],
)
def test_a_lost_process_is_reported_with_its_nodes(app, hosts, lost):
    build(app, hosts)
    for how, end in [("kill", "was killed by signal 9 (Killed)"), ("exit", "exited with status 3")]:
        assert app.launch().returncode == 0
        done = app.launch("--set", f"actor.how={how}")
        assert (done.returncode, done.stdout) == (1, "")
        assert f"launch.sh: error: {lost} {end}\n" in done.stderr
        assert not (app.out / "report.json").exists()
        assert not processes_of(app)


@pytest.mark.parametrize("hosts", [1, 3])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_behind(app, hosts, stop):
    build(app, hosts)
    before = set(os.listdir(app.out))
    command = [app.out / "launch.sh", "--set", "actor.how=hang", "--stall-after", "2"]
    with subprocess.Popen(
        command,
        env=ENV,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        assert process.stdout.readline() == b"hanging\n"
        process.send_signal(stop)
        assert process.wait(60) == 128 + stop
    assert not processes_of(app)
    assert set(os.listdir(app.out)) == before


@pytest.mark.parametrize("size, index", [(5, "N"), (5, "-1"), (10**6, "N")])
def test_debug_builds_a_kernel_that_writes_outside_its_port_and_catches_it(app, size, index):
    app.write(
        "wild.c",
        f"""/// UDOP Wild
/// - float[N] out
/// KERNEL wild
/// > Wild
/// @cpu
void wild(float *out, long N) {{ out[{index}] = 1; __builtin_trap(); }}
""",
    )
    app.includes.append("wild.c")
    app.graph(
        {"wild": node("Wild", {"N": size}), "write": app.writer("result")}, [edge("wild.out", "write.in")]
    )
    app.compile("--debug")
    done = app.launch()
    assert done.returncode == 1
    assert all(word in done.stderr for word in ("WRITE of size 4", "wild.c:6")), done.stderr


def test_debug_finds_an_overflow_and_stops_at_a_breakpoint(app):
    build(app, 1, "--debug")
    assert app.launch().stdout == "0\n2\n"
    done = app.launch("--set", "actor.how=overflow")
    assert done.returncode == 1
    assert all(word in done.stderr for word in ("heap-buffer-overflow", "act.c:29", "actor")), done.stderr

    if not shutil.which("gdb"):
        pytest.skip("there is no gdb")
    commands = ["break act.c:15 if *in == 1", "run", "print doubled"]
    done = app.launch("--gdb", "--", "-batch", *(f"-ex={command}" for command in commands))
    assert "*out = doubled;\n$1 = 2\n" in done.stdout, done.stdout + done.stderr
