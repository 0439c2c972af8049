! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --quick
! A few elements with a new pattern each time are not worth an inspection.
program short_gathers
  implicit none
  integer, parameter :: n = 40
  integer :: x(n), y(n), corners(3, n), ends(3), t(3), k
  !HPF$ DISTRIBUTE (BLOCK) :: x, y
  x = [(k*k, k=1, n)]
  y = 0
  corners = reshape([(mod(7*k, n) + 1, k=1, 3*n)], [3, n])
  do k = 1, n
    ends = corners(:, k)
    ! CHECK: :[[@LINE+2]]: unchanged
    ! CHECK-NEXT: Every rank gets all of `x`
    t = x(ends)
    y(ends) = y(ends) + t
  end do
  do k = 1, 3
    x = x + 1
    ! CHECK: :[[@LINE+1]]: ranks, inspector
    t = x(ends)
    print *, t
  end do
  print *, y
end program
