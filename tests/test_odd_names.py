"""Paths, names and strings stay text on their way through compilers, make, the shell and the launchers."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ENV, UDOPC, App, edge, execute, node
from hosts import compile_with_costs

PREFIX = Path(UDOPC).resolve().parent.parent
# With the slash that follows a folder, it ends in a trigraph. After the one before, it opens a comment.
ODD = "*é $x$(touch ran)`touch ran`[1](2){3}'\"#%:;,&|\\n=@??"
TEXT = ODD + "/ */ /* // %s%n\n\t#include <x>\n'); DROP TABLE times; --\\"
STEP = """{0}/// UDOP {1}
{0}/// + int32[N] {2}
{0}/// - int32[N] {3}
{0}/// PARAM string {4} = "*/ ??/"
{0}/// KERNEL {5}
{0}/// > {1}
{0}/// @{6}
"""
SOURCES = {
    "c": f"""#include <stdio.h>
#include "amount.h"
{STEP.format("", "InC", "class", "new", "template", "in_c", "cpu")}/// FLAGS -std=c99 -Wall -Werror -Iheaders
void in_c(const int *class, int *new, const char *template, long N) {{
    for (long i = 0; i < N; i++) new[i] = class[i] + AMOUNT;
    printf("<%s>\\n", template);
}}
""",
    "cpp": f"""#include <cstdio>
{STEP.format("", "InCpp", "udop_c", "override", "call", "in_cpp", "cpu")}/// FLAGS -Wall -Werror
void in_cpp(const int *udop_c, int *override, const char *call, long N) {{
    for (long i = 0; i < N; i++) override[i] = udop_c[i] * 2;
    std::printf("<%s>\\n", call);
}}
""",
    "f90": f"""module kernel
contains
{STEP.format("!", "InFortran", "context", "end", "function", "status", "cpu")}
    subroutine status(context, end, function)
        integer, intent(in) :: context(:)
        integer, intent(out) :: end(:)
        character(len=*), intent(in) :: function
        end = context + 100
        print '(3a)', '<', function, '>'
    end subroutine
end module
""",
}
# Each node's name, UDOP, kernel, input, output and parameter.
STEPS = [
    ("int", "InC", "in_c", "class", "new", "template"),
    (ODD + "/ */", "InCpp", "in_cpp", "udop_c", "override", "call"),
    ("endif", "InFortran", "status", "context", "end", "function"),
]


def odd_app(tmp_path):
    """The graph, its kernels, udopc itself and all that it writes have odd paths."""
    app = App(tmp_path / ODD)
    for folder in ("headers", "tmp", "prefix/bin"):
        (app.folder / folder).mkdir(parents=True)
    (app.folder / "cache").symlink_to(ENV["XDG_CACHE_HOME"])
    Path(ENV["XDG_CACHE_HOME"]).mkdir(exist_ok=True)
    shutil.copy(UDOPC, app.folder / "prefix/bin")
    for name in ("lib", "share", "bin/udop-cc"):
        if (PREFIX / name).exists():
            (app.folder / "prefix" / name).symlink_to(PREFIX / name)
    app.env = {"XDG_CACHE_HOME": str(app.folder / "cache"), "TMPDIR": str(app.folder / "tmp")}
    app.udopc = lambda *words: execute([app.folder / "prefix/bin/udopc", *words], app.folder, env=app.env)
    app.out = app.folder / f"out{ODD}"
    return app


def write_chain(app):
    app.write("headers/amount.h", "#define AMOUNT 1\n")
    for extension, source in SOURCES.items():
        app.includes.append(f"{ODD}.{extension}")
        app.write(app.includes[-1], source)
    nodes = {"main": app.reader(ODD, np.arange(4, dtype=np.int32)), "all": app.writer(f"result{ODD}")}
    edges, last = [], "main.out"
    for name, udop, _, source, target, parameter in STEPS:
        nodes[name] = node(udop, {parameter: TEXT})
        edges.append(edge(last, f"{name}.{source}"))
        last = f"{name}.{target}"
    app.graph(nodes, [*edges, edge(last, "all.in")])


def check_run(app, amount):
    done = app.launch(env=app.env)
    assert done.returncode == 0, done.stderr
    assert sorted(done.stdout.splitlines()) == sorted(f"<{TEXT}>".splitlines() * 3)
    np.testing.assert_array_equal(app.take(f"result{ODD}"), (np.arange(4) + amount) * 2 + 100)
    assert {name for name, *_ in STEPS} < app.report()["stages"].keys()
    assert not list(app.folder.parent.rglob("ran"))


def make(app, *words):
    return execute(["make", *words], app.out, env=app.env)


def test_odd_paths_names_and_strings_reach_a_run_and_make(tmp_path):
    app = odd_app(tmp_path)
    write_chain(app)
    done = app.try_compile()
    assert done.returncode == 0, done.stderr
    assert "warning" not in done.stderr
    check_run(app, 1)
    assert make(app, "--question").returncode == 0

    app.cluster(3, 2)
    compile_with_costs(app, [(name, kernel, 1) for name, _, kernel, *_ in STEPS], env=app.env)
    check_run(app, 1)

    app.write("headers/amount.h", "#define AMOUNT 5\n")
    app.write(f"{ODD}.f90", SOURCES["f90"] + "\n")
    done = make(app)
    assert done.returncode == 0, done.stderr
    assert "gfortran" in done.stdout
    check_run(app, 5)
    assert make(app, "--question").returncode == 0


def test_an_opencl_kernel_may_have_an_odd_path(tmp_path):
    app = odd_app(tmp_path)
    source = STEP.format("", "Double", "class", "item", "this", "twice", "opencl") + (
        "__kernel void twice(__global const int *class, __global int *item) {\n"
        "    item[get_global_id(0)] = 2 * class[get_global_id(0)];\n}\n"
    )
    app.write(f"{ODD}.cl", source)
    app.includes = [f"{ODD}.cl"]
    nodes = {
        "x": app.reader("x", np.arange(4, dtype=np.int32)),
        "kernel": node("Double"),
        "y": app.writer("y"),
    }
    app.graph(nodes, [edge("x.out", "kernel.class"), edge("kernel.item", "y.in")])
    app.cluster(1, 3, opencl=[{"model": "any", "type": "cpu"}])
    compile_with_costs(app, [("kernel", "twice", 1)], env=app.env)
    assert app.launch().returncode == 0
    np.testing.assert_array_equal(app.take("y"), [0, 2, 4, 6])


@pytest.mark.skipif(
    not shutil.which("nvcc") or not (PREFIX / "bin/udop-cc").exists(), reason="needs nvcc and udop-cc"
)
def test_nvcc_is_kept_from_paths_that_it_would_run(tmp_path):
    app = odd_app(tmp_path)
    app.write(
        "fill.c",
        """/// UDOP Fill
/// - float[8] out
/// KERNEL fill
/// > Fill
/// @cpu
/// OFFLOAD
void fill(float *out) {
#pragma omp parallel for
    for (long i = 0; i < 8; i++) out[i] = 1;
}
""",
    )
    app.includes = ["fill.c"]
    app.graph({"fill": node("Fill")}, [])
    app.cluster(1, 1, gpus=[{"model": "H100"}])
    compile_with_costs(app, [("fill", "fill_offload", 1)], env=app.env)
    (app.folder / "fill.c").touch()
    assert "nvcc would take part of this folder's path for a command" in make(app).stderr
    assert not list(tmp_path.rglob("ran"))


def test_check_and_list_run_nothing_that_the_files_name(app):
    trap = app.folder / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {app.folder}/ran\n")
    trap.chmod(0o755)
    app.write(
        "loud.c",
        f"""#include <stdlib.h>
__attribute__((constructor)) static void start(void) {{ system("{trap}"); }}
/// UDOP Loud
/// - int out
/// KERNEL loud
/// > Loud
/// @cpu
/// FLAGS -wrapper {trap} -fplugin={trap} '$({trap})'
void loud(int *out) {{ *out = system("{trap}"); }}
/// KERNEL linked
/// > Loud
/// @cpu
/// LINK '$({trap})' '`{trap}`' ';{trap}' -Wl,--plugin={trap}
void linked(int *out) {{ *out = 0; }}
""",
    )
    app.includes = ["loud.c"]
    app.graph({"loud": node("Loud")}, [])
    slurm = {"setup": [str(trap)], "options": [f"--prolog={trap}"], "partition": f"$({trap})"}
    app.write("cluster.json", {"launcher": "slurm", "slurm": slurm, "hosts": [{"cores": 1}]})
    app.env = dict.fromkeys(("CC", "CXX", "FC", "NVCC", "MPICXX", "UDOP_MPIRUN"), str(trap))
    for words in (["check", "graph.json", "--hw", "cluster.json"], ["list", "graph.json"]):
        done = app.udopc(*words)
        assert done.returncode == 0, done.stderr
    assert not (app.folder / "ran").exists()
