"""job.sbatch and launch.sh under a real Slurm."""

import json
import re
import shutil
import signal

import pytest
from harness import PROJECT
from hosts import FOREVER, Running, build_troupe, compile_with_costs, started_hosts, wait_until

NODES = [{"count": 4, "cores": 1, "memory": "2000MiB"}]


@pytest.fixture(scope="module")
def cluster():
    with started_hosts("slurm", 4, "testslurm.sh") as hosts:
        yield hosts


@pytest.fixture
def slurm(cluster):
    yield cluster
    wait_until(lambda: cluster.run("squeue", "--noheader").stdout == "", "the queue to empty")
    cluster.assert_clean()


@pytest.fixture(scope="module")
def troupe(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm") / "100%j 'odd' \"é\" $x #[1]:;*"
    folder.mkdir()
    settings = {
        "partition": "test",
        "time": "5min",
        "setup": ["echo setting up", 'test -z "$SPOIL"'],
        "options": ['--comment=it\'s "#1" $HOME'],
    }
    return build_troupe(folder, NODES, launcher="slurm", slurm=settings, network={"transport": "tcp"})


def await_text(path, text):
    return wait_until(
        lambda: path.exists() and text in path.read_text() and path.read_text(), f"{text} in {path}"
    )


@pytest.mark.parametrize(
    "transport, interface, idle", [("tcp", "eth1", "eth0"), ("mpi", "eth1", "eth0"), ("tcp", "eth0", "eth1")]
)
def test_himeno_runs_on_the_declared_interface(slurm, app, transport, interface, idle):
    network = {"transport": transport, "interface": interface}
    app.write("cluster.json", {"launcher": "slurm", "hosts": [{"count": 3, "cores": 2}], "network": network})
    app.hardware = ["--hw", "cluster.json"]
    rows = [("source", "source_cpp", 1), ("jacobi", "jacobi_c", 4), ("sink", "sink_c", 1)]
    plan = compile_with_costs(
        app, rows, "--set", "n=32", "--set", "sweeps=3", graph=PROJECT / "himeno/himeno.json"
    )
    assert plan["hosts_used"] == 3
    assert "node1" not in (app.out / "job.sbatch").read_text()
    assert (b"libmpi" in (app.out / "bin/role0").read_bytes()) == (transport == "mpi")

    # A copy elsewhere needs nothing of the original.
    copy = shutil.move(app.out, app.folder / "moved here")
    before = {name: slurm.received_bytes(name) for name in (interface, idle)}
    done = slurm.run(
        "sbatch", "--wait", "--output=log", "moved here/job.sbatch", "--set", "sweeps=800", cwd=app.folder
    )
    log = (app.folder / "log").read_text()
    assert done.returncode == 0, log
    assert float(re.search(r"gosa = (\S+)", log)[1]) == pytest.approx(2.853828e-5, rel=1e-3)
    sent = json.loads((copy / "report.json").read_text())["bytes_between_hosts"]
    carried = {name: slurm.received_bytes(name) - before[name] for name in before}
    assert carried[interface].sum() >= sent > 10 * carried[idle].sum()
    assert carried[interface].min() < sent / 100 < sorted(carried[interface])[1]  # The fourth node is idle.


def test_launch_stands_in_for_the_job(slurm, troupe):
    done = slurm.run(troupe.out / "launch.sh", "--set", "n=7")
    assert (done.returncode, done.stdout) == (0, "finished after 7\n"), done.stderr
    assert all(text in done.stderr for text in ("submitted job", "setting up", "The run took"))
    assert troupe.report()["stages"]["actor"]["firings"] == 7

    done = slurm.run(troupe.out / "launch.sh", "--set", "actor.how=kill")
    assert done.returncode == 1 and re.search(r"\(node\d\), which ran .*'actor'", done.stderr), done.stderr
    done = slurm.run(troupe.out / "launch.sh", env={"SPOIL": "1"})
    assert done.returncode == 1 and 'this set-up line failed: test -z "$SPOIL"' in done.stderr
    done = slurm.run(troupe.out / "launch.sh", env={"SBATCH_PARTITION": "nowhere"})
    assert done.returncode == 1 and "cannot submit" in done.stderr and "nowhere" in done.stderr
    assert not list(troupe.out.glob("slurm-*"))


def test_a_signal_drains_a_running_job_and_cancels_a_waiting_one(slurm, troupe):
    with Running(*slurm.on_head, troupe.out / "launch.sh", *FOREVER, "--set", "actor.how=greet") as run:
        run.await_actor()
        run.process.send_signal(signal.SIGINT)
        done = run.finish()
    assert done.returncode == 130 and done.stdout.startswith("stopped after"), done.stderr

    blocker = slurm.run(
        "sbatch", "--parsable", "--exclusive", "--nodes=4", "--output=/dev/null", "--wrap=sleep 100"
    )
    with Running(*slurm.on_head, troupe.out / "launch.sh") as run:
        run.await_line("is pending", "stderr")
        run.process.terminate()
        assert run.finish().returncode == 143
    assert slurm.run("squeue", "--noheader", "--format=%i").stdout == blocker.stdout
    slurm.run("scancel", blocker.stdout.strip())


@pytest.mark.parametrize("end", ["scancel", "time limit"])
def test_a_job_that_nobody_waits_for_drains_and_leaves_its_status(slurm, troupe, tmp_path, end):
    # Time limits count in minutes, so this squeue shows the end of one.
    (tools := tmp_path / "tools").mkdir()
    (tools / "squeue").write_text("#!/bin/sh\necho 0:20 5:00\n")
    (tools / "squeue").chmod(0o755 if end == "time limit" else 0o644)
    words = ["sh", "-c", 'PATH="$0:$PATH" exec "$@"', tools, troupe.out / "launch.sh"]
    done = slurm.run(*words, "--no-wait", *FOREVER, "--set", "actor.how=greet")
    assert done.returncode == 0 and re.fullmatch(r"\d+\n", done.stdout), done.stderr
    job = done.stdout.strip()
    out, err, status = (troupe.out / f"slurm-{job}.{suffix}" for suffix in ("out", "err", "status"))
    await_text(out, "acting")
    details = slurm.run("scontrol", "show", "job", job).stdout
    for text in (
        'Comment=it\'s "#1" $HOME',
        "TimeLimit=00:05:00",
        f"NumNodes={troupe.last_plan['hosts_used']} ",
    ):
        assert text in details
    if end == "scancel":
        slurm.run("scancel", job)
    assert await_text(status, "\n") == "143\n"
    assert "stopped after" in out.read_text(), err.read_text()
    assert ("time limit is near" in err.read_text()) == (end == "time limit")
    assert not (troupe.out / "report.json").exists()
    for path in (out, err, status):
        path.unlink()


def test_launch_runs_inside_an_allocation_that_is_large_enough(slurm, troupe):
    done = slurm.run("salloc", "--nodes=4", troupe.out / "launch.sh")
    assert (done.returncode, done.stdout) == (0, "finished after 5\n"), done.stderr
    assert "setting up" in done.stderr and "submitted" not in done.stderr
    done = slurm.run("salloc", "--nodes=2", troupe.out / "launch.sh")
    assert done.returncode == 1 and "allocation is too small" in done.stderr and "it has 2" in done.stderr


@pytest.mark.parametrize("transport", ["tcp", "mpi"])
def test_unlike_hosts_make_a_heterogeneous_job(slurm, tmp_path, transport):
    kinds = [{"kind": "wide", "count": 1, "cores": 2}, {"kind": "narrow", "count": 2, "cores": 1}]
    app = build_troupe(tmp_path, kinds, launcher="slurm", network={"transport": transport})
    assert (app.out / "job.sbatch").read_text().count("#SBATCH hetjob\n") == 1
    done = slurm.run(app.out / "launch.sh")
    assert (done.returncode, done.stdout) == (0, "finished after 5\n"), done.stderr


def test_mpich_runs_under_srun(slurm, tmp_path):
    if not shutil.which("mpicxx.mpich"):
        pytest.skip("MPICH is not installed")
    app = build_troupe(tmp_path, NODES, env={"MPICXX": "mpicxx.mpich"}, launcher="slurm")
    done = slurm.run(app.out / "launch.sh")
    assert (done.returncode, done.stdout) == (0, "finished after 5\n"), done.stderr


def test_without_shared_files_launch_stays_and_carries_them(slurm, tmp_path):
    app = build_troupe(tmp_path, NODES, launcher="slurm", shared_files=False)
    done = slurm.run(app.out / "launch.sh", env={"UDOP_WRAPPER": "sh -c 'echo $0 >&2; exec $0 \"$@\"'"})
    assert (done.returncode, done.stdout) == (0, "finished after 5\n"), done.stderr
    assert "/udop-host-" in done.stderr
    assert list(app.take("result")) == [0, 1, 2, 3, 4]


def test_a_gpu_worker_counts_within_the_gpus_of_its_job(slurm, tmp_path):
    app = build_troupe(tmp_path, [{"count": 1, "cores": 4}], launcher="slurm")
    # No GPU is needed to see what a program with a GPU worker is started with.
    program = json.loads((app.out / "program.json").read_text())
    program["stages"][1]["workers"][0].append(1)
    (app.out / "program.json").write_text(json.dumps(program))
    env = {
        "UDOP_WRAPPER": "sh -c 'echo $CUDA_DEVICE_ORDER $CUDA_VISIBLE_DEVICES'",
        "CUDA_VISIBLE_DEVICES": "5",
    }
    launch = ["--nodes=1", "--cpus-per-task=4", app.out / "launch.sh"]
    assert slurm.run("salloc", "--gres=gpu:2", *launch, env=env).stdout == "PCI_BUS_ID 0,1\n"
    assert "the plan needs 2 GPUs" in slurm.run("salloc", "--gres=gpu:1", *launch, env=env).stderr
