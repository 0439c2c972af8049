! RUN: %compare %s
! Of the stores that meet in one element, the last must win. The back end's unroll-and-jam forgets that.
subroutine scatter(n, m, place, x, y, z, s)
  integer :: n, m, place(n, m), i, j, k
  real :: x(n, m), y(0:6), z(0:6, 3), s
  do i = 1, n
    s = s - x(i, 1)
    y(place(i, 1)) = x(i, 1)
  end do
  print *, s, y
  do k = 1, 3
    do j = 1, m
      do i = 1, n
        z(place(i, j), k) = x(i, j) + k
      end do
    end do
  end do
  print *, z
end subroutine

program jammed_scatter
  integer, parameter :: n = 127, m = 6
  integer :: place(n, m), i, j
  real :: x(n, m), y(0:6), z(0:6, 3), s
  forall (i=1:n, j=1:m) x(i, j) = i + 200*j
  place = 0
  place(100:118, 1) = [(mod(i*i, 7), i=100, 118)]
  place(9, 5) = 3
  place(2, 6) = 3
  s = 0; y = 0; z = 0
  call scatter(n, m, place, x, y, z, s)
end program
