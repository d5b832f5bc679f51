"""Runs a writer on a file system that has no room left."""

import contextlib
import subprocess
from pathlib import Path

import pytest


@contextlib.contextmanager
def small_disk(folder):
    """Mounts 1 MiB on the folder for one process only, and gives the path by which others reach it."""
    script = 'mount -t tmpfs -o size=1m none "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user cannot mount a file system")
        yield Path(f"/proc/{holder.pid}/root{folder}")


def fill(path, room):
    with path.open("wb", buffering=0) as file:
        with contextlib.suppress(OSError):
            while True:
                file.write(bytes(65536))
        file.truncate(file.tell() - room)


def results_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if ".partial" not in path.name}


def check_full_disk(folder, name, write, rooms=(0,)):
    """`write(path)` launches. With each room in bytes it must say why it fails, lose nothing and recover."""
    with small_disk(folder) as disk:
        assert write(disk / name).returncode == 0
        earlier = results_in(disk)
        for room in rooms:
            fill(disk / "filler", room)
            done = write(disk / name)
            (disk / "filler").unlink()
            assert done.returncode == 1, done.stderr
            assert f"cannot write {disk}/" in done.stderr and "No space left" in done.stderr, done.stderr
            assert results_in(disk) == earlier
        assert write(disk / name).returncode == 0
        assert sorted(path.name for path in disk.iterdir()) == sorted(earlier)
