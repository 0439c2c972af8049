! RUN: %compare %s --quick -w
! What is recorded beside a maximum comes from a running minimum.
program p
integer, parameter :: n=100000
real(8) :: x(n),best; integer :: i,buy,sell
do i=1,n; x(i)=mod(i*37,1001)+5; end do; x(30000)=1; x(50000)=2000; x(70000)=0.5
call s(x,n,best,buy,sell); print *, best,buy,sell
end
subroutine s(x,n,best,buy,sell)
real(8) x(n),best,lo
integer buy,sell
best=0; buy=0; sell=0; lo=1d9; il=0
do i=1,n
 if (x(i)<lo) then
  lo=x(i); il=i
 end if
 if (x(i)-lo>best) then
  best=x(i)-lo; buy=il; sell=i
 end if
end do
end
