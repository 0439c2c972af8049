! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! RUN: %compare %s
! Points of one colour read only those of the other, so their loops need no pipeline.
program red_black
  implicit none
  integer, parameter :: n = 29
  real(8) :: u(-n:n, -n:n), largest, new
  !HPF$ DISTRIBUTE u(*, BLOCK)
  integer :: i, j, colour
  forall (i=-n:n, j=-n:n) u(i, j) = mod(7*i + 13*j, 17)
  largest = 0
  do colour = 0, 3
    ! CHECK: :[[@LINE+1]]: ranks, threads{{.*}}: do j
    do j = 1 - n, n - 1
      do i = 2 - n + mod(j + colour, 2), n - 1, 2
        new = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
        largest = max(largest, abs(new - u(i, j)))
        u(i, j) = new
      end do
    end do
  end do
  print *, largest, u(:, 1), u(1, :)
  ! The corners have the point's own colour.
  ! CHECK: :[[@LINE+1]]: ranks, pipeline{{.*}}: do j
  do j = 1 - n, n - 1
    do i = 1 - n + modulo(j, 2), n - 1, 2
      u(i, j) = (u(i - 1, j - 1) + u(i, j + 1))/2
    end do
  end do
  print *, u(:, 1), u(1, :)
end program
