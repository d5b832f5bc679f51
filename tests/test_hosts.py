"""launch.sh on separate hosts, through each kind of mpirun."""

import os
import re
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import App, edge, execute, node
from hosts import FOREVER, Running, build_troupe, compile_with_costs, started_hosts

NODES = [{"names": "node[1-4]", "cores": 1}]


@pytest.fixture(scope="module")
def cluster():
    with started_hosts("hosts", 4, env={"TESTHOSTS_DECOY": "1"}) as hosts:
        yield hosts


@pytest.fixture
def hosts(cluster):
    yield cluster
    (cluster.state / "hidden").write_text("")
    cluster.assert_clean()


@pytest.fixture(scope="module", params=["tcp", "mpi"])
def troupe(request, cluster, tmp_path_factory):
    return build_troupe(tmp_path_factory.mktemp(request.param), NODES, network={"transport": request.param})


def mpi_environment(library):
    if library == "Open MPI 5":
        if not (prefix := os.environ.get("UDOP_TEST_OPENMPI5")):
            pytest.skip("UDOP_TEST_OPENMPI5 names no prefix of Open MPI 5")
        return {"MPICXX": f"{prefix}/bin/mpicxx", "OMPI_CXX": "g++"}
    if not shutil.which("mpicxx.mpich"):
        pytest.skip("MPICH is not installed")
    return {"MPICXX": "mpicxx.mpich"}


def machine_of(app, name):
    return f"node{app.last_plan['stages'][name]['workers'][0]['host'] + 1}"


def test_a_run_completes_and_keeps_our_gpu_list_at_home(hosts, troupe):
    done = hosts.run(
        troupe.out / "launch.sh", "--set", "actor.how=describe", env={"CUDA_VISIBLE_DEVICES": "7"}
    )
    assert done.returncode == 0, done.stderr
    assert "GPUs all\n" in done.stdout and "finished after 5\n" in done.stdout
    assert list(troupe.take("result")) == [0, 1, 2, 3, 4]


def test_a_killed_program_is_named(hosts, troupe):
    done = hosts.run(troupe.out / "launch.sh", *FOREVER, "--set", "actor.how=kill")
    assert done.returncode == 1
    assert re.search(rf"\({machine_of(troupe, 'actor')}\).*'actor'.* was killed by signal 9", done.stderr), (
        done.stderr
    )
    assert not (troupe.folder / "result.npy").exists()


def test_a_cut_link_ends_both_sides(hosts, troupe):
    machine = machine_of(troupe, "actor")
    words = [*hosts.on_head, troupe.out / "launch.sh", *FOREVER, "--set", "actor.how=greet"]
    with Running(*words, env={"UDOP_SILENCE_SECONDS": "4"}) as run:
        run.await_actor()
        hosts.ip("head", "ip", "link", "set", machine.replace("node", "port"), "down")
        try:
            done = run.finish()
            hosts.assert_clean()
        finally:
            hosts.ip("head", "ip", "link", "set", machine.replace("node", "port"), "up")
            for host in hosts.names:
                hosts.ip(host, "ip", "neighbour", "flush", "all")
    assert done.returncode == 1
    assert re.search(rf"\({machine}\).*'actor'.* is cut off", done.stderr), done.stderr


STRAY = """import socket, sys
for address in sys.argv[1:]:
    ip, port = address.rsplit(":", 1)
    for message in (b"", b"GET / HTTP/1.0\\r\\n\\r\\n", b"0" * 72, bytes(range(256)) * 64):
        with socket.create_connection((ip, int(port)), 30) as stray:
            stray.sendall(message)
"""


def test_strays_harm_nothing_and_no_command_line_has_the_secret(hosts, troupe):
    with Running(*hosts.on_head, troupe.out / "launch.sh", *FOREVER, "--set", "actor.how=greet") as run:
        program = run.await_actor()
        assert b"UDOP_SECRET" not in Path(f"/proc/{program}/environ").read_bytes()
        addresses = []
        for host in hosts.names:
            for process in execute(["ip", "netns", "pids", f"{hosts.name}-{host}"], "/").stdout.split():
                assert not re.search(rb"[0-9a-f]{64}", Path(f"/proc/{process}/cmdline").read_bytes())
            sockets = hosts.ip(host, "ss", "-Hltnp").splitlines()
            addresses += [line.split()[3] for line in sockets if re.search('"control"', line)]
            if "tcp" in troupe.folder.name:
                addresses += [line.split()[3] for line in sockets if re.search('"role', line)]
        assert addresses and all(address.startswith("10.77.0.") for address in addresses)
        hosts.ip("head", sys.executable, "-c", STRAY, *addresses)
        run.process.send_signal(signal.SIGINT)
        done = run.finish()
    assert done.returncode == 130 and "error" not in done.stderr, done.stderr
    assert done.stdout == f"stopped after {len(troupe.take('result.partial'))}\n"


def test_a_missing_host_or_interface_is_named(hosts, tmp_path):
    app = build_troupe(tmp_path, NODES, network={"transport": "tcp", "interface": "ib0"})
    done = hosts.run(app.out / "launch.sh")
    assert done.returncode == 1 and "there is no network interface 'ib0'" in done.stderr, done.stderr
    app = build_troupe(tmp_path, [{"names": "node[1,9,2,3]", "cores": 1}], network={"transport": "tcp"})
    done = hosts.run(app.out / "launch.sh")
    assert done.returncode == 1 and "node9" in done.stderr and "before the run began" in done.stderr, (
        done.stderr
    )


@pytest.mark.parametrize("library", ["MPICH", "Open MPI 5"])
def test_programs_get_the_mpirun_of_their_own_mpi(hosts, tmp_path, library):
    app = build_troupe(tmp_path, NODES, env=mpi_environment(library))
    done = hosts.run(app.out / "launch.sh", "--set", "actor.how=describe", env={"CUDA_VISIBLE_DEVICES": "7"})
    assert done.returncode == 0 and "GPUs all\n" in done.stdout and "finished after 5\n" in done.stdout, (
        done.stderr
    )
    done = hosts.run(app.out / "launch.sh", *FOREVER, "--set", "actor.how=abort")
    assert done.returncode == 1 and "node 'actor' crashed" in done.stderr, done.stderr
    done = hosts.run(app.out / "launch.sh", env={"UDOP_MPIRUN": "mpirun.openmpi"})
    assert (
        done.returncode == 1
        and f"built with {library}, but mpirun.openmpi belongs to Open MPI 4" in done.stderr
    )

    local = build_troupe(tmp_path, [{"count": 4, "cores": 1}], env=mpi_environment(library))
    assert hosts.run(local.out / "launch.sh").stdout == "finished after 5\n"


def test_make_follows_a_change_of_mpi(tmp_path):
    app = build_troupe(tmp_path, [{"count": 4, "cores": 1}], env=mpi_environment("MPICH"))
    assert execute(["make", "--question"], app.out).returncode == 0
    done = execute(["make", "MPICXX=mpicxx.openmpi", "RUNTIME_OPTIMIZE=-O0"], app.out)
    assert done.returncode == 0 and "udop/base" not in done.stdout, done.stderr
    assert (app.out / "build/mpi").read_text().startswith("Open MPI")
    assert app.launch().stdout == "finished after 5\n"


@pytest.mark.parametrize("transport", ["tcp", "mpi"])
def test_hosts_need_not_see_our_files(hosts, tmp_path, transport):
    app = App(tmp_path)
    app.use("plane.c")
    cluster = {"hosts": [{"names": "node[1-4]", "cores": 2}], "network": {"transport": transport}}
    app.write("cluster.json", {**cluster, "shared_files": False})
    app.hardware = ["--hw", "cluster.json"]
    u = np.random.default_rng(0).random((1200, 1000), np.float32)
    app.graph(
        {"u": app.reader("u", u), "smooth": node("Smooth", parallel=[5, 1]), "result": app.writer("result")},
        [edge("u.out", "smooth.u"), edge("smooth.next", "result.in")],
    )
    assert compile_with_costs(app, [("smooth", "smooth", 5)])["hosts_used"] >= 3
    (hosts.state / "hidden").write_text(str(tmp_path))
    assert execute([*hosts.script, "run", "node1", "ls", tmp_path], "/").stdout == ""

    done = hosts.run(app.out / "launch.sh", "--probe", "smooth.next=probed.npy", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    result = np.load(tmp_path / "result.npy")
    around = u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1]
    np.testing.assert_allclose(result[1:-1, 1:-1], around / 4, atol=1e-6)
    np.testing.assert_array_equal(app.take("probed"), result)

    np.save(tmp_path / "u.npy", u[1:])
    done = hosts.run(app.out / "launch.sh")
    assert done.returncode == 1 and "u.npy holds float[1199][1000]" in done.stderr, done.stderr
    np.testing.assert_array_equal(app.take("result"), result)


def test_a_drain_without_shared_files_keeps_the_earlier_result(hosts, tmp_path):
    app = build_troupe(tmp_path, NODES, network={"transport": "tcp"}, shared_files=False)
    np.save(tmp_path / "result.npy", [42])
    (hosts.state / "hidden").write_text(str(tmp_path))
    with Running(*hosts.on_head, app.out / "launch.sh", *FOREVER, "--set", "actor.how=greet") as run:
        run.await_actor()
        run.process.terminate()
        done = run.finish()
    assert done.returncode == 143 and f"wrote {tmp_path}/result.partial.npy" in done.stderr, done.stderr
    assert done.stdout == f"stopped after {len(app.take('result.partial'))}\n"
    assert list(app.take("result")) == [42]
