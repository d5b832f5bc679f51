module reals
    implicit none

contains

    !/// KERNEL exp_4
    !/// > Exp
    !/// @cpu
    subroutine exp_4(in, out, H_first, H_last, W_first, W_last)
        real(4), pointer, intent(in) :: in(:,:), out(:,:)
        integer, intent(in) :: H_first, H_last, W_first, W_last
        integer :: x, y
        do y = H_first, H_last
            !$omp simd
            do x = W_first, W_last
                out(x, y) = exp(in(x, y))
            end do
        end do
    end subroutine

    !/// KERNEL product_4
    !/// > Product
    !/// @cpu
    subroutine product_4(a, b, out, H_first, H_last, W_first, W_last)
        complex(4), pointer, intent(in) :: a(:,:), b(:,:), out(:,:)
        integer, intent(in) :: H_first, H_last, W_first, W_last
        integer :: y
        do y = H_first, H_last
            call row(a(W_first:W_last, y), b(W_first:W_last, y), out(W_first:W_last, y), W_last - W_first + 1)
        end do
    contains
        subroutine row(a, b, out, n)
            integer, intent(in) :: n
            complex(4), intent(in) :: a(n), b(n)
            complex(4), intent(out) :: out(n)
            out = a * b
        end subroutine
    end subroutine

    !/// KERNEL exp_8
    !/// > Exp
    !/// @cpu
    subroutine exp_8(in, out, H_first, H_last, W_first, W_last)
        real(8), pointer, intent(in) :: in(:,:), out(:,:)
        integer, intent(in) :: H_first, H_last, W_first, W_last
        integer :: x, y
        do y = H_first, H_last
            !$omp simd
            do x = W_first, W_last
                out(x, y) = exp(in(x, y))
            end do
        end do
    end subroutine

    !/// KERNEL product_8
    !/// > Product
    !/// @cpu
    subroutine product_8(a, b, out, H_first, H_last, W_first, W_last)
        complex(8), pointer, intent(in) :: a(:,:), b(:,:), out(:,:)
        integer, intent(in) :: H_first, H_last, W_first, W_last
        integer :: y
        do y = H_first, H_last
            call row(a(W_first:W_last, y), b(W_first:W_last, y), out(W_first:W_last, y), W_last - W_first + 1)
        end do
    contains
        subroutine row(a, b, out, n)
            integer, intent(in) :: n
            complex(8), intent(in) :: a(n), b(n)
            complex(8), intent(out) :: out(n)
            out = a * b
        end subroutine
    end subroutine
end module
