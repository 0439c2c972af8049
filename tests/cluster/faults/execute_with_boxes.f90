! RUN: %ranks %s --quick
! Under EXECUTE, one loop has two patterns in each pass, and the first pass inspects neither.
program m
implicit none
integer, parameter :: n=300,e=1200
integer :: i,t,k
integer, target :: p(e,4)
real(8) :: x(n),y(e)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
do i=1,n; x(i)=i; end do
do k=1,4; do i=1,e; p(i,k)=mod(i,5)*60+k*7; end do; end do
call g(x,y,p(:,1)); call g(x,y,p(:,2))
!HPF$ EXECUTE
do t=1,5
  x=x+1
  call g(x,y,p(:,3)); print *,sum(y)
  call g(x,y,p(:,4)); print *,sum(y)
end do
end
subroutine g(x,y,p)
real(8) x(300),y(1200)
integer p(1200)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
do i=1,1200; y(i)=x(p(i)); end do
end
