! RUN: %ranks %s --quick
! A scatter reads what it stores, in a dummy that is mapped unlike its actual.
program m
implicit none
integer, parameter :: n=60
integer :: i,t,p(n),q(n)
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
do i=1,n; x(i)=i; y(i)=i; p(i)=i; end do
p(50)=2
call s(x,y,p)
print *,sum(x),x(2)
end
subroutine s(x,y,p)
integer p(60)
real(8) x(60),y(60)
!HPF$ DISTRIBUTE x(CYCLIC)
!HPF$ DISTRIBUTE y(BLOCK)
do i=1,60
  y(i)=y(i)+1
  x(p(i))=2*x(p(i))+y(i)
end do
end
