#include <gmock/gmock.h>

#include "model/library/library_testing.hpp"

namespace udop {
namespace {

using testing::IsEmpty;
using Role = Argument::Role;

std::string fortran(const std::string& arguments, const std::string& declarations) {
    return annotate(
               "UDOP U; + double[N] u; + int[2][3] w; - double[N] v; - double s reduce(sum); PARAM int n; "
               "PARAM bool on; SPLIT N; KERNEL k; > U; @cpu",
               "!///") +
           "subroutine k(" + arguments + ")\n" + declarations + "\nend\n";
}

std::string copy_block(const std::string& more = {}) {
    return annotate("UDOP U; + double[N] x; - double[M] y; PARAM string name; KERNEL K; > U; @cpu; " + more,
                    "!///");
}

TEST(FortranKernel, IsAModuleProcedure) {
    const TestLibrary loaded("k.f90", R"(
module Sweeps
  use, intrinsic :: iso_fortran_env, only: sp => real32, int64
  implicit none
  integer, parameter :: dp = selected_real_kind(p=15, r=300)
  private
  public :: smooth
  type :: cell
    integer :: u
  end type
  interface
    subroutine smooth_c(u) bind(c)
      integer :: u
    end subroutine
  end interface
contains
  !/// UDOP U
  !/// + float[H][W] u halo(1)
  !/// - double change reduce(sum)
  !/// SPLIT H W
  !/// KERNEL Smooth
  !/// > U
  !/// @cpu
  pure function SMOOTH(U, change, &  ! it's (continued
      ! a comment in between
      & H_first, H_last, W_first, W_last) result(status)
    real(kind=sp), dimension(:, :), pointer, intent(in) :: u
    REAL(dp), INTENT(IN OUT) :: change; integer(int64), value :: h_first, h_last
    integer*2 w_first, w_last
    intent(in) w_first
    integer :: status
    character(9) :: note = 'end; ! &
      &end'
    end = 1
  contains
    subroutine inner(u)
      logical u
    endsubroutine
  end function
end module
)");
    ASSERT_THAT(loaded.messages, IsEmpty());
    const Function& fire = loaded.kernel().fire;
    EXPECT_EQ(loaded.kernel().language, Language::fortran);
    EXPECT_EQ(fire.scope, "sweeps");
    EXPECT_TRUE(fire.returns_status);
    EXPECT_EQ(list_arguments(fire),
              "u: real(4), change: real(8), h_first: integer(8), h_last: integer(8), w_first: integer(2), "
              "w_last: integer(2)");
    const std::vector<Argument>& arguments = fire.arguments;
    EXPECT_TRUE(arguments[0].is_fortran_pointer && arguments[0].is_assumed_shape &&
                arguments[0].fortran_rank == 2);
    EXPECT_TRUE(arguments[1].is_writable && arguments[2].is_fortran_value && !arguments[4].is_writable);
    EXPECT_EQ(std::pair(arguments[5].role, arguments[5].index), std::pair(Role::box_end, 1));
}

TEST(FortranKernel, MayBeInFixedFormWithImplicitTypes) {
    const TestLibrary loaded(
        "k.f", copy_block("SHAPE size") +
                   "C     SUBROUTINE K(WRONG)\n"
                   "      SUBROUTINE K(X, Y,                                                K0000010\n"
                   "*     between\n"
                   "     1             N, NAME)\n"
                   "      IMPLICIT REAL*8 (A-H, O-Z)\n"
                   "\tCHARACTER*(*) NAME\n"
                   "      DIMENSION X(N), Y(*)\n"
                   "   10 END\n"
                   "      INTEGER FUNCTION SIZE(N, M)\n"
                   "      END\n");
    ASSERT_THAT(loaded.messages, IsEmpty());
    EXPECT_EQ(list_arguments(loaded.kernel().fire),
              "x: real(8), y: real(8), n: integer, name: character*(*)");
    EXPECT_FALSE(loaded.kernel().fire.arguments.at(0).is_assumed_shape);
    const Function shape = loaded.kernel().shape.value_or(Function());
    EXPECT_TRUE(shape.returns_status);
    EXPECT_EQ(shape.arguments.at(0).role, Role::dimension);
    EXPECT_EQ(shape.arguments.at(1).role, Role::shape_dimension);
}

TEST(FortranKernel, TakesKindsFromItsSources) {
    const TestLibrary loaded(TestFolder::Files{
        {"kinds.f90", "module kinds\ninteger, parameter :: wp = kind(1.0d0)\nend\n"},
        {"k.f90", copy_block("SOURCES kinds.f90") + "subroutine k(x)\nuse kinds\nreal(wp) x(:)\nend\n"}});
    ASSERT_THAT(loaded.messages, IsEmpty());
    EXPECT_EQ(list_arguments(loaded.kernel().fire), "x: real(8)");
}

TEST(FortranKernel, MustBeCallable) {
    expect_findings("k.f90", {
                                 {copy_block() + "module m\nprivate\ncontains\nsubroutine k\nend\nend\n",
                                  "11:12: error: 'K' is private to its module [add 'public :: k']"},
                                 {copy_block() + "real function k()\nend\n",
                                  "8:15: error: 'K' must be a subroutine or an integer function [results go "
                                  "to outputs; an integer is a status, and 0 means success]"},
                             });
}

TEST(FortranKernel, NamesMistakesInArguments) {
    expect_findings(
        "k.f90",
        {
            {fortran("n", "integer n"),
             "12:14: error: 'n' could be 'n' or 'N', since Fortran ignores case [rename one of them in U]"},
            {fortran("n_begin", ""),
             "12:14: error: the argument 'n_begin' means nothing to U [on offer are u, w, v, s, n, on, N, "
             "N_first, N_last, firing, iteration, label, state]"},
            {fortran("u", "real, pointer :: u(:)"),
             "12:14: error: 'u' is declared as 'real', but the input is double[N] [declare it as 'real(8), "
             "pointer :: u(:)']"},
            {fortran("u", "real(8) :: u(:)"),
             "12:14: error: 'u' must be a pointer array, since under SPLIT it has global bounds [declare it "
             "as 'real(8), pointer :: u(:)']"},
            {fortran("w", "integer :: w(:)"),
             "12:14: error: 'w' has rank 1, but the input is int32[2][3] [declare it as 'integer(4), "
             "intent(in) :: w(:,:)']"},
            {fortran("s", "real(8), intent(in) :: s"),
             "12:14: error: 's' is an output, but the kernel cannot change it [declare it as 'real(8), "
             "intent(inout) :: s']"},
            {fortran("s", "real(8) :: s(1)"),
             "12:14: error: 's' has rank 1, but the output is double [declare it as 'real(8), intent(inout) "
             ":: s']"},
            {fortran("w", "integer, allocatable :: w(:,:)"),
             "12:12: error: 'k' has the allocatable argument 'w' [the arrays are made for the kernel; a "
             "SHAPE function sets their extents]"},
            {fortran("on", ""),
             "12:14: error: 'on' is declared as 'real', but it receives 'logical' [declare it as 'logical :: "
             "on']"},
            {fortran("n_first", "real n_first"),
             "12:14: error: 'n_first' is declared as 'real', but it receives 'integer' [declare it as "
             "'integer :: n_first']"},
            {fortran("state", "integer(8) state"),
             "12:14: error: 'state' is declared as 'integer(8)', but it receives 'type(c_ptr)' [declare it "
             "as 'type(c_ptr) :: state']"},
        });
}

}  // namespace
}  // namespace udop
