! RUN: %compare %s --quick -w
! A value that is corrected by its own error stays on its fixed point.
program p
  real :: y(200000), z(200000), e, alpha, mean, m2, d
  integer :: i
  y = 300; e = 300; alpha = 1e-5*(1 + command_argument_count())
  do i = 1, size(y)
    e = e + alpha*(y(i) - e)
    z(i) = e
  end do
  print *, e, z(1000)
  y = 293.15; mean = 0; m2 = 0
  do i = 1, size(y)
    d = y(i) - mean
    mean = mean + d/i
    m2 = m2 + d*(y(i) - mean)
  end do
  print *, mean, m2
end
