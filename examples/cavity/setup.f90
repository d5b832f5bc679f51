! The state from which the flow starts.
module cavity_setup
    use, intrinsic :: iso_fortran_env, only: error_unit, real64
    implicit none
    private
    public :: at_rest, lid_speed

contains

    !/// UDOP AtRest
    !/// The vorticity and the stream function of a fluid at rest.
    !/// - double[H][W] omega
    !/// - double[H][W] psi
    !/// SPLIT H W
    !/// CATEGORY Cavity

    !/// KERNEL at_rest
    !/// > AtRest
    !/// @cpu
    subroutine at_rest(omega, psi, H_first, H_last, W_first, W_last)
        real(real64), pointer, intent(in) :: omega(:,:), psi(:,:)
        integer, intent(in) :: H_first, H_last, W_first, W_last

        omega(W_first:W_last, H_first:H_last) = 0
        psi(W_first:W_last, H_first:H_last) = 0
    end subroutine

    !/// UDOP LidSpeed
    !/// The lid's speed at each of its points, by linear interpolation in a table of x and u.
    !/// + double[R][C] table
    !/// - double[W]    lid
    !/// PURE
    !/// CATEGORY Cavity

    !/// KERNEL lid_speed
    !/// > LidSpeed
    !/// @cpu
    integer function lid_speed(table, lid) result(status)
        real(real64), intent(in) :: table(:,:)
        real(real64), intent(out) :: lid(:)
        real(real64) :: position, part
        integer :: point, row

        if (.not. is_profile(table)) then
            write (error_unit, '(a)') 'The lid needs two columns: x, rising from 0 to 1, and u, between -1 and 1.'
            status = -1
            return
        end if
        row = 1
        associate (x => table(1, :), u => table(2, :))
            do point = 1, size(lid)
                position = real(point - 1, real64) / (size(lid) - 1)
                do while (x(row + 1) < position)
                    row = row + 1
                end do
                part = (position - x(row)) / (x(row + 1) - x(row))
                lid(point) = u(row) + part * (u(row + 1) - u(row))
            end do
        end associate
        status = 0
    end function

    ! The time step is stable for speeds up to 1.
    logical function is_profile(table)
        real(real64), intent(in) :: table(:,:)

        is_profile = size(table, 1) == 2 .and. size(table, 2) >= 2
        if (.not. is_profile) return
        associate (x => table(1, :), u => table(2, :), rows => size(table, 2))
            is_profile = x(1) <= 0 .and. x(rows) >= 1 .and. all(x(2:) > x(:rows - 1)) .and. all(abs(u) <= 1)
        end associate
    end function

end module
