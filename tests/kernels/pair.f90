module pair_steps
  implicit none
contains
  !/// KERNEL pair_f
  !/// > Pair
  !/// @cpu
  !/// STEPS 4
  integer function pair_f(u, v, weight, next_u, next_v, total, edge, refused, iteration, steps, H, W, &
                          H_first, H_last, W_first, W_last)
    integer, pointer, intent(in) :: u(:,:), v(:,:), weight(:,:), next_u(:,:), next_v(:,:)
    integer(8), intent(inout) :: total
    character(len=*), intent(in) :: edge
    integer, intent(in) :: refused, iteration, steps, H, W, H_first, H_last, W_first, W_last
    integer, allocatable :: p(:,:), q(:,:), near(:,:)
    integer :: step, x0, x1, y0, y1

    ! It knows two kinds of edge: a border, and periodic.
    call widen(steps, 0)
    allocate(p(x0:x1, y0:y1), q(x0:x1, y0:y1))
    p = u(x0:x1, y0:y1)
    call widen(steps - 1, 1)
    q(x0:x1, y0:y1) = v(x0:x1, y0:y1)
    do step = 1, steps
      call widen(steps - step, 1)
      near = p(x0:x1, y0-1:y1-1) + 2 * p(x0-1:x1-1, y0:y1) + 3 * p(x0+1:x1+1, y0+1:y1+1)
      near = mod(weight(x0:x1, y0:y1) * near + q(x0:x1, y0:y1) + iteration + step - 1, 1009)
      q(x0:x1, y0:y1) = mod(p(x0:x1, y0:y1) + 7 * q(x0:x1, y0:y1), 1009)
      p(x0:x1, y0:y1) = near
    end do
    next_u(x0:x1, y0:y1) = p(x0:x1, y0:y1)
    next_v(x0:x1, y0:y1) = q(x0:x1, y0:y1)
    total = total + sum(int(p(x0:x1, y0:y1), 8))
    pair_f = merge(-1, 0, steps == refused)
  contains
    subroutine widen(margin, rim)
      integer, intent(in) :: margin, rim
      x0 = W_first - margin
      x1 = W_last + margin
      y0 = H_first - margin
      y1 = H_last + margin
      if (edge /= "border") return
      x0 = max(x0, 1 + rim)
      x1 = min(x1, W - rim)
      y0 = max(y0, 1 + rim)
      y1 = min(y1, H - rim)
    end subroutine
  end function
end module
