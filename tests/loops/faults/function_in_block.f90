! RUN: %compare %s --quick -w
! An IF on a reduction holds the first call of an external function.
program p
  implicit none
  real :: a(100000)
  double precision g
  integer h
  a = 1
  if (sum(a) > 0) then
    print *, g(1), h(2)
  end if
end
double precision function g(i)
  g = 1.5d0
end
integer function h(i)
  h = 7
end
