! RUN: %compare %s --quick -w
! Substitution makes an invalid constant expression in a branch that is never taken.
program p
  real :: a(100000), s, t
  integer :: i
  a = 1; s = 0
  do i = 1, size(a)
    t = 0
    if (a(i) > 0) then
      t = a(i)
    else
      if (t > 0) s = s + log(t)
    end if
    s = s + t
  end do
  print *, s
end
