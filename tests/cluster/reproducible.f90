! RUN: %narabi explain --mpi --fp=reproducible %s | FileCheck %s
! RUN: %ranks %s --fp=reproducible --tolerance=1e-11
! Every digit of these results shows the order of the operations.
program reproducible
  implicit none
  integer, parameter :: n = 3001, m = 601, k = 45
  real(8) :: x(n), y(n), columns(m, k), rows(m, k), tiles(m, k), v(m), w(k), s, t
  complex(8) :: z
  !HPF$ DISTRIBUTE (BLOCK) :: x, y, v
  !HPF$ DISTRIBUTE columns(*, BLOCK)
  !HPF$ DISTRIBUTE rows(BLOCK, *)
  !HPF$ PROCESSORS square(2, 2)
  !HPF$ DISTRIBUTE tiles(BLOCK, BLOCK) ONTO square
  integer :: i, j
  forall (i=1:n) x(i) = exp(3*sin(1d0*i))
  forall (i=1:m, j=1:k) columns(i, j) = exp(2*cos(1d0*i*j))
  rows = columns
  tiles = columns
  forall (j=1:k) w(j) = 1d0/j

  ! CHECK: :[[@LINE+3]]: ranks{{.*}}: sum
  ! CHECK-NOT: take turns
  ! CHECK: depends only on its bounds
  s = sum(x)
  t = 0.1d0
  z = 0
  ! CHECK: :[[@LINE+3]]: ranks{{.*}}: do i
  ! CHECK-NOT: take turns
  ! CHECK: depends only on its bounds
  do i = n - 1, 2, -1
    y(i) = x(i - 1)/x(i + 1)
    if (y(i) > 1) t = t + y(i)
    z = z + cmplx(x(i), y(i), 8)
  end do
  print *, s, t, z, i, norm2(x), dot_product(x(2:n - 1), y(2:n - 1))
  print *, sum(columns), sum(rows), sum(tiles), sum(tiles(7, :))

  s = 0
  ! CHECK: :[[@LINE+3]]: ranks{{.*}}: do j
  ! CHECK-NOT: take turns
  ! CHECK: depends only on its bounds
  do j = 1, k
    do i = 3*j, m
      s = s + columns(i, j)*w(j)
    end do
    s = s + w(j)
  end do
  print *, s, i, j
  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
  ! CHECK: strip by strip
  do j = 2, k - 1
    do i = 2, m - 1
      t = (columns(i - 1, j) + columns(i + 1, j) + columns(i, j - 1) + columns(i, j + 1))/4 - columns(i, j)
      columns(i, j) = columns(i, j) + t
      s = s + t*t
    end do
  end do
  print *, s, columns(m/2, k/2)

  v = 0
  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
  ! CHECK: keeps their order
  do j = 1, k
    do i = 1, m
      v(i) = v(i) + columns(i, j)*w(j)
    end do
  end do
  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
  ! CHECK: keeps their order
  do j = 1, k
    do i = 1, m
      v(i) = v(i) + tiles(i, j)*w(j)
    end do
  end do
  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
  ! CHECK: keeps their order
  do j = 1, k
    t = w(j)
    do i = 1, m
      t = t + rows(i, j)*v(i)
    end do
    w(j) = t
  end do
  print *, v(1::97), w(1::7)

  ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: product
  ! CHECK: take turns
  s = product(1 + x/n)
  do i = 2, n
    x(i) = x(i - 1)*0.9d0 + x(i)
  end do
  print *, s, x(1::500)
end program
