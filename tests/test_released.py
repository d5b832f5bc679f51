"""What users stored with a release opens whole in every later one. Files in released/ are never changed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import UDOPC, execute

RELEASES = Path(__file__).parent / "released"
CLTRACE = Path(UDOPC).with_name("udop-cltrace")


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir()))
def stored(request, app):
    shutil.copytree(RELEASES / request.param, app.folder, dirs_exist_ok=True)
    return app


def output_of(app, *words):
    done = app.udopc(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_graph_and_its_kernels_give_the_same_result(stored):
    stored.run("--costs", "costs.json")
    assert np.array_equal(stored.take("totals"), [21108.25, 42200.5, 63376.75, 84637.0])


def test_the_declarations_mean_the_same(stored):
    udops = {udop["name"]: udop for udop in json.loads(output_of(stored, "list", ".", "--json"))["udops"]}
    coarsen, scale, listen = udops["Coarsen"], udops["Scale"], udops["Listen"]
    assert [halo["mode"] for halo in coarsen["inputs"][0]["halo"].values()] == ["periodic", "mirror"]
    assert (coarsen["split"], coarsen["outputs"][1]["reduce"]) == (["h", "w"], "max")
    assert scale["types"]["T"] == ["float", "complex64"]
    assert [param["name"] for param in listen["params"]] == ["N", "socket", "greeting", "echo"]
    assert listen["stream"] and listen["effects"]


def test_the_cluster_takes_a_plan_with_no_warning(stored):
    done = stored.udopc("check", "graph.json", "--hw", "cluster.json")
    assert (done.returncode, done.stderr) == (0, "")
    flags = ["--hw", "cluster.json", "--costs", "costs.json", "--plan-only"]
    plan = stored.compile(*flags)
    assert plan["hosts_used"] >= 2 and any("tcp" in channel["transports"] for channel in plan["channels"])


def test_the_database_and_its_export_hold_every_row(stored):
    exported = json.loads((stored.folder / "times.json").read_text())["times"]
    output_of(stored, "profile", "--db", "imported.db", "--import", "times.json")
    for database in ("profile.db", "imported.db"):
        rows = json.loads(output_of(stored, "profile", "--db", database, "--list", "--json"))["times"]
        assert len(rows) == len(exported) == 4
        assert all(row.items() >= old.items() for row, old in zip(rows, exported, strict=True))


@pytest.mark.skipif(not CLTRACE.exists(), reason="udop-cltrace is not built")
def test_the_opencl_trace_gives_the_same_findings(stored):
    done = execute([CLTRACE, "-o", "out", "--from", "trace.bin"], stored.folder)
    assert done.returncode == 0 and "Commands: 24. Kernel launches: 8." in done.stdout, done.stderr
    analysis = json.loads((stored.out / "analysis.json").read_text())
    assert {finding["kind"] for finding in analysis["findings"]} == {"access-mode", "host-dependency"}
    assert analysis["warnings"] == []
