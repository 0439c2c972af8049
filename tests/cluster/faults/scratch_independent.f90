! RUN: %ranks %s --quick
! INDEPENDENT does not make an array scratch: a later loop reads what the first stores.
program m
implicit none
integer, parameter :: n=60
integer :: i,t,p(n),q(n)
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
real(8) :: w(n)
do i=1,n; x(i)=i; p(i)=n+1-i; end do
w=0
!HPF$ INDEPENDENT
do i=1,n
  w(p(i))=x(i)
end do
!HPF$ INDEPENDENT
do i=1,n
  if (x(i)<0) w(i)=0
  y(i)=w(i)
end do
print *,sum(y)
end
