! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --quick
! INDEPENDENT makes an array NEW if every iteration starts by writing the same elements of it.
program implied_new
  implicit none
  integer, parameter :: n = 24
  integer :: a(8, n), pick(8), work(8), moving(n + 1), i, j
  !HPF$ DISTRIBUTE a(*, BLOCK)
  pick = [3, 1, 8, 2, 2, 7, 5, 4]
  moving = 5
  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do j
  !HPF$ INDEPENDENT
  do j = 1, n
    do i = 1, 8
      work(i) = i*j
    end do
    do i = 1, 8
      a(i, j) = work(pick(i))
    end do
  end do
  print *, sum(a, 1)

  ! Here each iteration writes another element, which the loop's next run reads.
  do i = 1, 2
    !HPF$ INDEPENDENT
    do j = 1, n/2
      moving(j + (i - 1)*n/2) = a(1, j)
      a(2, j) = moving(n + 1 - j - (i - 1)*n/2)
    end do
  end do
  print *, a(2, :)
end program
