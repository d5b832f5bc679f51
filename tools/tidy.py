"""Runs clang-tidy in parallel, and skips what has already passed with the same inputs."""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CLANG_TIDY = "clang-tidy-22" if shutil.which("clang-tidy-22") else "clang-tidy-16"
CLANG = CLANG_TIDY.replace("-tidy", "++")
# Their sources are compiled by udopc or mpicc, not by CMake.
KERNEL_FOLDERS = ("bench", "components", "examples", "himeno", "prober", "tests")
KERNEL_PACKAGES = ("fftw3", "hdf5", "libpng", "libtiff-4", "openblas", "sndfile")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "udop-lint"


@dataclass(frozen=True)
class Unit:
    path: Path
    compiler: str
    flags: list[str]
    options: Sequence[str] = ()
    common_header: str = ""  # What the build precompiles for it.


@functools.cache
def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def built_units(root: Path) -> dict[Path, Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads((root / "build/compile_commands.json").read_text()):
        compiler, *words = shlex.split(entry["command"])
        path = Path(entry["file"]).resolve()
        flags = words[: words.index("-o")]
        header = ""
        if "-Winvalid-pch" in flags:  # It comes with an -include, whose compiled form only g++ can use.
            start = flags.index("-Winvalid-pch")
            header = flags[start + 2]
            del flags[start : start + 3]
        if path.parent.name == "Unity":  # Sources that are compiled as one are checked as one, for speed.
            batch = Unit(path, compiler, flags, ["--checks=-bugprone-suspicious-include"], header)
            units |= {Path(source): batch for source in re.findall(r'#include "(.*)"', path.read_text())}
        else:
            units[path] = Unit(path, compiler, flags, common_header=header)
    return units


def kernel_unit(root: Path, path: Path) -> Unit:
    flags = ["-std=gnu17" if path.suffix == ".c" else "-std=c++20", "-Wall", "-Werror", "-fopenmp-simd"]
    flags += [f"-I{root}/include", "-include", "udop/kernel.h"]
    flags += [f"-isystem{folder}" for folder in output_of("mpicc", "--showme:incdirs").split()]
    includes = output_of("pkg-config", "--cflags-only-I", *KERNEL_PACKAGES).split()
    flags += [f"-isystem{include.removeprefix('-I')}" for include in includes]
    if os.uname().machine == "x86_64":
        flags.append("-march=x86-64-v4")
    # A kernel's arguments are named after its UDOP's dimensions, such as H_begin.
    return Unit(path, "gcc", flags, ["--checks=-readability-identifier-naming"])


def fingerprint(root: Path, unit: Unit) -> str:
    """Covers the linter, its settings, the flags, and the file with every project header that it includes."""
    command = [unit.compiler, *unit.flags, "-MM", str(unit.path)]
    rule = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    inputs = [".clang-tidy", str(unit.path), *shlex.split(rule.replace("\\\n", ""))[1:]]
    tools = output_of(CLANG_TIDY, "--version") + output_of(unit.compiler, "--version")
    digest = hashlib.sha256((tools + repr(unit).replace(str(root), "")).encode())
    for name in inputs:
        digest.update((root / name).read_bytes())
    return digest.hexdigest()


@functools.cache
def openmp_folder() -> Path:
    """Holds gcc's omp.h, which Clang lacks, without gcc's other headers, which Clang cannot read."""
    (folder := CACHE / "include").mkdir(exist_ok=True)
    header = output_of("gcc", "-print-file-name=include/omp.h").strip()
    (folder / "omp.h").write_text(
        f'#define __malloc__(...) __malloc__\n#include "{header}"\n#undef __malloc__\n'
    )
    return folder


class Precompiler:
    """Most of clang-tidy's time would go into parsing the same library headers for each file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.Lock()
        self.made: dict[tuple[str, ...], list[str]] = {}

    def flags_for(self, unit: Unit) -> list[str]:
        if not unit.common_header or not shutil.which(CLANG):
            return []
        flags = [flag for flag in unit.flags if not flag.startswith(("-DUDOP", "-W"))]
        with self.lock:
            if (key := (unit.common_header, *flags)) not in self.made:
                self.made[key] = self.precompile(Path(unit.common_header), flags)
            return self.made[key]

    def precompile(self, header: Path, flags: list[str]) -> list[str]:
        lines = re.findall(r"^#include <.*\n", header.read_text(), re.MULTILINE)
        if not lines:  # Headers of our own must be read as text, to be checked.
            return []
        (source := self.folder / f"{len(self.made)}.hpp").write_text("".join(lines))
        result = source.with_suffix(".pch")
        subprocess.run([CLANG, *flags, "-w", "-fpch-instantiate-templates", source, "-o", result], check=True)
        return ["-include-pch", str(result)]


def check(root: Path, precompiler: Precompiler, unit: Unit) -> bool:
    stamp = CACHE / fingerprint(root, unit)
    if stamp.exists():
        return True
    flags = [*unit.flags, "-Wno-deprecated-declarations"]  # libstdc++ 12 sets this off in std::stable_sort.
    flags += [f"-isystem{openmp_folder()}", *precompiler.flags_for(unit)]
    command = [CLANG_TIDY, "--quiet", *unit.options, str(unit.path), "--", *flags]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


def passes(root: Path, files: Sequence[Path]) -> bool:
    """Checks files given relative to the root, which has a configured build/."""
    built = built_units(root)
    units: list[Unit] = []
    for path in files:
        if unit := built.get(root / path):
            if unit not in units:
                units.append(unit)
        elif path.parts[0] in KERNEL_FOLDERS:
            units.append(kernel_unit(root, root / path))
        else:
            print(f"clang-tidy skips {path}, which is not built here")
    CACHE.mkdir(parents=True, exist_ok=True)
    openmp_folder()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(functools.partial(check, root, Precompiler(Path(folder))), units))
    return all(results)
