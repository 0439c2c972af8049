! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %scratch && %narabi -O0 %s -o plain && env NARABI_MPICC=mpicc.mpich %narabi --mpi -O1 %s -o shared
! RUN: diff <(./plain) <(mpirun.mpich -n 3 ./shared)
! RUN: not mpirun.mpich -n 2 ./shared 1 2>&1 | grep "of 'total' is 23, outside its bounds 0:22"
! RUN: not mpirun.mpich -n 2 ./shared 1 2 2>&1 | grep 'SUM_SCATTER: INDX1 holds 24'
! RUN: not mpirun.mpich -n 2 ./shared 1 2 3 2>&1 | grep 'SUM_SCATTER: INDX1 holds 21'
! Scatters as loops. The data are whole numbers, so every order gives the same sums.
program scatters
  use hpf_library
  implicit none
  integer, parameter :: n = 403, bins = 23
  real(8) :: a(n), total(0:bins - 1), start(bins), table(3, bins), unmapped(bins) = 0
  integer :: bin(n), row(n), counts(bins), i
  logical :: seen(bins)
  !HPF$ DISTRIBUTE (BLOCK) :: a, total, start, bin, row, counts, seen
  !HPF$ DISTRIBUTE table(*, BLOCK)
  forall (i=1:n) a(i) = mod(i*i, 17) - 8
  forall (i=1:n) bin(i) = mod(i*i + i/7, bins) + 1
  forall (i=1:n) row(i) = mod(i, 3) + 1
  forall (i=1:bins) start(i) = i - 15
  table = 1
  counts = 5
  seen = .false.
  if (command_argument_count() > 0) bin(300) = bins + 1
  if (command_argument_count() == 2) unmapped = sum_scatter(a, unmapped, bin)
  if (command_argument_count() == 3) start(:20) = sum_scatter(a, start(:20), min(bin, 21))

  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: sum_scatter
  total = sum_scatter(a, start, bin)
  print *, total
  total = sum_scatter(2*a, total, bin, mask=a > 0)
  print *, total
  total = maxval_scatter(a, start, bins + 1 - bin)
  print *, total
  total = copy_scatter(a, start, bin, row == 1)
  print *, total
  table = sum_scatter(a, table, row, bin)
  table = minval_scatter(base=table, array=a, indx2=bin, indx1=2)
  print *, table
  counts = count_scatter(a > 2, counts, bin)
  counts = iparity_scatter(row, counts, bin)
  print *, counts
  seen = parity_scatter(a > 2, seen, bin)
  print *, seen

  ! CHECK: :[[@LINE+2]]: {{.*}}: statement
  ! CHECK-NEXT: Every rank gets all of
  a = sum_scatter(a, a, bin)
  print *, a(:bins)
end program
