! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --quick
! A loop over time that starts with one column does not go to that column's owner.
program p
  integer, parameter :: n = 12
  integer :: h(n, 0:n), g(n, 0:n), step, i, j
  !HPF$ DISTRIBUTE (*, BLOCK) :: h, g
  h = 1
  g = 2
  ! CHECK: :[[@LINE+1]]: unchanged: do step
  do step = 1, 3
    h(:, 0) = h(:, n)
    ! CHECK: :[[@LINE+1]]: ranks{{.*}}: do j
    do j = 1, n
      do i = 1, n
        g(i, j) = g(i, j) + h(i, j - 1) + j
      end do
    end do
    h = g
  end do
  print *, sum(h)
end program
