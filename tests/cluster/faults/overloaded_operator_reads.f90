! RUN: %ranks %s --quick
! The function behind an intrinsic operator reads a mapped array.
module m
  integer :: tab(8)
!HPF$ DISTRIBUTE tab(BLOCK)
  interface operator(+)
    module procedure plus
  end interface
contains
  integer function plus(l, k)
    logical, intent(in) :: l
    integer, intent(in) :: k
    plus = tab(9 - k)
  end function
  integer function f(k)
    f = .true. + k
  end function
end module
program p
  use m
  integer :: b(8), i
!HPF$ DISTRIBUTE b(BLOCK)
  do i = 1, 8
    tab(i) = i*i
  end do
  do i = 1, 8
    b(i) = f(i)
  end do
  print *, b
end
