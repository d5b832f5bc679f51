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
        integer :: band, i, j, k
        real :: total, residual, squares

        do band = J_first, J_last, band_rows
            do i = I_first, I_last
                do j = band, min(band + band_rows - 1, J_last)
                    squares = 0  ! A real holds one row's sum well, but not the grid's.
                    !$omp simd private(total, residual) reduction(+:squares)
                    do k = K_first, K_last
                        total = a(k,j,i,1) * p(k,j,i+1) + a(k,j,i,2) * p(k,j+1,i) + a(k,j,i,3) * p(k+1,j,i) &
                            + b(k,j,i,1) * (p(k,j+1,i+1) - p(k,j-1,i+1) - p(k,j+1,i-1) + p(k,j-1,i-1)) &
                            + b(k,j,i,2) * (p(k+1,j+1,i) - p(k+1,j-1,i) - p(k-1,j+1,i) + p(k-1,j-1,i)) &
                            + b(k,j,i,3) * (p(k+1,j,i+1) - p(k+1,j,i-1) - p(k-1,j,i+1) + p(k-1,j,i-1)) &
                            + c(k,j,i,1) * p(k,j,i-1) + c(k,j,i,2) * p(k,j-1,i) + c(k,j,i,3) * p(k-1,j,i) &
                            + wrk(k,j,i)
                        residual = (total * a(k,j,i,4) - p(k,j,i)) * bnd(k,j,i)
                        squares = squares + residual * residual
                        next(k,j,i) = p(k,j,i) + omega * residual
                    end do
                    gosa = gosa + squares
                end do
            end do
        end do
    end subroutine
end module
