"""Runs libFuzzer on each parser. `./dev test fuzz` builds udop-fuzz, and calls this."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-fuzz"
QUICK_RUNS = 1500
# Most inputs pass through a file, which is ten times as slow on a disk.
IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None

KERNELS = ["tests/kernels/*.*", "tests/released/*/kernels.*", "components/*/*.cpp", "himeno/*.f90"]
# Beside those in fuzz/seeds/, the project's own files start the search.
SAMPLES = {
    "annotations": KERNELS,
    "signatures": KERNELS,
    "expression": [],
    "graph": [],
    "cluster": ["clusters/*.json"],
    "npy": [],
    "csv": [],
    "trace": ["tests/released/*/trace.bin"],
}


def survives(parser: str, seconds: int | None) -> bool:
    with tempfile.TemporaryDirectory(dir=IN_MEMORY) as name:
        (seeds := Path(name) / "seeds").mkdir()
        patterns = [f"fuzz/seeds/{parser}/*", *SAMPLES[parser]]
        for index, sample in enumerate(sorted(path for pattern in patterns for path in ROOT.glob(pattern))):
            shutil.copyfile(sample, seeds / str(index))
        words: list[str | Path] = [f"--parser={parser}", f"-artifact_prefix={BUILD}/{parser}-"]
        words += ["-max_len=4096", "-timeout=30", "-rss_limit_mb=4096"]
        if seconds is None:
            words += ["-seed=1", f"-runs={QUICK_RUNS}", seeds]
        else:  # A long search goes on from what the last one learnt.
            (corpus := BUILD / "corpus" / parser).mkdir(parents=True, exist_ok=True)
            words += [f"-max_total_time={seconds}", "-entropic_scale_per_exec_time=1", corpus, seeds]
        done = subprocess.run(
            [BUILD / "bin/udop-fuzz", *words],
            cwd=name,
            env=os.environ | {"TMPDIR": name},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=(seconds or 0) + 300,
            check=False,
        )
    lines = [line for line in done.stderr.splitlines() if not line.startswith(("#", "\tNEW_FUNC"))]
    print(f"{parser}: " + "\n".join(lines[-1:] if done.returncode == 0 else lines[-70:]), flush=True)
    return done.returncode == 0


def main() -> int:
    command = argparse.ArgumentParser(prog="./dev test fuzz", description="Fuzzes the parsers.")
    command.add_argument("--seconds", type=int, help="search for so long in each, from a new seed")
    command.add_argument("--parser", action="append", choices=SAMPLES, help="only this one; may be repeated")
    options = command.parse_args()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda name: survives(name, options.seconds), options.parser or SAMPLES))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
