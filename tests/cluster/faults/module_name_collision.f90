! RUN: %ranks %s --quick
! Characters in another module have the name of a mapped array.
module m
integer g(10)
!HPF$ DISTRIBUTE g(BLOCK)
end module
module other
character(2) :: g(2) = 'ab'
contains
subroutine show
print *, trim(g(1))
end subroutine
end module
use m
g = 1
print *, sum(g)
end
