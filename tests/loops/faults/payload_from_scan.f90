! RUN: %compare %s --quick -w
! What is recorded beside a maximum comes from a running sum, or from the iteration before.
program p
integer, parameter :: n=100000
real(8) :: x(n),best,at,before; integer :: i
do i=1,n; x(i)=mod(i*37,1001); end do; x(5000)=2000
call s(x,n,best,at); print *, best,at
call d(x,n,best,before); print *, best,before
end
subroutine s(x,n,best,at)
real(8) x(n),best,at,t
best=-1; at=0; t=0
do i=1,n
 t=t+x(i)
 if (x(i)>best) then
  best=x(i); at=t
 end if
end do
end
subroutine d(x,n,best,before)
real(8) x(n),best,before,prev
best=-1; before=0; prev=0
do i=1,n
 if (x(i)>best) then
  best=x(i); before=prev
 end if
 prev=x(i)
end do
end
