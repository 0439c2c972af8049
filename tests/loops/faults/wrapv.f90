! RUN: %compare %s --quick -w -fwrapv
! Integer products wrap.
program p
  integer :: a(100000), i, m, c
  integer(8) :: s
  m = 100000 + command_argument_count(); s = 0; c = 0
  do i = 1, size(a)
    a(i) = i
    s = s + m*m
  end do
  do i = 1, size(a)
    if (a(i)*65599 < 0) c = c + 1
  end do
  print *, s, c
end
