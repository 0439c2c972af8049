! RUN: %ranks %s --quick
! Pure procedures read mapped arrays.
module m
integer g(10)
!HPF$ DISTRIBUTE g(BLOCK)
contains
pure integer function at(i)
integer, intent(in) :: i
at = g(i)
end function
pure integer function tot(x)
integer, intent(in) :: x(10)
!HPF$ DISTRIBUTE x(BLOCK)
tot = sum(x)
end function
end module
use m
g = 1
print *, at(9), tot(g)
end
