"""Shell scripts that run beside a small file system of their own."""

import pytest
from harness import execute


def run_with_small_disk(folder, size, script, *words, env=None):
    """The script runs in the folder, where `disk/` holds `size` bytes. It has the words as $1 and on."""
    (folder / "disk").mkdir(exist_ok=True)
    mounted = f"mount -t tmpfs -o size={size} none disk && echo mounted || exit\n{script}"
    done = execute(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", mounted, "sh", *words], folder, env=env
    )
    if not done.stdout.startswith("mounted\n"):
        pytest.skip("this user cannot mount a file system")
    done.stdout = done.stdout.removeprefix("mounted\n")
    return done
