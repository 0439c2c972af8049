! RUN: %ranks %s --quick
! A defined assignment reads its left side.
module m
type t
  integer k
end type
interface assignment(=)
  module procedure add
end interface
contains
subroutine add(x, o)
integer, intent(inout) :: x(:)
type(t), intent(in) :: o
x = x(size(x):1:-1) + o%k
end subroutine
end module
use m
integer a(10)
!HPF$ DISTRIBUTE a(BLOCK)
forall (i=1:10) a(i) = i
a = t(2)
print *, a
end
