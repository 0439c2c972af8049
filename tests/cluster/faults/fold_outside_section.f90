! RUN: %ranks %s --quick
! A subscript that a condition skips lies in the neighbouring section.
module ix
integer :: p(60),q(60)
end module
program m
use ix
implicit none
integer :: i, a(60,2)
real(8) :: w(60)
!HPF$ DISTRIBUTE a(BLOCK,*)
!HPF$ DISTRIBUTE w(BLOCK)
do i=1,60; a(i,1)=i; a(i,2)=0; w(i)=1; p(i)=i; q(i)=61-i; end do
w(2)=0; p(2)=0
call s(a(:,1),a(:,2),w)
print *,sum(a(:,2))
end
subroutine s(x,y,w)
use ix
integer x(60),y(60)
real(8) w(60)
!HPF$ DISTRIBUTE (BLOCK) :: x,y,w
do i=1,60
  if (w(i)>0) y(p(i))=y(p(i))+x(q(i))
end do
end
