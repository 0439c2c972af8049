! RUN: %compare %s --quick -w
! A scalar is only written in a nest whose outer loop becomes lanes.
program p
integer, parameter :: n=1000
real(8) :: a(n,n),y(n); integer :: info
a=1; a(n-5,:)=-1
call s(a,y,n,info); print *, info
end
subroutine s(a,y,n,info)
real(8) a(n,n),y(n),t
do i=1,n
 info=0; t=0
 do j=1,n
  t=t+a(i,j)
 end do
 y(i)=t
 if (t<0) info=i
end do
end
