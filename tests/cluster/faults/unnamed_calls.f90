! RUN: %ranks %s --quick
! Procedures that no CALL or function reference among the executable statements names.
module m
  implicit none
  integer :: g = 1, assigned = 0, ended = 0
  type token
    integer :: k
  contains
    final :: finish
  end type
  interface assignment(=)
    module procedure from_logical
  end interface
contains
  pure integer function width()
    width = g
  end function
  subroutine finish(t)
    type(token), intent(inout) :: t
    ended = ended + 1
  end subroutine
  subroutine from_logical(k, l)
    integer, intent(out) :: k
    logical, intent(in) :: l
    assigned = assigned + 1
    k = merge(7, 3, l)
  end subroutine
  integer function sized(k)
    integer :: k, w(width())
    sized = size(w) + k
  end function
  integer function finalised(k)
    integer :: k
    type(token) :: t
    t%k = k
    finalised = t%k
  end function
  integer function converted(k)
    integer :: k
    converted = k > 4
  end function
end module
program p
  use m
  integer :: b(8), i
  !HPF$ DISTRIBUTE b(BLOCK)
  do i = 1, 8
    b(i) = sized(i)
    g = 10*i
  end do
  print *, b
  do i = 1, 8
    b(i) = finalised(i)
  end do
  print *, b, ended
  do i = 1, 8
    b(i) = converted(i)
  end do
  print *, b, assigned
end
