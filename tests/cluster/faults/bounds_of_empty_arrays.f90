! RUN: %ranks %s --quick -fcheck=bounds
! An empty array has no first element to name.
program p
  integer :: a(8), b(8), none(0), i
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  a = 1
  b = 2
  call gather(b(1:0), a, none)
  print *, sum(a), sum(b)
contains
  subroutine gather(y, x, ix)
    integer :: y(:), x(:), ix(:), i
!HPF$ DISTRIBUTE (BLOCK) :: x, y
    do i = 1, size(ix)
      y(i) = x(ix(i))
    end do
  end subroutine
end
