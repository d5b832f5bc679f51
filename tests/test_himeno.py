"""Every kernel in himeno/ that needs no GPU, the cluster files and the first example."""

import platform
import re
from pathlib import Path

import numpy as np
import pytest
from harness import PROJECT, hosts_of
from references import check_random_himeno

HIMENO = PROJECT / "himeno/himeno.json"


def needs_feature(feature):
    present = platform.machine() == "x86_64" and feature in Path("/proc/cpuinfo").read_text().split()
    return pytest.mark.skipif(not present, reason=f"this CPU lacks {feature}")


@pytest.mark.parametrize(
    "kernel",
    [
        "jacobi_fortran",
        "jacobi_opencl",
        pytest.param("jacobi_avx2", marks=needs_feature("avx2")),
        pytest.param("jacobi_avx512", marks=needs_feature("avx512f")),
    ],
)
def test_kernel_has_the_bits_of_plain_c(app, kernel):
    shape = (5, 71, 53)  # More than one band of rows, and rows that are no whole number of vectors.
    app.cluster(1, 1)
    plain = check_random_himeno(app, shape, kernel="jacobi_c", parallel=1)
    app.cluster(1, 8, opencl=[{"type": "cpu"}])
    for parts in ([1, 1, 1], [1, 1, 8]):  # The second leaves rows shorter than a vector.
        np.testing.assert_array_equal(check_random_himeno(app, shape, kernel=kernel, parallel=parts), plain)


@pytest.mark.parametrize("cluster, workers, hosts", [("local", 2, 1), ("four-hosts", 4, 4)])
def test_himeno_on_the_local_clusters(app, cluster, workers, hosts):
    app.hardware = ["--hw", PROJECT / f"clusters/{cluster}.json"]
    printed = app.run(
        "--set", "n=32", "--set", "sweeps=3", "--set", f"jacobi.parallel={workers}", graph=HIMENO
    )
    assert float(re.fullmatch(r"gosa = (\S+)\n", printed)[1]) == pytest.approx(6.229796e-3, rel=1e-3)
    assert len(hosts_of(app.last_plan, "jacobi")) == hosts


def test_a_seed_gives_random_coefficients_that_no_plan_changes(app):
    def coefficients(seed, workers):
        settings = ["n=16", "sweeps=1", f"source.seed={seed}", f"source.parallel={workers}"]
        app.compile("--set=jacobi.kernel=jacobi_c", *(f"--set={word}" for word in settings), graph=HIMENO)
        probed, _ = app.probe("source.a", "source.b", "source.c", "source.bnd", "source.wrk")
        return np.concatenate([array.reshape(-1, 16 * 16 * 32) for array in probed.values()])

    app.cluster(1, 2)
    drawn = coefficients(1, workers=1)
    np.testing.assert_array_equal(coefficients(1, workers=2), drawn)
    # Only a[3] follows from others.
    independent = np.delete(np.concatenate([drawn, coefficients(2, workers=1)]), [3, 15], axis=0)
    assert np.abs(np.corrcoef(independent) - np.eye(22)).max() < 0.1


def test_himeno_is_planned_for_ricc(app):
    app.hardware = ["--hw", PROJECT / "clusters/ricc.json"]
    costs = [("source", "source_cpp", 64, 0.01), ("jacobi", "jacobi_c", 64, 1.0), ("sink", "sink_c", 1, 1e-5)]
    plan = app.plan(costs, "--set", "n=512", graph=HIMENO)
    assert len(hosts_of(plan, "jacobi")) >= 8


def test_hello_does_what_its_readme_says(app):
    graph = PROJECT / "examples/hello/graph.json"
    greetings = "1: HELLO, WORLD!\n2: HELLO, WORLD!\n3: HELLO, WORLD!\n"
    assert app.run(graph=graph) == greetings
    assert app.launch("--set", "name=cluster", "--set", "times=1").stdout == "1: HELLO, CLUSTER!\n"
    app.hardware = ["--hw", PROJECT / "clusters/four-hosts.json"]
    assert app.run("--set", "shout.parallel=4", graph=graph) == greetings
