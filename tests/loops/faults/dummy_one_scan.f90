! RUN: %compare %s --quick -w
! A conditional recurrence runs in a dummy array declared a(1).
program p
  integer :: a(100000), b(100000)
  a = 7; b = 1
  call s(a, b, 100000)
  print *, a(3), a(100000)
end
subroutine s(a, b, n)
  integer :: a(1), b(1)
  do i = 3, n
    if (b(i) > 0) then
      a(i) = a(i-1) + b(i)
    else
      a(i) = 0
    end if
  end do
end
