! Prints 1 + 2 + ... + 1000000, which is exact in any order. Only totals.f90 has a loop worth a kernel.
program main
  use totals
  implicit none
  integer, parameter :: n = 1000000
  real(8), save :: term(n), total(0:n)
  integer :: i
  do i = 1, n
    call set(term(i), i)
  end do
  total(0) = 0
  call accumulate(n, term, total)
  print '(a, f0.0)', 'total ', total(n)
contains
  subroutine set(x, value)
    real(8), volatile :: x
    integer, intent(in) :: value
    x = value
    if (value < 0) print *, 'negative'
  end subroutine
end program
