! RUN: %compare %s --quick -w
! A sum is read through an associate name.
program p
  real :: a(100000), s, t
  integer :: i
  a = 1; s = 0
  associate (total => s)
    do i = 1, size(a)
      s = s + a(i)
    end do
    t = total
    s = 0
  end associate
  print *, t
end
