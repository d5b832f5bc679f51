! One time step of a flow in the unit square, as its vorticity omega and its stream function psi.
! The velocity is u = dpsi/dy and v = -dpsi/dx. The grid has W by W points, the walls included.
module cavity_flow
    use, intrinsic :: iso_fortran_env, only: real64
    implicit none
    private
    public :: wall_vorticity, transport, relax, clock

contains

    !/// UDOP WallVorticity
    !/// Sets the vorticity on the walls so that the fluid does not slip there, by Thom's formula.
    !/// + double[H][W] omega
    !/// + double[H][W] psi    halo(1)
    !/// + double[W]    lid
    !/// - double[H][W] next
    !/// SPLIT H W
    !/// CATEGORY Cavity

    !/// KERNEL wall_vorticity
    !/// > WallVorticity
    !/// @cpu
    subroutine wall_vorticity(omega, psi, lid, next, H, W, H_first, H_last, W_first, W_last)
        real(real64), pointer, intent(in) :: omega(:,:), psi(:,:), lid(:), next(:,:)
        integer, intent(in) :: H, W, H_first, H_last, W_first, W_last
        real(real64) :: dx
        integer :: x, y

        dx = 1.0_real64 / (W - 1)
        do y = H_first, H_last
            do x = W_first, W_last
                if (y == H) then
                    next(x, y) = -2 * (psi(x, y-1) / dx + lid(x)) / dx
                else if (y == 1) then
                    next(x, y) = -2 * psi(x, y+1) / dx**2
                else
                    next(x, y) = omega(x, y)
                end if
            end do
            if (y == 1 .or. y == H) cycle
            if (W_first == 1) next(1, y) = -2 * psi(2, y) / dx**2
            if (W_last == W) next(W, y) = -2 * psi(W-1, y) / dx**2
        end do
    end subroutine

    !/// UDOP Transport
    !/// Carries the vorticity with the flow and lets it diffuse, for one explicit step of `dt`.
    !/// + double[H][W] omega  halo(1)
    !/// + double[H][W] psi    halo(1)
    !/// - double[H][W] next   border(omega)
    !/// PARAM double dt
    !/// PARAM double reynolds
    !/// SPLIT H W
    !/// CATEGORY Cavity

    !/// KERNEL transport
    !/// > Transport
    !/// @cpu
    subroutine transport(omega, psi, next, dt, reynolds, W, H_first, H_last, W_first, W_last)
        real(real64), pointer, intent(in) :: omega(:,:), psi(:,:), next(:,:)
        real(real64), intent(in) :: dt, reynolds
        integer, intent(in) :: W, H_first, H_last, W_first, W_last
        real(real64) :: scale, viscosity, advection, diffusion
        integer :: x, y

        scale = dt * real(W - 1, real64)**2
        viscosity = 1 / reynolds
        do y = H_first, H_last
            do x = W_first, W_last
                advection = (psi(x, y+1) - psi(x, y-1)) * (omega(x+1, y) - omega(x-1, y)) &
                          - (psi(x+1, y) - psi(x-1, y)) * (omega(x, y+1) - omega(x, y-1))
                diffusion = omega(x-1, y) + omega(x+1, y) + omega(x, y-1) + omega(x, y+1) - 4 * omega(x, y)
                next(x, y) = omega(x, y) + scale * (viscosity * diffusion - advection / 4)
            end do
        end do
    end subroutine

    !/// UDOP RelaxStream
    !/// Half a sweep of over-relaxation towards laplace(psi) = -omega, on one `colour` of the chessboard, 0 or 1.
    !/// `residual` is the largest error of that equation at those points, before they change.
    !/// + double[H][W] psi       halo(1)
    !/// + double[H][W] omega
    !/// - double[H][W] next      border(psi)
    !/// - double       residual  reduce(max)
    !/// PARAM int colour
    !/// SPLIT H W
    !/// CATEGORY Cavity

    !/// KERNEL relax
    !/// > RelaxStream
    !/// @cpu
    subroutine relax(psi, omega, next, residual, colour, W, H_first, H_last, W_first, W_last)
        real(real64), pointer, intent(in) :: psi(:,:), omega(:,:), next(:,:)
        real(real64), intent(inout) :: residual
        integer, intent(in) :: colour, W, H_first, H_last, W_first, W_last
        real(real64), parameter :: pi = acos(-1.0_real64)
        real(real64) :: per_area, gain
        integer :: y

        per_area = real(W - 1, real64)**2
        gain = 2 / (1 + sin(pi / (W - 1))) / (4 * per_area)  ! With Young's best factor for a square.
        associate (x0 => W_first, x1 => W_last)
            do y = H_first, H_last
                call relax_row(x0, x1, modulo(y + colour, 2), psi(x0:x1, y-1), psi(x0-1:x1+1, y), &
                               psi(x0:x1, y+1), omega(x0:x1, y), next(x0:x1, y), per_area, gain, residual)
            end do
        end associate
    end subroutine

    ! Over plain arrays, and with the other colour masked rather than skipped, this loop vectorises.
    subroutine relax_row(x0, x1, parity, below, psi, above, omega, next, per_area, gain, residual)
        integer, intent(in) :: x0, x1, parity
        real(real64), intent(in) :: below(x0:x1), psi(x0-1:x1+1), above(x0:x1), omega(x0:x1), per_area, gain
        real(real64), intent(out) :: next(x0:x1)
        real(real64), intent(inout) :: residual
        real(real64) :: error
        integer :: x

        !$omp simd reduction(max:residual)
        do x = x0, x1
            error = (psi(x-1) + psi(x+1) + below(x) + above(x) - 4 * psi(x)) * per_area + omega(x)
            error = error * iand(x + parity, 1)
            next(x) = psi(x) + gain * error
            residual = max(residual, abs(error))
        end do
    end subroutine

    !/// UDOP Clock
    !/// Inside a loop of time steps: the time at the end of this one.
    !/// - double time
    !/// PARAM double dt
    !/// PURE
    !/// CATEGORY Cavity

    !/// KERNEL clock
    !/// > Clock
    !/// @cpu
    subroutine clock(time, dt, iteration)
        real(real64), intent(out) :: time
        real(real64), intent(in) :: dt
        integer, intent(in) :: iteration

        time = (iteration + 1) * dt
    end subroutine

end module
