! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! CYCLIC, GEN_BLOCK and INDIRECT, under loops of each kind.
program formats
  implicit none
  integer, parameter :: n = 53, sizes(4) = [5, 0, 30, 18]
  integer :: holders(n)
  real(8) :: a(n, n), b(n, n), dealt(n), paired(0:n + 1), uneven(n), chosen(n), odd(n/2)
  ! CHECK: mapping of a
  ! CHECK-NEXT: dimension 2 in turns over `1:53`
  !HPF$ DISTRIBUTE a(*, CYCLIC)
  !HPF$ DISTRIBUTE b(CYCLIC(3), CYCLIC(2))
  !HPF$ DISTRIBUTE dealt(CYCLIC)
  !HPF$ DISTRIBUTE paired(CYCLIC(4))
  ! CHECK: dimension 1 as `sizes` cuts
  !HPF$ DISTRIBUTE uneven(GEN_BLOCK(sizes))
  !HPF$ DISTRIBUTE chosen(INDIRECT(holders))
  !HPF$ ALIGN odd(i) WITH dealt(n + 1 - 2*i)
  integer :: i, j, k, place(1)
  holders = [(mod(i*i, 5) + 1, i=1, n)]
  do j = 1, n
    do i = 1, n
      a(i, j) = merge(64, mod(i*j, 2), i == j)
    end do
  end do
  b = transpose(a) + 1
  ! CHECK: :[[@LINE+1]]: ranks
  do i = n, 1, -1
    dealt(i) = i
  end do
  paired = 1
  paired(1:n) = dealt*2
  uneven = paired(0:n - 1) + paired(2:n + 1)
  chosen = uneven + dealt(n:1:-1)
  odd = chosen(1:n - 2:2)
  print *, chosen, odd

  ! CHECK: :[[@LINE+2]]: ranks{{.*}}: do j
  do k = 1, 3
    do j = k + 1, n
      do i = k + 1, n
        a(i, j) = a(i, j) - a(i, k)*a(k, j)/64
      end do
    end do
  end do
  do j = 1, n
    do i = j, n
      b(i, j) = b(i, j) + a(i, j)
    end do
  end do
  do j = 2, n, 3
    b(:, j) = b(:, j) - b(:, j - 1)
  end do
  print *, b

  ! These need their order, so their iterations go in blocks.
  do i = 2, n
    dealt(i) = dealt(i - 1) + chosen(i)
  end do
  do j = 2, n
    do i = 2, n
      b(i, j) = modulo(b(i - 1, j) + b(i, j - 1), 8d0)
    end do
  end do
  chosen(2:n) = chosen(1:n - 1)
  place = maxloc(modulo(dealt, 7d0))
  print *, dealt, place, maxloc(b), sum(b), sum(chosen), chosen(17)

  do i = 1, n
    chosen(holders(i)*9) = chosen(holders(i)*9) + dealt(mod(i*7, n) + 1)
  end do
  print *, chosen
end program
