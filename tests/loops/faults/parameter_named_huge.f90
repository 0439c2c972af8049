! RUN: %compare %s --quick -w
! A named constant hides an intrinsic that an inline sum calls.
program p
  real, parameter :: huge = 1.1e30
  real :: a(50), s
  integer :: i
  a = 2; s = 0
  do i = 1, 50
    s = s + a(i)/huge
  end do
  print *, s
end
