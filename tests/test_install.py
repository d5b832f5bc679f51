"""The packages. The tarball is moved, made read-only, and used by an ordinary user."""

import os
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest
from harness import PROJECT, UDOPC, execute

BUILD = Path(UDOPC).parent.parent
pytestmark = pytest.mark.skipif(
    not (BUILD / "CPackConfig.cmake").exists(), reason="UDOPC is in no build folder"
)

# What a new user tries, by the program that it needs. $1 is the prefix.
FIRST_STEPS = {
    "udopc": """
        udopc "$1/share/udop/himeno/himeno.json" --set n=16 --set sweeps=2 --set jacobi.kernel=jacobi_c \
            --set jacobi.parallel=1 --set jacobi.tiling=none --run | grep '^gosa = '
        udopc new project heat && udopc check heat/graph.json
        test -z "$(find . ! -type l ! -writable)"
        """,
    "udop-editor": 'udop-editor "$1/share/udop/himeno/himeno.json" --export h.svg && grep -q jacobi h.svg',
    "udop-cc": """
        echo 'int main(void) { int sum = 0;
            #pragma omp parallel for reduction(+ : sum)
            for (int i = 0; i < 10; i++) sum += i;
            return sum != 45; }' >sum.c
        NVCC=none udop-cc --report sum.c -o sum 2>&1 | grep ': offloaded' && UDOP_OFFLOAD=emulate ./sum
        """,
    "udop-cltrace": """
        gcc "$1/share/udop/examples/cltrace/product.c" -o product -lOpenCL
        udop-cltrace -o trace -- ./product && grep -q redundant-wait trace/analysis.json
        """,
    "pipeline-diamond": """
        cmake -S "$1/share/udop/examples/pipeline-diamond" -B build -DCMAKE_PREFIX_PATH="$1"
        cmake --build build && build/diamond | grep 'agrees with the serial run'
        """,
}


def package(generator, folder, pattern):
    done = execute(["cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder], folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return next(folder.glob(pattern))


@pytest.fixture
def public_folder():
    """Unlike pytest's own, any user can reach it."""
    folder = Path(tempfile.mkdtemp(prefix="udop-install-"))
    folder.chmod(0o755)
    yield folder
    execute(["chmod", "-R", "u+w", folder], "/")
    shutil.rmtree(folder)


def test_the_tarball_works_from_anywhere(tmp_path, public_folder):
    with tarfile.open(package("TGZ", tmp_path, "*.tar.gz")) as archive:
        archive.extractall(public_folder)
    prefix = next(public_folder.iterdir()).rename(public_folder / "my tööls")
    execute(["chmod", "-R", "a-w", prefix], "/")
    (home := public_folder / "home").mkdir()
    home.chmod(0o777)

    as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] if os.geteuid() == 0 else []
    shell = [*as_user, "env", "-i", f"HOME={home}", f"PATH={prefix}/bin:/usr/bin:/bin", "sh", "-ec"]
    for program, script in FIRST_STEPS.items():
        if (BUILD / "bin" / program).exists():
            done = execute([*shell, script, "sh", prefix], home)
            assert done.returncode == 0, f"{program}: {done.stdout}{done.stderr}"

    assert execute(["grep", "-rlF", f"{PROJECT}/", public_folder], "/").stdout == ""


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_deb_names_what_it_needs(tmp_path):
    deb = package("DEB", tmp_path, "*.deb")
    needs = execute(["dpkg-deb", "--field", deb, "Depends"], tmp_path).stdout
    assert all(name in needs for name in ("g++", "make", "libsqlite3-0"))
    execute(["dpkg-deb", "--extract", deb, "root"], tmp_path)
    share = tmp_path / "root/usr/share"
    for name in ("bash-completion/completions/udopc", "udop/schemas/graph.schema.json", "doc/udop/README.md"):
        assert (share / name).is_file()
    if (BUILD / "bin/udop-editor").exists():
        done = execute(["desktop-file-validate", share / "applications/udop-editor.desktop"], tmp_path)
        assert (done.returncode, done.stdout) == (0, "")
