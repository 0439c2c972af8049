! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! The reduction intrinsics, with MASK and DIM, on ordinary, empty and special data.
module cases
  implicit none
contains
  subroutine vectors(x, k)
    real(8), intent(in) :: x(:)
    integer, intent(in) :: k(:)
    real(8) :: s
    integer :: at(1), i
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}: sum in
    s = sum(x, k > 2) + dot_product(x, x)
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}: maxloc in
    at = maxloc(x)
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}: minloc in
    i = minloc(x, dim=1, mask=k /= 4, back=.true.)
    print *, s, at, i
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}: maxval in
    print *, maxval(x), minval(x, k > 100), count(k > 5), any(k == 7), all(k < 12)
    print *, iall(k), iany(k), iparity(k), parity(k > 3), product(1 + x*1d-7), maxval(k), minloc(k, 1)
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction{{.*}}: norm2 in
    s = norm2(x)
    print *, s, norm2(x*1d200), norm2(x*1d-200), findloc(k, 5, 1), findloc(k, 5, 1, back=.true.)
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    if (maxval(abs(x)) > 1) print *, 'large'
  end subroutine

  subroutine matrices(a, d)
    real(8), intent(in) :: a(:, :)
    integer, intent(in) :: d
    real(8) :: rows(size(a, 1)), columns(size(a, 2))
    integer :: at(2), places(size(a, 1))
    ! CHECK: :[[@LINE+1]]: {{.*}}across
    rows = sum(a, dim=2)
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    columns = maxval(a, 1, a < 1.7d0)
    at = maxloc(a)
    places = minloc(a, 2)
    print *, sum(rows), sum(columns/size(columns)), at, sum(places), sum(a*a)
    ! CHECK: :[[@LINE+1]]: unchanged
    rows = sum(a, dim=d)
    ! CHECK: DIM argument is not a constant
    print *, rows(1)
  end subroutine
end module

program intrinsics
  use cases
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 17, 100, 70001]
  real(8), allocatable :: x(:)
  integer, allocatable :: k(:)
  real(8) :: zero
  integer :: i, j
  zero = command_argument_count()
  do j = 1, size(sizes)
    x = [(1 + mod(i*37, 101)/101d0, i=1, sizes(j))]
    k = [(mod(i*7, 13), i=1, sizes(j))]
    call vectors(x, k)
    call vectors(x(size(x):1:-1), k)
  end do
  call matrices(reshape(x, [300, 200]), 2)
  x(500) = zero/zero
  call vectors(x, k)
  x = zero/zero
  call vectors(x, k)
  x = -1/zero
  x(1) = zero/zero
  call vectors(x, k)
end program
