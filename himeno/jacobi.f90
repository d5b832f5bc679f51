module himeno_jacobi
    implicit none
    private
    public :: jacobi_fortran

    ! Rows are swept in bands, so that three planes of a band's pressure stay in the cache.
    integer, parameter :: band_rows = 64

contains

    !/// KERNEL jacobi_fortran
    !/// > HimenoJacobi
    !/// @cpu
    subroutine jacobi_fortran(p, a, b, c, bnd, wrk, next, gosa, omega, &
                              I_first, I_last, J_first, J_last, K_first, K_last)
        real, pointer, intent(in) :: p(:,:,:), a(:,:,:,:), b(:,:,:,:), c(:,:,:,:)
        real, pointer, intent(in) :: bnd(:,:,:), wrk(:,:,:), next(:,:,:)
        double precision, intent(inout) :: gosa
        real, intent(in) :: omega
        integer, intent(in) :: I_first, I_last, J_first, J_last, K_first, K_last
        integer :: j0, j1

        associate (i0 => I_first, i1 => I_last, k0 => K_first, k1 => K_last)
            do j0 = J_first, J_last, band_rows
                j1 = min(j0 + band_rows - 1, J_last)
                call sweep(p(k0-1:k1+1, j0-1:j1+1, i0-1:i1+1), a(k0:k1, j0:j1, i0:i1, :), &
                           b(k0:k1, j0:j1, i0:i1, :), c(k0:k1, j0:j1, i0:i1, :), bnd(k0:k1, j0:j1, i0:i1), &
                           wrk(k0:k1, j0:j1, i0:i1), next(k0:k1, j0:j1, i0:i1), gosa, omega)
            end do
        end associate
    end subroutine

    ! gfortran gives this loop plain vector loads. Over pointers, or under `omp simd`, it loads lane by lane.
    subroutine sweep(p, a, b, c, bnd, wrk, next, gosa, omega)
        real, intent(in) :: p(0:,0:,0:), a(:,:,:,:), b(:,:,:,:), c(:,:,:,:), bnd(:,:,:), wrk(:,:,:), omega
        real, intent(out) :: next(:,:,:)
        double precision, intent(inout) :: gosa
        integer :: i, j, k
        real :: total, residual(size(next, 1)), squares

        do i = 1, size(next, 3)
            do j = 1, size(next, 2)
                do k = 1, size(next, 1)
                    total = a(k,j,i,1) * p(k,j,i+1) + a(k,j,i,2) * p(k,j+1,i) + a(k,j,i,3) * p(k+1,j,i) &
                        + b(k,j,i,1) * (p(k,j+1,i+1) - p(k,j-1,i+1) - p(k,j+1,i-1) + p(k,j-1,i-1)) &
                        + b(k,j,i,2) * (p(k+1,j+1,i) - p(k+1,j-1,i) - p(k-1,j+1,i) + p(k-1,j-1,i)) &
                        + b(k,j,i,3) * (p(k+1,j,i+1) - p(k+1,j,i-1) - p(k-1,j,i+1) + p(k-1,j,i-1)) &
                        + c(k,j,i,1) * p(k,j,i-1) + c(k,j,i,2) * p(k,j-1,i) + c(k,j,i,3) * p(k-1,j,i) &
                        + wrk(k,j,i)
                    residual(k) = (total * a(k,j,i,4) - p(k,j,i)) * bnd(k,j,i)
                    next(k,j,i) = p(k,j,i) + omega * residual(k)
                end do
                squares = 0  ! A real holds one row's sum well, but not the grid's.
                !$omp simd reduction(+:squares)
                do k = 1, size(next, 1)
                    squares = squares + residual(k) * residual(k)
                end do
                gosa = gosa + squares
            end do
        end do
    end subroutine
end module
