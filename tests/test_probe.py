"""`udopc probe`."""

import json
import os

import numpy as np
import pytest
from harness import UDOPC, edge, execute


def test_it_prints_the_cores_that_may_be_used(app):
    core = min(os.sched_getaffinity(0))
    done = execute(["taskset", "--cpu-list", core, UDOPC, "probe"], app.folder)
    assert (done.returncode, done.stderr) == (0, "")
    (host,) = json.loads(done.stdout)["hosts"]
    assert (host["names"], host["cores"]) == ("localhost", 1)
    assert host["cpu"] and {"sse2", "neon"} & set(host["features"])
    number, unit = float(host["memory"][:-3]), {"MiB": 2**20, "GiB": 2**30}[host["memory"][-3:]]
    assert 0 < number * unit <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def test_its_file_is_a_cluster_without_warnings(app):
    done = app.udopc("probe", "-o", "here.json")
    assert (done.returncode, done.stdout) == (0, "")
    assert (app.folder / "here.json").read_text() == app.udopc("probe").stdout
    app.graph({"a": app.reader("a", np.zeros(3)), "b": app.writer("b")}, [edge("a.out", "b.in")])
    done = app.udopc("check", "graph.json", "--hw", "here.json")
    assert (done.returncode, done.stderr) == (0, "")


def test_it_replaces_a_file_only_when_forced(app):
    app.write("cluster.json", "mine")
    done = app.udopc("probe", "-o", "cluster.json")
    assert done.returncode == 1 and "cluster.json exists already" in done.stderr and "--force" in done.stderr
    assert (app.folder / "cluster.json").read_text() == "mine"
    assert app.udopc("probe", "-o", "cluster.json", "--force").returncode == 0
    assert "hosts" in json.loads((app.folder / "cluster.json").read_text())


def test_it_names_a_file_that_it_cannot_write(app):
    done = app.udopc("probe", "-o", "missing/cluster.json")
    assert done.returncode == 1 and "cannot write missing/cluster.json" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["--hosts", "n[2-1]"],
        ["--hosts", "a", "--slurm"],
        ["--hosts", "a", "--hostfile", "b"],
        ["--account", "physics"],
        ["--partition", ""],
        ["--transport", "udp"],
    ],
)
def test_a_wrong_command_line_is_status_2(app, words):
    done = app.udopc("probe", *words)
    assert (done.returncode, done.stdout) == (2, "")


def test_it_names_the_line_of_a_wrong_host_file(app):
    app.write("hosts", "# ours\nlocalhost slots=2\n-oProxy\n")
    done = app.udopc("probe", "--hostfile", "hosts")
    assert done.returncode == 1 and "hosts:3:1: error: a host's name cannot start with '-'" in done.stderr
