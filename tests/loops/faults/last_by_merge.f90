! RUN: %compare %s --quick -w
! MERGE assigns a scalar its old value.
program p
integer, parameter :: n=1000000
real :: x(n); integer :: i,last
x=0; x(17)=1
call s(x,n,last); print *, last
end
subroutine s(x,n,last)
real x(n)
last=0
do i=1,n
 last=merge(i,last,x(i)>0)
end do
end
