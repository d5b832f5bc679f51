"""How Fortran kernels are built and called."""

import shutil

import numpy as np
import pytest
from harness import edge, node

pytestmark = pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")

BLEND = """!/// UDOP Blend
!/// + double[H][W]    u halo(1, periodic)
!/// + double[3][H][W] weights
!/// - double[H][W]    v
!/// - int64           points reduce(sum)
!/// SPLIT H W
!/// KERNEL blend
!/// > Blend
!/// @cpu
!/// FLAGS -fcheck=bounds
subroutine Blend(u, weights, v, points, h_first, h_last, w_first, w_last)
    real(8), pointer :: u(:, :), weights(:, :, :), v(:, :)
    integer(8), intent(inout) :: points
    integer, intent(in) :: h_first, h_last
    integer(8), value :: w_first, w_last
    integer :: x, y
    do y = h_first, h_last
        do x = w_first, w_last
            v(x, y) = exp(u(x - 1, y) * weights(x, y, 1) + u(x, y + 1) * weights(x, y, 3)) + 1000 * y + x
        end do
    end do
    points = points + (h_last - h_first + 1) * (w_last - w_first + 1)
end subroutine
"""


def write_source(app, name, text):
    app.write(name, text)
    app.includes.append(name)


@pytest.mark.parametrize("wrap", ["{}", "module m\ncontains\n{}end module\n"], ids=["external", "module"])
def test_split_arrays_have_global_bounds_and_the_same_bits_in_any_box(app, wrap):
    rng = np.random.default_rng(1)
    u, weights = rng.random((211, 193)), rng.random((3, 211, 193))
    write_source(app, "blend.f90", wrap.format(BLEND))
    results = []
    for hosts, cores, parts in [(1, 1, [1, 1]), (2, 3, [2, 3])]:
        app.cluster(hosts, cores)
        app.graph(
            {
                "u": app.reader("u", u),
                "weights": app.reader("weights", weights),
                "blend": node("Blend", parallel=parts),
                "v": app.writer("v"),
                "points": app.writer("points"),
            },
            [edge(f"{name}.out", f"blend.{name}") for name in ("u", "weights")]
            + [edge(f"blend.{name}", f"{name}.in") for name in ("v", "points")],
        )
        app.run()
        assert app.take("points") == u.size
        results.append(app.take("v"))
    y, x = np.indices(u.shape) + 1
    expected = np.exp(np.roll(u, 1, 1) * weights[0] + np.roll(u, -1, 0) * weights[2]) + 1000 * y + x
    np.testing.assert_allclose(results[0], expected, rtol=1e-15)
    np.testing.assert_array_equal(results[0], results[1])


ROWS = """!/// UDOP SumRows
!/// + float[H][W] in
!/// - float[H]    out
!/// SPLIT H
!/// KERNEL sum_rows
!/// > SumRows
!/// @cpu
subroutine sum_rows(in, out, h_first, h_last)
    real, pointer :: in(:, :), out(:)
    integer, intent(in) :: h_first, h_last
    out(h_first:h_last) = sum(in(:, h_first:h_last), 1) + lbound(in, 1) * size(in, 1)
end subroutine
!/// UDOP Shift
!/// + float[H][W] in halo(1, periodic)
!/// - float[H][W] out
!/// SPLIT H W
!/// KERNEL shift
!/// > Shift
!/// @cpu
subroutine shift(in, out, h_first, h_last, w_first, w_last)
    real, pointer :: in(:, :), out(:, :)
    integer, intent(in) :: h_first, h_last, w_first, w_last
    out(w_first:w_last, h_first:h_last) = in(w_first - 1:w_last - 1, h_first:h_last)
end subroutine
"""


def test_an_axis_that_is_not_cut_hides_the_margins_of_other_nodes(app):
    u = np.arange(60, dtype=np.float32).reshape(6, 10)
    write_source(app, "rows.f90", ROWS)
    loop = {"count": 5, "carry": {"out": "in"}}
    app.graph(
        {
            "u": app.reader("u", u),
            "shift": node("Shift", parallel=1, loop=loop, tiling={"depth": 3}),
            "rows": node("SumRows", parallel=1),
            "sums": app.writer("sums"),
        },
        [edge("u.out", "shift.in"), edge("shift.out", "rows.in"), edge("rows.out", "sums.in")],
    )
    app.run()
    np.testing.assert_array_equal(app.take("sums"), u.sum(1) + 10)


def test_scalars_strings_labels_shapes_and_state(app):
    app.write("kinds.f90", "module kinds\n    integer, parameter :: wp = kind(1d0)\nend module\n")
    write_source(
        app,
        "words.f90",
        r"""! Neither /* nor a final backslash means anything in Fortran \
module words
    use iso_c_binding
    use kinds
    implicit none
contains
!/// UDOP Say
!/// - char[N] text
!/// - complex64[2][3] z
!/// PARAM string word
!/// PARAM bool loud = true
!/// PARAM int64 limit = 2
!/// STREAM
!/// KERNEL say
!/// > Say
!/// @cpu
!/// SHAPE measure
!/// SOURCES kinds.f90
    integer function say(text, z, word, loud, label, firing, limit)
        character(len=*), intent(out) :: text, label
        complex, intent(out) :: z(3, 2)
        character(len=*), intent(in) :: word
        logical, intent(in) :: loud
        integer, intent(in) :: firing, limit
        text = word // merge('!', '.', loud)
        write (label, '(a,i0)') 'token', firing
        z = 0
        z(3, 1) = (1, 2)
        say = merge(1, 0, firing == limit)
    end function
    subroutine measure(n, word)
        integer, intent(out) :: n
        character(len=*), intent(in) :: word
        n = len(word) + 1
    end subroutine
!/// UDOP Hear
!/// + char[N] text
!/// + complex64[2][3] z
!/// PARAM float gain = 0.5
!/// KERNEL hear
!/// > Hear
!/// @cpu
!/// SETUP start
!/// SOURCES kinds.f90
    subroutine hear(text, z, label, gain, state)
        character, intent(in) :: text(:)
        complex, intent(in) :: z(:, :)
        character(len=*), intent(in) :: label
        real(wp), intent(in) :: gain
        type(c_ptr), value :: state
        integer, pointer :: calls
        call c_f_pointer(state, calls)
        calls = calls + 1
        print '(i0,1x,a,1x,f3.1,1x,*(a))', calls, label, gain * aimag(z(3, 1)), text
    end subroutine
    subroutine start(state)
        type(c_ptr), intent(out) :: state
        integer, pointer :: calls
        allocate (calls, source=10)
        state = c_loc(calls)
    end subroutine
end module
""",
    )
    app.graph(
        {"say": node("Say", {"word": "hi"}), "hear": node("Hear")},
        [edge("say.text", "hear.text"), edge("say.z", "hear.z")],
    )
    assert app.run("--debug") == "11 token0 1.0 hi!\n12 token1 1.0 hi!\n"
    done = app.launch("--set", "say.word=a b", "--set", "say.loud=false", "--set", "say.limit=1")
    assert done.stdout == "11 token0 1.0 a b.\n"
    done = app.launch("--set", f"say.limit={2**32}")
    assert done.returncode == 1
    assert "limit is 4294967296, which its kind of integer cannot hold" in done.stderr


def test_each_node_has_its_own_saved_common_and_module_variables(app):
    app.write("step.inc", "      PARAMETER (ISTEP = 100)\n")
    write_source(
        app,
        "add.f",
        """      MODULE TALLY
      INTEGER :: M = 0
      END MODULE
!/// UDOP Add
!/// + int64 in
!/// - int64 out
!/// KERNEL add
!/// > Add
!/// @cpu
      SUBROUTINE ADD(IN, OUT) BIND(C, NAME='Add_One')
      USE TALLY
      INTEGER*8 IN, OUT
      INCLUDE 'step.inc'
      COMMON /SHARED/ K
      SAVE N
      DATA N /0/
      N = N + 1
      M = M + 10
      K = K + ISTEP
      OUT = IN + N + M + K
      END
""",
    )
    app.use("scalars.c")
    app.graph(
        {"count": node("Counter", {"limit": 2}), "a": node("Add"), "b": node("Add"), "show": node("Show")},
        [edge("count.out", "a.in"), edge("a.out", "b.in"), edge("b.out", "show.in")],
    )
    assert app.run().split() == ["222", "445"]
    app.write("step.inc", "      PARAMETER (ISTEP = 200)\n")
    assert app.run().split() == ["422", "845"]


def test_a_compiler_error_points_at_the_users_line(app):
    source = "!/// UDOP Bad\n!/// - int out\n!/// KERNEL bad\n!/// > Bad\n!/// @cpu\n"
    write_source(app, "bad.f90", source + "subroutine bad(out)\n    integer out\n    out = (1\nend\n")
    app.graph({"bad": node("Bad")}, [])
    app.refuses("bad.f90:8:")
