! RUN: %ranks %s --quick
! A module variable is read only in a character length.
module m
  integer :: g
contains
  integer function f(k)
    character(g) :: w
    f = len(w) + k
  end function
end module
program p
  use m
  integer :: b(8), i
!HPF$ DISTRIBUTE b(BLOCK)
  g = 1
  do i = 1, 8
    b(i) = f(i)
    g = 10*i
  end do
  print *, b
end
