"""`udopc probe` on separate hosts, and under a real Slurm."""

import json
import shutil

import pytest
from harness import PROJECT, UDOPC
from hosts import started_hosts, wait_until


@pytest.fixture(scope="module")
def hosts():
    with started_hosts("probe", 3) as started:
        yield started


@pytest.fixture(scope="module")
def slurm():
    with started_hosts("probeq", 3, "testslurm.sh") as started:
        yield started


def probe(cluster, app, *words):
    done = cluster.run(UDOPC, "probe", *words, "-o", "cluster.json", cwd=app.folder)
    assert done.returncode == 0, done.stderr
    assert not list(app.folder.glob("udop*"))
    return json.loads((app.folder / "cluster.json").read_text()), done.stderr


def assert_runs_himeno(cluster, app):
    words = [PROJECT / "himeno/himeno.json", "--hw", "cluster.json", "--set", "n=16", "--set", "sweeps=3"]
    done = cluster.run(UDOPC, "check", *words, cwd=app.folder)
    assert (done.returncode, done.stderr) == (0, "")
    flags = ["--set", "jacobi.parallel=5", "--db", "times.db", "--run"]
    done = cluster.run(UDOPC, *words, *flags, cwd=app.folder)
    assert done.returncode == 0 and "gosa = " in done.stdout, done.stderr


def test_like_hosts_become_one_kind_whose_link_is_measured_on_its_interface(hosts, app):
    app.write("hosts", "node3 slots=2\nnode1:4  # the first\n\nnode2\nnode1\n")
    before = hosts.received_bytes("eth1").sum()
    cluster, _ = probe(hosts, app, "--hostfile", "hosts", "--transport", "tcp", "--interface", "eth1")
    assert hosts.received_bytes("eth1").sum() - before > 2**18
    assert [group["names"] for group in cluster["hosts"]] == ["node[1-3]"]
    assert set(cluster["network"]) == {"transport", "interface", "bandwidth", "latency"}
    assert "shared_files" not in cluster
    assert_runs_himeno(hosts, app)


def test_hosts_that_cannot_be_reached_are_named(hosts, app):
    done = hosts.run(UDOPC, "probe", "--hosts", "node[1,7]", "-o", "cluster.json", cwd=app.folder)
    assert done.returncode == 1 and "cannot probe node7: " in done.stderr
    assert "probe node1" not in done.stderr and not list(app.folder.iterdir())


def test_hosts_without_udopc_are_named(hosts, app):
    shutil.copy(UDOPC, hosts.state / "host/head/shm")  # Each host has its own /dev/shm.
    done = hosts.run("/dev/shm/udopc", "probe", "--hosts", "node[1-2]", cwd=app.folder)
    if shutil.which("udopc", path="/usr/local/bin:/usr/bin"):
        pytest.skip("udopc is installed, so the hosts find it")
    assert (
        done.returncode == 1
        and "node[1-2]: udopc is neither at /dev/shm/udopc nor on the PATH" in done.stderr
    )


def test_it_notices_hosts_that_do_not_see_its_folder(hosts):
    done = hosts.run("env", "--chdir=/dev/shm", UDOPC, "probe", "--hosts", "node[1-2]", "--no-link")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["shared_files"] is False


def test_a_partition_is_limited_by_what_slurm_hands_out(slurm, app):
    cluster, said = probe(slurm, app, "--slurm")
    assert (cluster["launcher"], cluster["slurm"]) == ("slurm", {"partition": "test"})
    (group,) = cluster["hosts"]
    assert (group["count"], group["memory"]) == (3, "1.9GiB") and group["cores"] <= 4 and "names" not in group
    assert ("gpus" in group) != ("CUDA finds none" in said)
    assert cluster["network"]["transport"] == "mpi" and "bandwidth" in cluster["network"]
    assert_runs_himeno(slurm, app)


def test_an_unknown_partition_is_named(slurm):
    done = slurm.run(UDOPC, "probe", "--partition", "tset")
    assert done.returncode == 1 and "no partition 'tset'" in done.stderr and "'test'" in done.stderr


def test_a_busy_queue_is_told_and_the_job_withdrawn(slurm, app):
    job = slurm.run(
        "sbatch", "--parsable", "--exclusive", "-N3", "--wrap=sleep 100", cwd=app.folder
    ).stdout.strip()
    try:
        wait_until(lambda: slurm.run("squeue", "-h", "-o%T").stdout == "RUNNING\n", "the job to start")
        done = slurm.run(UDOPC, "probe", "--partition", "test", "--timeout", "7", cwd=app.folder)
        assert done.returncode == 1 and "queue is busy" in done.stderr and "within 7 s" in done.stderr
        wait_until(lambda: slurm.run("squeue", "-h", "-o%i").stdout.split() == [job], "the probe's job to go")
    finally:
        slurm.run("scancel", job)
