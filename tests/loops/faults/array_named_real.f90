! RUN: %compare %s --quick -w
! An array hides an intrinsic that an inline sum calls.
program p
  real :: real(50)
  double precision :: s
  integer :: i
  real = 2
  s = 0
  do i = 1, 50
    s = s + real(i)
  end do
  print *, s
end
