! RUN: %ranks %s --quick
! A statement function reads a saved variable before it is set.
subroutine step(u,v)
real(8) u,v,prev,f,z
save prev
data prev/0/
f(z)=z+prev
prev=f(v)
u=prev
end
program m
implicit none
integer, parameter :: n=60
integer :: i
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
do i=1,n; x(i)=i; end do
do i=1,n
  call step(y(i),x(i))
end do
print *,sum(y)
end
