! What is written of each snapshot.
module cavity_results
    use, intrinsic :: iso_fortran_env, only: real64
    implicit none
    private
    public :: flow_fields, centre_line

contains

    !/// UDOP FlowFields
    !/// At each point: the velocity's u and v, the vorticity and the stream function.
    !/// + double[H][W]    omega
    !/// + double[H][W]    psi    halo(1)
    !/// + double[W]       lid
    !/// - double[H][W][4] fields
    !/// SPLIT H W
    !/// CATEGORY Cavity

    !/// KERNEL flow_fields
    !/// > FlowFields
    !/// @cpu
    subroutine flow_fields(omega, psi, lid, fields, H, W, H_first, H_last, W_first, W_last)
        real(real64), pointer, intent(in) :: omega(:,:), psi(:,:), lid(:), fields(:,:,:)
        integer, intent(in) :: H, W, H_first, H_last, W_first, W_last
        real(real64) :: u, v
        integer :: x, y

        do y = H_first, H_last
            do x = W_first, W_last
                u = merge(lid(x), 0.0_real64, y == H)
                v = 0
                if (x > 1 .and. x < W .and. y > 1 .and. y < H) then
                    u = (psi(x, y+1) - psi(x, y-1)) * (W - 1) / 2
                    v = (psi(x-1, y) - psi(x+1, y)) * (W - 1) / 2
                end if
                fields(:, x, y) = [u, v, omega(x, y), psi(x, y)]
            end do
        end do
    end subroutine

    !/// UDOP CentreLine
    !/// A table of y and u along the vertical line through the middle of the cavity.
    !/// + double[H][W][4] fields
    !/// - double[H][2]    table
    !/// PURE
    !/// CATEGORY Cavity

    !/// KERNEL centre_line
    !/// > CentreLine
    !/// @cpu
    subroutine centre_line(fields, table, H, W)
        integer, intent(in) :: H, W
        real(real64), intent(in) :: fields(4, W, H)
        real(real64), intent(out) :: table(2, H)
        integer :: y

        do y = 1, H
            table(1, y) = real(y - 1, real64) / (H - 1)
            table(2, y) = (fields(1, (W + 1) / 2, y) + fields(1, W / 2 + 1, y)) / 2  ! One point if W is odd.
        end do
    end subroutine

end module
