! RUN: %compare %s --quick -w
! A short sum reads itself through an associate name.
program p
  real :: a(50), s
  integer :: i
  a = 0.125; s = 1
  associate (t => s)
    do i = 1, 50
      s = s + a(i)*t
    end do
  end associate
  print *, s
end
