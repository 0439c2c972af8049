! RUN: %ranks %s --quick
! INDEPENDENT does not make an array scratch: the next run of the loop reads it.
program m
integer :: i,t,p(60),k(1)
real(8) :: x(60),y(60)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
integer :: w(60,2)
do i=1,60; x(i)=i; p(i)=61-i; end do
w=0
do t=1,2
!HPF$ INDEPENDENT
do i=1,60
  w(p(i),t)=int(x(i))
  y(i)=w(i,3-t)
end do
end do
print *,sum(y)
end
