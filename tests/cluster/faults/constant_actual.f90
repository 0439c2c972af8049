! RUN: %ranks %s --quick
! A constant is passed on through two mapped dummies.
program p
integer, parameter :: t(10)=[1,2,3,4,5,6,7,8,9,10]
call outer(t)
end
subroutine outer(x)
integer, intent(in) :: x(10)
!HPF$ DISTRIBUTE x(BLOCK)
call inner(x)
end
subroutine inner(x)
integer, intent(in) :: x(10)
!HPF$ DISTRIBUTE x(BLOCK)
print *, sum(x)
end
