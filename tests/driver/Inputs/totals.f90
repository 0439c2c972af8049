module totals
  implicit none
contains
  subroutine accumulate(n, term, total)
    integer, intent(in) :: n
    real(8), intent(in) :: term(n)
    real(8), intent(inout) :: total(0:n)
    integer :: i
    do i = 1, n
      total(i) = total(i - 1) + term(i)
    end do
  end subroutine
end module
