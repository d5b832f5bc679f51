"""A run that cannot go on says why: beside an OpenCL driver, and short of memory, threads or disk."""

import platform

import pytest
from harness import App, edge, execute, node

KERNELS = """#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

/// UDOP Ramp
/// - int32[N] out
/// PARAM int64 length = 8
/// KERNEL ramp
/// > Ramp
/// @cpu
/// SHAPE ramp_shape
void ramp_shape(long *N, long length) { *N = length; }
void ramp(int *out, long N) { for (long i = 0; i < N; i++) out[i] = i; }

/// UDOP Sink
/// + int32[N] in
/// PARAM string fault = "none"
/// KERNEL sink
/// > Sink
/// @cpu
void sink(const int *in, const char *fault) {
    const std::string what = fault;
    volatile int zero = 0;
    if (what == "abort") std::abort();
    if (what == "divide") std::printf("%d\\n", in[1] / zero);
    if (what == "sentence") throw std::runtime_error("the gain is too high");
    if (what == "word") std::stoi(what);
    if (what == "memory") std::printf("%p\\n", std::vector<char>(1L << 60).data());
    std::printf("%d\\n", in[2]);
}
"""
DIVIDE = """/// UDOP Divide
/// + int32[N] in
/// - int32[N] out
/// SPLIT N
/// KERNEL divide
/// > Divide
/// @opencl
__kernel void divide(__global const int *in, __global int *out) {
    out[get_global_id(0)] = 12 / in[get_global_id(0)];
}
"""


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("faults"))
    app.write("kernels.cpp", KERNELS)
    app.write("divide.cl", DIVIDE)
    app.includes = ["kernels.cpp", "divide.cl"]
    nodes = {"ramp": node("Ramp"), "divide": node("Divide"), "sink": node("Sink")}
    app.graph(nodes, [edge("ramp.out", "divide.in"), edge("divide.out", "sink.in")])
    app.compile()
    return app


def test_an_opencl_kernel_may_divide_by_zero(chain):
    done = chain.launch()
    assert (done.returncode, done.stdout) == (0, "6\n"), done.stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sink.fault=abort", "node 'sink' crashed in firing 0: it aborted"),
        ("sink.fault=divide", "node 'sink' crashed in firing 0: an arithmetic fault"),
        ("sink.fault=sentence", "node 'sink' failed in firing 0: the gain is too high"),
        ("sink.fault=word", "node 'sink' failed in firing 0: its kernel threw an exception: stoi"),
        ("sink.fault=memory", "node 'sink' failed in firing 0: its kernel ran out of memory"),
        (f"ramp.length={1 << 58}", "node 'ramp' failed in firing 0: the host is out of memory"),
    ],
)
def test_a_fault_names_its_node_and_cause(chain, setting, message):
    if setting == "sink.fault=divide" and platform.machine() != "x86_64":
        pytest.skip("only x86 traps a division by zero")
    done = chain.launch("--set", setting)
    assert done.returncode == 1 and message in done.stderr, done.stderr


@pytest.mark.parametrize("env", [{}, {"UDOP_LINE_BUFFERED": "1"}])
def test_output_that_a_full_disk_loses_fails_the_run(chain, env):
    done = execute(["sh", "-c", "out/launch.sh > /dev/full"], chain.folder, env=env)
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr, done.stderr


@pytest.mark.parametrize("option", ["--trace=/dev/full", "--probe=ramp.out=/dev/full", "--timings=/dev/full"])
def test_a_file_on_a_full_disk_is_named(chain, option):
    assert "cannot write /dev/full: No space left on device" in chain.launch(option).stderr


def test_a_limit_that_leaves_no_room_for_threads_is_named(app):
    app.graph({"x": app.reader("x", [1.0]), "y": app.writer("y")}, [edge("x.out", "y.in")])
    app.compile()
    done = execute(["sh", "-c", "ulimit -v 200000 && out/launch.sh"], app.folder)
    assert done.returncode == 1 and "ulimit -v" in done.stderr and "bug" not in done.stderr, done.stderr
