! RUN: %ranks %s --quick
! What a procedure sets before it reads it is read later through EQUIVALENCE, or through a pointer.
module m
  integer, target :: latest = 0
  integer, pointer :: view => latest
contains
  subroutine aimed(r, k)
    integer :: r, k
    latest = k
    r = 2*latest
  end subroutine
end module
subroutine shared(r, k)
  integer :: r, k, last
  common /c/ last
  last = k
  r = 2*last
end
subroutine show
  integer :: last, other
  common /c/ last
  equivalence (last, other)
  print *, other
end
program p
  use m
  integer :: b(8), i
  !HPF$ DISTRIBUTE b(BLOCK)
  do i = 1, 8
    call shared(b(i), i)
  end do
  call show
  do i = 1, 8
    call aimed(b(i), i)
  end do
  print *, b, view
end
