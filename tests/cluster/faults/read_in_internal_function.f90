! RUN: %ranks %s --quick
! An internal function reads a dummy before it is set.
subroutine step(state, r)
  integer :: state, r
  r = next()
  state = r
contains
  integer function next()
    next = mod(5*state + 3, 17)
  end function
end
program p
  integer :: b(8), i, state
!HPF$ DISTRIBUTE b(BLOCK)
  state = 1
  do i = 1, 8
    call step(state, b(i))
  end do
  print *, b
end
