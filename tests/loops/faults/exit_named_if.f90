! RUN: %compare %s --quick -w
! An EXIT from a named IF skips the assignment that would end a scalar's life.
program p
  real :: a(100000), t
  integer :: i
  a = 2; t = -1
  do i = 1, size(a)
    t = a(i) + i
    a(i) = t*t
  end do
  check: if (a(1) > 0) then
    if (a(2) > 0) exit check
    t = 0
  else
    t = 1
  end if check
  print *, t
end
