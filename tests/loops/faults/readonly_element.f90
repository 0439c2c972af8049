! RUN: %compare %s --quick -w
! An element of a constant array might be assigned, and is not.
program p
  integer :: a(100000)
  integer, parameter :: lim(2) = [5, 6]
  a = 1
  call s(a, size(a), lim)
  print *, a(1)
end
subroutine s(a, n, big)
  integer :: a(n), big(2)
  do i = 1, n
    if (a(i) > big(1)) big(1) = a(i)
  end do
end
