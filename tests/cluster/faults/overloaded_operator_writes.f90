! RUN: %ranks %s --quick
! The function behind an intrinsic operator counts its calls.
module a
integer :: calls=0
interface operator(+)
module procedure orr
end interface
contains
logical function orr(p,q)
logical,intent(in)::p,q
calls=calls+1
orr=p.or.q
end function
subroutine step(u,v)
real(8) u,v
u=0
if ((v>3)+(v<1)) u=v
end subroutine
end module
program m
use a
implicit none
integer, parameter :: n=60
integer :: i
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
do i=1,n; x(i)=i; end do
do i=1,n
  call step(y(i),x(i))
end do
print *,calls,sum(y)
end
