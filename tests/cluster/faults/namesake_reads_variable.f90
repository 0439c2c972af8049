! RUN: %ranks %s --quick
! A procedure sets a variable that only its namesake reads.
module st
real(8) :: last=0
end module
module a
use st
contains
subroutine step(u,v)
real(8) u,v
last=v
u=2*v
end subroutine
end module
module b
use st
contains
subroutine step(u,v)
real(8) u,v
u=last+v
end subroutine
end module
program m
use a
use b, only: other=>step
implicit none
integer, parameter :: n=60
integer :: i
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
real(8) s
do i=1,n; x(i)=i; end do
do i=1,n
  call step(y(i),x(i))
end do
call other(s,0d0)
print *,s,sum(y)
end
