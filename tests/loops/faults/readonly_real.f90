! RUN: %compare %s --quick -w
! A constant argument might be assigned, and is not.
program p
  real :: a(100000)
  a = 1
  call s(a, size(a), 5.0)
  print *, a(1)
end
subroutine s(a, n, big)
  real :: a(n)
  do i = 1, n
    if (a(i) > big) big = a(i)
  end do
end
