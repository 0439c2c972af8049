! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --messages=60,4
! Each step sends one message each way between neighbours, whatever the number of arrays and loops that need it.
program shadows
  implicit none
  integer, parameter :: n = 37, m = 22
  real(8) :: u(0:n + 1, 0:m + 1), v(0:n + 1, 0:m + 1), f(n, m), g(n, m)
  ! CHECK: :[[@LINE+2]]: mapped: mapping of u
  ! CHECK-NEXT: dimension 2 in blocks of `0:23`
  !HPF$ DISTRIBUTE u(*, BLOCK)
  !HPF$ ALIGN v(:, :) WITH u(:, :)
  !HPF$ ALIGN (i, j) WITH u(i, j) :: f, g
  integer :: i, j, step
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do j
  ! CHECK-NOT: Message
  do j = 0, m + 1
    do i = 0, n + 1
      u(i, j) = mod(i*j, 7)
      v(i, j) = mod(i + j, 5)
    end do
  end do
  ! CHECK: :[[@LINE+3]]: ranks{{.*}}: do j
  ! CHECK: Message: {{.*}} `u(i,j-1)`, `v(i,j+1)`, `u(i,j+1)`.
  do step = 1, 10
    do j = 1, m
      do i = 1, n
        f(i, j) = u(i - 1, j) + u(i, j - 1) - v(i, j + 1) + u(i, j + 1)
      end do
    end do
    ! What this needs has already come.
    g = u(1:n, 0:m - 1) - f
    u(1:n, 1:m) = modulo(f + g, 11d0)
    v(1:n, 1:m) = modulo(g, 3d0)
  end do
  print *, sum(u)
end program
