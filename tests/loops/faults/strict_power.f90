! RUN: %scratch && gfortran -O2 %s && ./a.out > expected
! RUN: %narabi -O2 --fp=strict %s && ./a.out | cmp - expected
! gfortran sees the value of an integer exponent.
program p
  real(8) :: a(100000), b(100000)
  integer :: i, n
  n = 15
  do i = 1, size(a)
    a(i) = 1 + 1d0/i
  end do
  do i = 1, size(a)
    b(i) = a(i)**n
  end do
  print '(z16)', iparity(transfer(b, [0_8]))
end
