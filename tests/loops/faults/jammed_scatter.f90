! RUN: %compare %s
! Of the stores that meet in one element, the last must win. The back end's unroll-and-jam forgets that.
subroutine scatter(n, place, x, w, y, z, s)
  integer :: n, place(n), i
  real :: x(n), w(n), y(0:2), z(n + 2), s
  do i = 1, n
    s = s - w(i)*w(i)*x(i)
    y(place(i)) = x(i)*x(i)
    z(i + 2) = 3
  end do
end subroutine

program jammed_scatter
  integer :: place(127), i, n
  real :: x(127), w(127), y(0:2), z(129), s
  x = [(i, i=1, 127)]
  w = 1
  place = 0
  place(104:105) = 1
  place(112:113) = 2
  do n = 112, 127, 3
    s = 0
    y = 0
    call scatter(n, place, x, w, y, z, s)
    print *, s, y
  end do
end program
