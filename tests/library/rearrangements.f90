! RUN: %narabi explain %s | FileCheck %s --check-prefix=ALONE
! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %narabi explain --mpi --fp=strict %s | FileCheck %s --check-prefix=STRICT
! RUN: %ranks %s --quick
! MATMUL, RESHAPE, PACK and UNPACK of mapped arrays. The data are whole numbers, so sums are exact.
program rearrangements
  implicit none
  integer, parameter :: n = 24, m = 10
  real(8) :: a(m, n), b(n, n), c(m, n), turned(n, m), cube(2, m/2, n), x(n), y(m), z(n), flat(m*n)
  real(8), allocatable :: kept(:)
  integer :: i, j, found
  !HPF$ DISTRIBUTE (*, BLOCK) :: a, b, c, turned
  !HPF$ DISTRIBUTE cube(*, *, BLOCK)
  !HPF$ DISTRIBUTE (BLOCK) :: x, y, z, flat, kept
  forall (i=1:m, j=1:n) a(i, j) = mod(i*j + j/5, 13) - 6
  forall (i=1:n, j=1:n) b(i, j) = mod(i + j*j, 7) - 3
  forall (i=1:n) x(i) = mod(i*i, 5) - 2

  ! ALONE: `matmul` becomes loops only where ranks can share them
  ! STRICT: :[[@LINE+2]]: {{.*}}: statement
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: matmul
  c = matmul(a, b)
  print *, c
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: matmul
  y = matmul(a, x)
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: matmul
  z = matmul(y, a)
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: matmul
  z = z - 2*matmul(transpose(b), x)
  print *, y, z
  ! CHECK: :[[@LINE+1]]: {{.*}}: statement
  c = matmul(c, b)
  x = matmul(x, b)
  x = 1 + matmul(b, x)
  print *, c, x

  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: reshape
  cube = reshape(a, shape(cube))
  flat = reshape(a, [m*n])
  c = reshape(flat, [m, n]) + a
  turned = reshape(cube, [n, m])
  print *, cube, flat, c, turned
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: reshape
  turned = reshape(a, [n, m], order=[2, 1])
  print *, turned
  ! CHECK: :[[@LINE+1]]: {{.*}}: statement
  turned = reshape(x, [n, m], pad=y)
  print *, turned

  found = count(a > 1)
  flat(:found) = pack(a, a > 1)
  print *, flat
  z = pack(2*x, x > 0, z)
  c = unpack(flat, a < 0, c)
  x = unpack(z, x < 0, -1d0)
  print *, z, c, x
  ! CHECK: :[[@LINE+1]]: {{.*}}: statement
  kept = pack(x, x > 0)
  print *, kept
  kept = pack(x, x > 0, z)
  print *, kept

  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: array assignment
  turned = transpose(a)
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: array assignment
  c = spread(x, 1, m)*spread(y, 2, n)
  print *, turned, c
end program
