! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s --tolerance=1e-12
! Where regrouping would overflow, meet a NaN or lose digits, the result is still the serial one.
module cases
  implicit none
contains
  subroutine folds(n, x)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8) :: s, p, m, w(n)
    integer :: i, at
    s = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      s = s + x(i)
    end do
    p = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      p = p*x(i)
    end do
    print *, s, p
    m = x(1); at = 1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 2, n
      if (x(i) <= m) cycle
      m = x(i)
      at = i
    end do
    print *, m, at
    m = -1
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      if (x(i) > m) m = x(i)
    end do
    print *, m, sign(1d0, m) > 0
    s = 0; w = x
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do i = 1, n
      s = s + w(i)
      w(i) = 0
    end do
    print *, s
  end subroutine

  subroutine affine(n, a, b)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n), b(n)
    real(8) :: x(0:n)
    integer :: i
    x(0) = 1
    ! CHECK: :[[@LINE+1]]: scan
    do i = 1, n
      x(i) = a(i)*x(i - 1) + b(i)
    end do
    print *, x(n/2), x(n)
  end subroutine
end module

program accuracy
  use cases
  implicit none
  integer, parameter :: n = 60000
  real(8) :: x(n), y(n), zero
  zero = command_argument_count()
  x(1::2) = 1d308; x(2::2) = -1d308
  call folds(n, x)
  x(1::2) = 2; x(2::2) = 0.5d0
  call folds(n, x)
  x(1000) = 7; x(2000) = zero/zero
  call folds(n, x)
  x = -1; x(35) = -zero; x(49) = zero; x(n) = zero
  call folds(n, x)
  x = 10; y = -9
  call affine(n, x, y)
  x(1::2) = 1d300; x(2::2) = 1d-300; y = 0
  call affine(n, x, y)
  x = 1d-30; y = 1
  call affine(n, x, y)
end program
