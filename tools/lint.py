"""Runs every formatter and linter on the files that git tracks or would track. `./dev lint` calls it."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import tidy

ROOT = Path(__file__).resolve().parent.parent


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, text=True).split("\0")
    return sorted({Path(name) for name in names if Path(name).is_file()})


def is_shell_script(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == ".bash" or (
            path.suffix in ("", ".sh") and re.match(rb"#!.*\b(ba)?sh\b", file.readline()) is not None
        )


def passes(command: Sequence[str], files: Sequence[Path]) -> bool:
    return not files or subprocess.run([*command, *files], check=False).returncode == 0


def fortran_passes(files: Sequence[Path]) -> bool:
    with tempfile.TemporaryDirectory() as modules:
        command = ["gfortran", "-fsyntax-only", "-fopenmp-simd", "-Wall", "-Werror", "-J", modules]
        return passes(command, files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description="Runs the formatters and linters.")
    parser.add_argument("--fix", action="store_true", help="apply the formatters first")
    parser.add_argument("paths", nargs="*", type=Path, help="check only these files and folders")
    options = parser.parse_args()
    wanted = [path.resolve(strict=True) for path in options.paths] or [ROOT]
    os.chdir(ROOT)

    files = [path for path in project_files() if any((ROOT / path).is_relative_to(top) for top in wanted)]

    def ending(*suffixes: str) -> list[Path]:
        return [path for path in files if path.suffix in suffixes]

    c_family = ending(".c", ".h", ".cpp", ".hpp", ".cu", ".cuh", ".cl")
    python = ending(".py")
    if options.fix:
        passes(["clang-format-16", "-i"], c_family)
        passes(["ruff", "check", "--quiet", "--fix-only"], python)
        passes(["ruff", "format", "--quiet"], python)

    results = {
        "clang-format": passes(["clang-format-16", "--dry-run", "--Werror"], c_family),
        "shellcheck": passes(["shellcheck"], [path for path in files if is_shell_script(path)]),
        "ruff format": passes(["ruff", "format", "--quiet", "--diff"], python),
        "ruff": passes(["ruff", "check", "--quiet"], python),
        "mypy": passes(["mypy", "--no-error-summary"], [path for path in python if path.parts[0] != "tests"]),
        "gfortran": fortran_passes(ending(".f90", ".F90")),
        "clang-tidy": tidy.passes(ROOT, ending(".c", ".cpp")),
    }
    failed = [name for name, passed in results.items() if not passed]
    print("lint failed: " + ", ".join(failed) if failed else "lint passed: " + ", ".join(results))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
