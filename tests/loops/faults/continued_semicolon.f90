! RUN: %compare %s --quick -w
! A statement is continued onto a line that starts with its semicolon.
program p
  real :: a(100000)
  a = 1 &
  ; print *, a(1)
end
