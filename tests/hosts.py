"""Separate hosts and a Slurm on this machine, and runs that a test interferes with."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import ENV, App, edge, execute, node

SCRIPTS = Path(__file__).parent / "cluster"
FOREVER = ("--set", f"n={10**12}", "--set", "ticks.microseconds=1000")


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


class Hosts:
    """The machines "head" and node1…nodeN."""

    def __init__(self, name, count, script):
        self.name = f"{name}{os.getpid()}"
        self.names = ["head", *(f"node{n + 1}" for n in range(count))]
        self.state = Path("/run/testhosts") / self.name
        self.script = ["env", f"TESTHOSTS={self.name}", SCRIPTS / script]
        self.on_head = [*self.script, "run", *(["head"] if script == "testhosts.sh" else [])]

    def run(self, *words, cwd="/", env=None):
        return execute([*self.on_head, *words], cwd, 120, env)

    def ip(self, host, *words):
        done = execute(["ip", "netns", "exec", f"{self.name}-{host}", *words], "/")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def received_bytes(self, interface):
        counter = f"/sys/class/net/{interface}/statistics/rx_bytes"
        return np.array([int(self.ip(host, "cat", counter)) for host in self.names[1:]])

    def leftovers(self):
        found = [str(path) for path in self.state.glob("host/*/*/*")]
        for host in self.names:
            for process in execute(["ip", "netns", "pids", f"{self.name}-{host}"], "/").stdout.split():
                with contextlib.suppress(OSError):
                    found.append(Path(f"/proc/{process}/comm").read_text().strip())
        return [name for name in found if name not in ("munged", "slurmctld", "slurmd", "slurmscriptd")]

    def assert_clean(self):
        with contextlib.suppress(AssertionError):
            wait_until(lambda: not self.leftovers(), "the hosts to be clean", 15)
        found = self.leftovers()
        for path in self.state.glob("host/*/*/*"):  # The next test is not to blame for them.
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        assert found == []


@contextlib.contextmanager
def started_hosts(name, count, script="testhosts.sh", env=None):
    if os.geteuid() != 0:
        pytest.skip("test hosts need root")
    for program in [
        "ip",
        "unshare",
        *(["slurmctld", "slurmd", "munged", "sbatch"] if "slurm" in script else []),
    ]:
        if not shutil.which(program):
            pytest.skip(f"test hosts need {program}")
    if (
        execute(["unshare", "--net", "--mount", "--uts", "mount", "-t", "tmpfs", "x", "/run"], "/").returncode
        != 0
    ):
        pytest.skip("test hosts need namespaces, which this system does not allow")
    hosts = Hosts(name, count, script)
    done = execute([*hosts.script, "up", count], "/", env=env)
    assert done.returncode == 0, done.stderr
    try:
        yield hosts
    finally:
        execute([*hosts.script, "down"], "/")


def compile_with_costs(app, rows, *flags, graph="graph.json", env=None):
    keys = ("node", "kernel", "parallel")
    app.write("costs.json", {"costs": [dict(zip(keys, row, strict=True), seconds=0.001) for row in rows]})
    app.env = env
    return app.compile("--scheduler", "greedy", "--costs", "costs.json", *flags, graph=graph)


def build_troupe(folder, hosts, env=None, **cluster):
    """ticks → actor → tally, and a file of what the actor passed on. Each node has a core of its own."""
    app = App(folder)
    app.use("troupe.c")
    app.write("cluster.json", {"hosts": hosts, **cluster})
    app.hardware = ["--hw", "cluster.json"]
    app.graph(
        {
            "ticks": node("Ticks", {"limit": "n"}),
            "actor": node("Actor"),
            "tally": node("Tally"),
            "write": app.writer("result", stream=True),
        },
        [edge("ticks.out", "actor.in"), edge("actor.out", "tally.in"), edge("actor.out", "write.in")],
        params={"n": 5},
    )
    app.last_plan = compile_with_costs(
        app, [(name, name, 1) for name in ("ticks", "actor", "tally")], env=env
    )
    return app


class Running:
    """A command in a process group of its own, which does not outlive the `with` block."""

    def __init__(self, *words, env=None, stderr=subprocess.PIPE):
        self.process = subprocess.Popen(
            ["env", "--default-signal", *map(str, words)],
            env=ENV | (env or {}),
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def await_line(self, text, stream="stdout"):
        pipe = getattr(self.process, stream)
        while True:
            assert select.select([pipe], [], [], 90)[0], f"waited in vain for {text}"
            line = pipe.readline().decode()
            assert line, f"it ended before {text}: {self.finish()}"
            if text in line:
                return line

    def await_actor(self):
        """Gives the id of the process that the actor runs in."""
        return int(self.await_line("acting").split()[1])

    def finish(self):
        out, err = self.process.communicate(timeout=90)
        return subprocess.CompletedProcess([], self.process.returncode, out.decode(), (err or b"").decode())


def processes_of(app):
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if os.fsencode(app.out) in entry.read_bytes():
                found.append(entry.parent.name)
    return found


def parent_of(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])
