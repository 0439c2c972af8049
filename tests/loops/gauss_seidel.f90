! RUN: %narabi explain --fp=strict %s | FileCheck %s
! RUN: %compare %s --tolerance=1e-12
! Columns of a sweep are interleaved if each needs only what the last has done at the same row or before.
program gauss_seidel
  implicit none
  integer :: n
  do n = 3, 70, 11
    call sweep(n)
  end do
contains
  subroutine sweep(n)
    integer, intent(in) :: n
    real(8) :: u(0:n + 1, 0:n + 1), change, largest
    integer :: i, j
    forall (i=0:n + 1, j=0:n + 1) u(i, j) = mod(7*i + 13*j, 17)/17d0
    largest = 0
    ! CHECK: :[[@LINE+2]]: across: do j
    ! CHECK-NEXT: interleaved
    do j = 1, n
      do i = 1, n
        change = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + u(i - 1, j - 1))/5 - u(i, j)
        u(i, j) = u(i, j) + 1.5d0*change
        largest = max(largest, abs(change))
      end do
    end do
    print *, largest, u(n, n), u(2, n/2)
    ! CHECK: :[[@LINE+1]]: unchanged: do j
    do j = 1, n
      do i = 1, n
        u(i, j) = (u(i - 1, j) + u(i + 1, j - 1))/2
      end do
    end do
    print *, u(n, n), u(2, n/2)
    ! CHECK: :[[@LINE+1]]: unchanged: do j
    do j = 1, n
      do i = 1, n
        u(i, j) = (u(i - 1, j) + u(i - 1, j + 1))/2
      end do
    end do
    print *, u(n, n), u(2, n/2)
  end subroutine
end program
