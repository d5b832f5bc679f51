"""udop-cc beside gcc. Its loops are emulated, and also run on the GPU where there is one."""

import re
import shutil
from pathlib import Path

import pytest
from gpus import has_gpu
from harness import PROJECT, UDOPC, execute
from small_disks import run_with_small_disk

BIN = Path(UDOPC).parent
PROGRAMS = PROJECT / "tests/openmp"
TEAM = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
ON_DEVICE = [{"UDOP_OFFLOAD": "emulate"}]
if has_gpu():
    ON_DEVICE += [
        {"UDOP_OFFLOAD": "mandatory"},
        {"UDOP_OFFLOAD": "mandatory", "UDOP_OFFLOAD_THREADS": "45", "UDOP_OFFLOAD_BLOCKS": "3"},
    ]
NO_NVCC = {} if has_gpu() else {"NVCC": "none"}  # It takes twice as long as g++.

ODD_NAMES = """#include <stdio.h>
int main(void) {
\tstatic double größe[8];
\tdouble a$b = 2, class = 1, threadIdx = 3;
#pragma omp parallel for \\
\tschedule(static)
\tfor (int i = 0; i < 8; i++) größe[i] = i * a$b + class + threadIdx;
\tprintf("%g\\n", größe[7]);
}
"""

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")
pytestmark = pytest.mark.skipif(not (BIN / "udop-cc").exists(), reason="udop-cc is not built")


def succeed(command, folder, env=None):
    done = execute(command, folder, env=env)
    assert done.returncode == 0, done.stderr
    return done


def build(folder, *words, env=NO_NVCC):
    """Builds `ours` and `theirs`, and gives the report."""
    is_cpp = str(words[0]).endswith(".cpp")
    succeed(["g++" if is_cpp else "gcc", "-fopenmp", *words, "-o", "theirs", "-lm"], folder)
    compiler = BIN / ("udop-c++" if is_cpp else "udop-cc")
    done = succeed([compiler, "-O2", "--report", *words, "-o", "ours", "-lm"], folder, env)
    return re.findall(r"^.*:(\d+): (.*)$", done.stderr, re.MULTILINE)


def check_runs(folder, *words):
    """Gives the summary of the last run on a device."""
    expected = succeed(["./theirs", *words], folder, TEAM).stdout
    for mode in [{"UDOP_OFFLOAD": "off"}, {}, *ON_DEVICE]:
        done = succeed(["./ours", *words], folder, TEAM | mode | {"UDOP_OFFLOAD_SUMMARY": "1"})
        assert done.stdout == expected, mode
    return done.stderr


@pytest.mark.parametrize("names", ["clauses.c", "memory.c elsewhere.c", "nests.c", "plain.cpp"])
def test_every_region_is_offloaded_and_gives_what_gcc_does(tmp_path, names):
    sources = [PROGRAMS / name for name in names.split()]
    report = build(tmp_path, *sources, env={} if names == "clauses.c" else NO_NVCC)
    regions = sum(source.read_text().count("#pragma omp parallel") for source in sources)
    assert [verdict for _, verdict in report] == ["offloaded"] * regions
    assert set(re.findall(r"(\d+) on the CPU", check_runs(tmp_path))) == {"0"}


def test_what_is_unsafe_stays_on_the_cpu_with_its_reason(tmp_path):
    lines = (PROGRAMS / "kept.c").read_text().splitlines()
    report = build(tmp_path, PROGRAMS / "kept.c")
    assert len(report) == sum("#pragma omp parallel" in line for line in lines)
    for number, verdict in report:
        assert verdict.startswith("kept on the CPU: ")
        assert lines[int(number) - 2].strip("/* ") in verdict
    check_runs(tmp_path)


def test_arrays_go_up_once_and_only_written_ones_come_back(tmp_path):
    build(tmp_path, PROJECT / "bench/openmp/himeno.c")
    array = 16 * 16 * 32 * 4
    done = succeed(["./ours", "16", "50"], tmp_path, ON_DEVICE[-1] | {"UDOP_OFFLOAD_SUMMARY": "1"})
    up, down = map(int, re.search(r"copied (\d+) bytes .* and (\d+) back", done.stderr).groups())
    assert (up // array, down // array) == (14, 2)
    expected = succeed(["./theirs", "16", "50"], tmp_path, TEAM).stdout
    assert float(done.stdout.split()[-1]) == pytest.approx(float(expected.split()[-1]), rel=1e-6)


def test_inner_loops_are_spread_only_as_far_as_is_proved(tmp_path):
    succeed([BIN / "udop-cc", "--keep", "-c", PROGRAMS / "nests.c"], tmp_path, NO_NVCC)
    code = (tmp_path / "nests.udop.cu").read_text()
    shapes = re.findall(r"Spread : .*\n.*rank = (\d);\n.*lanes = (.*);", code)
    warp = "offload::warp_size"
    assert shapes[:6] == [("2", "1"), ("2", "1"), ("3", "1"), ("1", "1"), ("1", warp), ("2", "1")]


def test_make_builds_and_rebuilds_a_stripped_program_in_an_awkward_folder(tmp_path):
    folder = tmp_path / "my côde (2)"
    shutil.copytree(PROGRAMS, folder)
    (folder / "Makefile").write_text(
        "CFLAGS = -std=gnu99 -O1 -g -Wall -Werror -MMD -I .\n"
        "ours: memory.o libmore.a\n\t$(CC) -s $^ -o $@ -lm\n"
        "libmore.a: elsewhere.o\n\tar rcs $@ $^\n"
        "-include *.d\n"
    )
    make = ["make", f"CC={BIN}/udop-cc"]
    assert succeed(make, folder, NO_NVCC).stderr == ""
    assert "show.h" in (folder / "memory.d").read_text()
    succeed([*make, "--question"], folder)
    succeed(["gcc", "-fopenmp", "memory.c", "elsewhere.c", "-o", "theirs", "-lm"], folder)
    assert re.search(r"elsewhere.c:\d+: 1 on the device", check_runs(folder))


def test_a_windows_file_in_odd_folders_is_offloaded_under_its_own_name(tmp_path):
    prefix, scratch = tmp_path / "my préfix: $(x) [1],b", tmp_path / "my tmp: [é],b"
    for folder in (prefix / "bin", scratch):
        folder.mkdir(parents=True)
    shutil.copy(BIN / "udop-cc", prefix / "bin")
    for name in ("lib", "share"):
        (prefix / name).symlink_to(BIN.parent / name)
    name = 'a "b"\n*\\é.c'
    (prefix / name).write_text(ODD_NAMES, encoding="utf-8-sig", newline="\r\n")
    done = succeed(["bin/udop-cc", "--report", name], prefix, {"TMPDIR": str(scratch)})
    assert done.stderr.endswith(f"{name}:5: offloaded\n") and not list(scratch.iterdir())
    done = succeed(["./a.out"], prefix, ON_DEVICE[-1] | {"UDOP_OFFLOAD_SUMMARY": "1"})
    assert done.stdout == "18\n" and done.stderr.startswith(f"{name}:5: 1 on the device")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_is_named_in_a_source_and_in_a_header(tmp_path, encoding):
    (tmp_path / "wide.c").write_text("int wide;\n", encoding=encoding)
    (tmp_path / "outer.c").write_text('#include "wide.c"\n')
    for source in ("wide.c", "outer.c"):
        # What gcc says of a header comes first, and is no UTF-8.
        done = execute(["sh", "-c", '"$0" -c "$1" 2> errors', BIN / "udop-cc", source], tmp_path)
        last = (tmp_path / "errors").read_bytes().splitlines()[-1]
        assert done.returncode == 1 and last.startswith(b"udop-cc: error: wide.c is saved as UTF-16")


@pytest.mark.parametrize("size", ["16k", "48k", pytest.param("256k", marks=needs_nvcc)])
def test_a_full_disk_is_an_error_and_leaves_no_object(tmp_path, size):
    (tmp_path / "odd.c").write_text(ODD_NAMES)
    script = 'TMPDIR=disk "$1" -c odd.c; echo $?; ls -A disk'
    done = run_with_small_disk(tmp_path, size, script, BIN / "udop-cc")
    assert done.stdout == "1\n" and "No space left on device" in done.stderr
    assert not (tmp_path / "odd.o").exists()


def test_mistakes_get_clear_errors(tmp_path):
    (tmp_path / "bad.c").write_text("int main(void) {\n#pragma omp parallel\n    missing = 1;\n}\n")
    done = execute([BIN / "udop-cc", "bad.c"], tmp_path)
    assert done.returncode == 1 and "bad.c:3:5: error:" in done.stderr and not (tmp_path / "a.out").exists()
    assert "compute capability" in execute([BIN / "udop-cc", "--gpu-arch=new", "bad.c"], tmp_path).stderr

    build(tmp_path, PROJECT / "bench/openmp/product.c", env={"NVCC": "none"})
    for setting, message in [
        ({"UDOP_OFFLOAD": "always"}, "must be auto, mandatory, off or emulate"),
        ({"UDOP_OFFLOAD": "mandatory"}, "there is no GPU to use"),
        ({"UDOP_OFFLOAD_THREADS": "2000"}, "1 to 1024 threads"),
        ({"UDOP_OFFLOAD_BLOCKS": "many"}, "must be a whole number"),
    ]:
        done = execute(["./ours"], tmp_path, env=setting)
        assert done.returncode == 1 and message in done.stderr
