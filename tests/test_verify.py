"""`udopc verify` finds each way to break a declaration, and nothing in kernels that keep to theirs."""

import re

import numpy as np
import pytest
from harness import PROJECT, UDOPC, edge, execute, node
from verify_cases import CASES, COPY, Case


def add_cases(app, cases):
    """A node for each, on a short stream."""
    numbers = np.random.default_rng(2).random((3, 14, 38))
    nodes, edges = {}, []
    for name, case in cases.items():
        app.write(f"{name}.c", case.source(name))
        app.includes.append(f"{name}.c")
        data = (numbers if case.data == "float32" else numbers * 256).astype(case.data)
        source = f"{case.data}_{case.tokens}"
        nodes[source] = app.reader(source, data[: case.tokens], stream=True)
        loop = {"loop": {"count": 50, "carry": {"out": "in"}}} if case.loop else {}
        nodes[name] = node(name.title(), {"H": 7, "W": 19} if "from" in case.input else None, **loop)
        edges.append(edge(f"{source}.out", f"{name}.in"))
    return nodes, edges


def findings(done, name):
    return re.findall(
        rf"^(\S+): (error|warning): kernel '(\w+)' of node '{name}' (.*)\n(?:.*\n){{2}}(.*)",
        done.stderr,
        re.M,
    )


def test_each_fault_is_named_and_no_right_kernel_is(app):
    app.graph(*add_cases(app, CASES))
    done = app.udopc("verify", "graph.json", "--tokens", "3")
    assert (done.returncode, done.stdout) == (1, "")
    for name, case in CASES.items():
        found = findings(done, name)
        if not case.verdict:
            assert not found and f"node '{name}' was not checked" not in done.stderr
            continue
        assert found, f"nothing was found in {name}"
        place, severity, kernel, deed, hint = found[0]
        assert deed.startswith(case.verdict), name
        assert (severity, kernel) == ("error", f"{name}_rival" if case.rival else f"{name}_c")
        file, line, _ = place.split(":")
        assert kernel in (app.folder / file).read_text().splitlines()[int(line) - 1]
        assert "hint: " in hint


def test_a_hang_is_stopped_and_the_other_nodes_are_still_checked(app):
    cases = {"spinner": Case("for (volatile int spin = 1; spin;) continue"), "lazy": CASES["lazy"]}
    app.graph(*add_cases(app, cases))
    done = app.udopc("verify", "graph.json", "--timeout", "3")
    assert done.returncode == 1
    assert "it hangs, and was stopped after 3 s" in findings(done, "spinner")[0][3]
    assert findings(done, "lazy")


def test_a_kernel_that_a_pin_rules_out_is_checked_too(app):
    app.graph(*add_cases(app, {"differs": CASES["differs"]}))
    done = app.udopc("verify", "graph.json", "--set", "differs.kernel=differs_c")
    assert done.returncode == 1 and findings(done, "differs")


def test_random_numbers_show_what_zeros_hide(app):
    case = Case(COPY, rival="EACH OUT = 2 * IN(0, 0)")
    app.graph(*add_cases(app, {"hidden": case}))
    np.save(app.folder / "float32_3.npy", np.zeros((1, 5, 7), np.float32))
    done = app.udopc("verify", "graph.json")
    [(_, severity, _, deed, _)] = findings(done, "hidden")
    assert (done.returncode, severity) == (0, "warning")
    assert deed.startswith("disagrees") and "with random numbers" in deed


def test_what_is_not_checked_is_named_and_no_result_is_touched(app):
    cases = {
        "logger": Case(f"abort(); {COPY}", property="EFFECTS"),
        "behind": Case(COPY),
        "plain": Case(COPY),
    }
    nodes, edges = add_cases(app, cases)
    edges[1] = edge("logger.out", "behind.in")
    app.write("plain.cu", "/// KERNEL plain_cuda\n/// > Plain\n/// @cuda\nvoid plain_cuda(long H_begin) {}\n")
    app.includes.append("plain.cu")
    app.write("result.npy", "precious")
    app.graph(nodes | {"write": app.writer("result", stream=True)}, [*edges, edge("plain.out", "write.in")])
    before = {path: path.read_bytes() for path in app.folder.iterdir()}

    done = execute([UDOPC, "verify", "graph.json"], app.folder, env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 0, done.stderr
    assert "node 'behind' was not checked: its tokens come from 'logger', which has EFFECTS" in done.stderr
    assert "kernel 'plain_cuda' of node 'plain' was not checked: it needs a GPU" in done.stderr
    assert "never run: logger\n" in done.stderr
    assert re.findall(r"^checked (\w+): (\w+) \(3 firings", done.stderr, re.M) == [("plain", "plain_c")]
    assert {path: path.read_bytes() for path in app.folder.iterdir()} == before


FORTRAN = """
!/// KERNEL shift_f
!/// > Shift
!/// @cpu
subroutine shift_f(in, out, reach, H_first, H_last, W_first, W_last)
  real, pointer, intent(in) :: in(:,:), out(:,:)
  integer, intent(in) :: reach, H_first, H_last, W_first, W_last
  out(W_first:W_last, H_first:H_last) = in(W_first+reach:W_last+reach, H_first:H_last)
end subroutine
"""

VIEWS = """
/// UDOP Shift
/// + float[H][W] in halo(1, periodic)
/// - float[H][W] out
/// PARAM int reach
/// SPLIT H W

/// KERNEL shift_cpp
/// > Shift
/// @cpu
void shift_cpp(udop::View<const float, 2> in, udop::View<float, 2> out, int reach, long H_begin, long H_end,
               long W_begin, long W_end) {
    for (long y = H_begin; y < H_end; y++)
        for (long x = W_begin; x < W_end; x++) out(y, x) = in(y, x + reach);
}
"""


def test_fortran_and_views(app):
    app.write("shift.f90", FORTRAN)
    app.write("shift.cpp", VIEWS)
    app.includes.append(".")
    nodes = {
        "read": app.reader("image", np.random.default_rng(3).random((9, 11), np.float32)),
        "near": node("Shift", {"reach": 1}),
        "far": node("Shift", {"reach": 2}),
    }
    app.graph(nodes, [edge("read.out", "near.in"), edge("read.out", "far.in")])
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 1 and not findings(done, "near")
    culprits = {kernel for _, _, kernel, deed, _ in findings(done, "far") if "past the halo" in deed}
    assert culprits == {"shift_f", "shift_cpp"}


POSITIVES = """
/// UDOP Positives
/// + int[N] in
/// - int[M] out
/// PARAM int spare
/// PURE

/// KERNEL positives
/// > Positives
/// @cpu
/// SHAPE count
void count(const int* in, long N, int spare, long* M) {
    *M = spare;
    for (long n = 0; n < N; n++) *M += in[n] > 0;
}
void positives(const int* in, long N, int* out) {
    for (long n = 0; n < N; n++)
        if (in[n] > 0) *out++ = in[n];
}
"""


def test_a_shape_must_fit_what_is_written(app):
    app.write("positives.c", POSITIVES)
    app.includes.append("positives.c")
    spares = {"exact": 0, "roomy": 1, "tight": -1}
    nodes = {name: node("Positives", {"spare": spare}) for name, spare in spares.items()}
    nodes["read"] = app.reader("rows", np.array([[1, -2, 3], [4, 5, 6]], np.int32), stream=True)
    app.graph(nodes, [edge("read.out", f"{name}.in") for name in spares])
    done = app.udopc("verify", "graph.json")
    assert done.returncode == 1 and not findings(done, "exact")
    assert findings(done, "roomy")[0][3].startswith("leaves output 'out' unwritten at out[2]")
    assert findings(done, "tight")[0][3].startswith("writes 'out' outside the array")


@pytest.mark.parametrize(
    "graph, options",
    [
        ("himeno/himeno.json", ["--set", "n=16"]),
        ("examples/hello/graph.json", []),
        ("examples/conjugate-gradients/graph.json", ["--tokens", "2"]),
        ("examples/multigrid/graph.json", ["--tokens", "1"]),
    ],
)
def test_the_examples_keep_to_their_declarations(app, graph, options):
    done = app.udopc("verify", PROJECT / graph, *options)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert re.search(r"^checked ", done.stderr, re.M)


@pytest.mark.parametrize("command", ["check", "verify"])
def test_the_options_of_a_compilation_are_ignored(app, command):
    options = ["-o", "built", "--db", "times.db", "--scheduler", "greedy", "--run"]
    done = app.udopc(command, PROJECT / "examples/hello/graph.json", *options)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert not (app.folder / "built").exists() and not (app.folder / "times.db").exists()
