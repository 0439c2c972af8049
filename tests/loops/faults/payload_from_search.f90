! RUN: %compare %s --quick -w
! What is recorded beside a maximum is a minimum that has a place of its own.
program p
integer, parameter :: n=100000
real(8) :: x(n),hi,lo,loat; integer :: i,il
do i=1,n; x(i)=mod(i*37,1001)+5; end do; x(50000)=2000; x(70000)=-3
call s(x,n,hi,lo,loat,il); print *, hi,lo,loat,il
end
subroutine s(x,n,hi,lo,loat,il)
real(8) x(n),hi,lo,loat
hi=-1; lo=1d9; loat=0; il=0
do i=1,n
 if (x(i)>hi) then
  hi=x(i); loat=lo
 end if
 if (x(i)<lo) then
  lo=x(i); il=i
 end if
end do
end
