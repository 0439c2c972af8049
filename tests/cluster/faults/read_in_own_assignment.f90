! RUN: %ranks %s --quick
! The assignment that sets a dummy reads it without naming it.
program m
implicit none
integer, parameter :: n=60
integer :: i
real(8) :: x(n),y(n)
!HPF$ DISTRIBUTE (BLOCK) :: x,y
real(8) :: s
do i=1,n; x(i)=i; end do
s=0
do i=1,n
  call acc(s,x(i))
end do
print *,s
s=0
do i=1,n
  call acc2(s,x(i))
end do
print *,s
end
subroutine acc(s,v)
real(8) s,v
s=plus(v)
contains
real(8) function plus(v)
real(8) v
plus=s+v
end function
end
subroutine acc2(s,v)
real(8) s,v,f,z
f(z)=s+z
s=f(v)
end
