! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Where an outer loop offers independent recurrences, they run side by side.
module cases
  implicit none
contains
  subroutine sweeps(n, m, x, b)
    integer, intent(in) :: n, m
    real(8), intent(inout) :: x(n, m)
    real(8), intent(in) :: b(n, m)
    real(8) :: pivot, y(n), total
    integer :: i, j
    ! CHECK: :[[@LINE+1]]: {{.*}}across
    do i = 1, n
      pivot = 2
      do j = 2, m
        pivot = b(i, j) + 2 - 1/pivot
        x(i, j) = (x(i, j) + x(i, j - 1))/pivot
      end do
    end do
    ! CHECK: vector lanes of the loops inside it
    print *, sum(x), pivot
    ! CHECK: :[[@LINE+1]]: {{.*}}across
    do j = 1, m
      do i = 2, n
        x(i, j) = b(i, j) + 2 - 0.5d0/(1 + x(i - 1, j))
      end do
    end do
    ! CHECK: interleaved
    print *, sum(x)
    y = 0; total = 0
    ! CHECK: :[[@LINE+1]]: {{.*}}across
    do i = 1, n
      do j = 1, m
        y(i) = y(i) + x(i, j)*b(1, j)
      end do
      total = total + y(i)
    end do
    print *, sum(y), total
    ! CHECK: :[[@LINE+1]]: unchanged
    do i = 2, n
      do j = 2, m - 1
        x(i, j) = sqrt(x(i - 1, j + 1) + x(i, j - 1))
      end do
    end do
    print *, sum(x)
  end subroutine

  subroutine triangles(n, w, b)
    integer, intent(in) :: n
    real(8), intent(out) :: w(n)
    real(8), intent(in) :: b(n, n)
    real(8) :: s
    integer :: i, k
    w = 1
    ! CHECK: :[[@LINE+1]]: across
    do i = 2, n
      w(i) = 0.01d0
      do k = 1, i - 1
        w(i) = w(i) + b(i, k)*w(i - k)/n
      end do
    end do
    print *, sum(w), w(n)
    ! CHECK: :[[@LINE+1]]: across
    do i = n, 1, -1
      s = w(i)
      do k = i + 1, n
        s = s - b(i, k)*w(k)
      end do
      w(i) = s/n
    end do
    print *, sum(w), w(1), k
  end subroutine

  subroutine columns(n, m, y, b)
    integer, intent(in) :: n, m
    real(8), intent(inout) :: y(0:n)
    real(8), intent(in) :: b(n, m)
    integer :: i, j
    ! CHECK: :[[@LINE+2]]: {{.*}}threads{{.*}}: do i in columns
    do j = 1, m
      do i = 1, n
        y(i) = y(i)/2 + b(i, j)
      end do
    end do
    ! CHECK: :[[@LINE+1]]: unchanged: do j in columns
    do j = 1, m
      do i = 1, n
        y(i - 1) = y(i)/2 + b(i, j)
      end do
    end do
    print *, sum(y), y(1)
  end subroutine
end module

program nests
  use cases
  implicit none
  integer, parameter :: sizes(*) = [2, 7, 64, 301]
  real(8) :: x(2000*301), b(2000*301)
  integer :: i, j
  b = [(0.5d0 + mod(i*37, 101)/202d0, i=1, size(b))]
  do j = 1, size(sizes)
    x = 1
    call sweeps(sizes(j), 53, x, b)
    call sweeps(1500, sizes(j), x, b)
    call columns(1500, sizes(j), x, b)
    call triangles(sizes(j), x, b)
  end do
end program
