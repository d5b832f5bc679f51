"""What the benchmarks share."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
UDOPC = os.environ.get("UDOPC") or ROOT / "build/bin/udopc"
WORKERS = 2

Command = Sequence[str | Path]


def add_rounds(parser: argparse.ArgumentParser, default: int) -> None:
    def positive(text: str) -> int:
        if not text.isdecimal() or int(text) == 0:
            raise argparse.ArgumentTypeError("must be a whole number, and at least 1")
        return int(text)

    parser.add_argument(
        "--rounds", type=positive, default=default, help="turns of each program (default: %(default)s)"
    )


def execute(command: Command, folder: Path | None = None) -> tuple[str, int]:
    """Returns the standard output, and the peak resident bytes of the largest process."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            sys.exit(f"{err.read()}failed: {' '.join(map(str, command))}")
        return out.read(), usage.ru_maxrss * 1024


def printed(name: str, text: str) -> float:
    match = re.search(rf"^{name} = (\S+)$", text, re.MULTILINE)
    if not match:
        sys.exit(f"no {name} in this output:\n{text}")
    return float(match[1])


def describe_tiling(stage: dict[str, Any]) -> str:
    tiling = stage.get("tiling")
    return f"{tiling['depth']} deep, {' x '.join(map(str, tiling['tile']))}" if tiling else "untiled"


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    return "GPU 0" in subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
