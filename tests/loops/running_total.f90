! RUN: %compare %s
program running_total
  implicit none
  integer, parameter :: n = 100000
  real(8) :: term(n), total(0:n)
  integer :: i

  do i = 1, n
    term(i) = 1d0 / i
  end do
  total(0) = 0
  do i = 1, n
    total(i) = total(i - 1) + term(i)
  end do
  print *, total(10), total(n / 2), total(n), sum(total)
end program
