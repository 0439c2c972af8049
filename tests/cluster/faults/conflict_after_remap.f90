! RUN: %ranks %s --quick
! A scatter reads what it stores while a new mapping is pending.
program m
implicit none
integer, parameter :: n=60
integer :: i,t,p(n),q(n)
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
!HPF$ DYNAMIC x
do i=1,n; x(i)=i; y(i)=i; p(i)=i; end do
p(50)=2
!HPF$ REDISTRIBUTE x(CYCLIC)
do i=1,n
  y(i)=y(i)+1
  x(p(i))=2*x(p(i))+y(i)
end do
print *,sum(x),x(2)
end
