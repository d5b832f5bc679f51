!/// UDOP Weighted
!/// + double x
!/// + double weight = 10
!/// - double y
!/// KERNEL weighted
!/// > Weighted
!/// @cpu
subroutine weighted(x, weight, y)
  real(8), intent(in) :: x, weight
  real(8), intent(out) :: y
  y = weight * x
end subroutine
