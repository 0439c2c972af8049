! RUN: %narabi explain -O2 %s | FileCheck %s --check-prefix=ALONE
! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --quick --library
! RUN: %scratch && %narabi -O0 %s -o plain && %narabi -O2 --force %s -o fast && diff <(./plain) <(./fast)
! Scans as loops. The data are whole numbers, so every order gives the same sums.
program scans
  use hpf_library
  implicit none
  integer, parameter :: n = 503, m = 7
  real(8) :: a(n), x(0:n - 1), c(m, n), d(m, n)
  integer :: k(n), i, j, none
  logical :: chosen(n), runs(n), flags(n), cuts(m, n)
  !HPF$ DISTRIBUTE (BLOCK) :: a, x, k, chosen, runs, flags
  !HPF$ DISTRIBUTE (*, BLOCK) :: c, d, cuts
  forall (i=1:n) a(i) = mod(i*i, 17) - 8
  forall (i=1:n) runs(i) = mod(i*i/9000, 2) == 0
  forall (i=1:m, j=1:n) c(i, j) = mod(i*j + j/5, 13) - 6
  chosen = a > -3
  cuts = c > -5
  none = command_argument_count()

  ! ALONE: :[[@LINE+2]]: scan, vector{{.*}}: sum_prefix
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: sum_prefix
  x = sum_prefix(a)
  call show(x)
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: sum_suffix
  x = sum_suffix(2*a, mask=chosen, segment=runs, exclusive=.true.)
  call show(x)
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: maxval_prefix
  x = maxval_prefix(a + x, mask=chosen)
  print *, x(::50)
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: copy_suffix
  x = copy_suffix(a, segment=runs)
  call show(x)
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: count_prefix
  k = count_prefix(chosen, 1, runs)
  call show(1d0*k)
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: iparity_prefix
  k = iparity_prefix(k, exclusive=.true.)
  call show(1d0*k)
  ! CHECK: :[[@LINE+1]]: ranks, scan{{.*}}: parity_suffix
  flags = parity_suffix(chosen)
  print *, flags
  x(:none - 1) = sum_prefix(a(:none), segment=runs(:none))
  call show(x)

  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: sum_prefix
  d = sum_prefix(c, dim=1, segment=cuts)
  call show([d])
  ! CHECK: :[[@LINE+1]]: ranks, pipeline{{.*}}: sum_suffix
  d = sum_suffix(c, 2, c < 4, cuts, .true.)
  call show([d])
  ! CHECK: :[[@LINE+1]]: ranks, pipeline{{.*}}: minval_prefix
  d = minval_prefix(d, dim=2, segment=cuts)
  call show([d])
  d = sum_prefix(d, dim=2, exclusive=.true.)
  call show([d])
  d = copy_prefix(c, 2, cuts)
  call show([d])
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: sum_suffix
  d = sum_suffix(c, mask=cuts)
  call show([d])

  ! ALONE: `a` may overlap what `sum_prefix` reads
  ! CHECK: :[[@LINE+1]]: {{.*}}: statement
  a(2:) = sum_prefix(a(:n - 1))
  call show(a)
  ! ALONE: the library runs `sum_prefix` here
  ! CHECK: :[[@LINE+1]]: {{.*}}: statement
  x = 1 + sum_prefix(a)
  call show(x)
  ! ALONE: its DIM argument is not a constant
  d = sum_prefix(c, none + 2)
  call show([d])
contains
  subroutine show(values)
    real(8), intent(in) :: values(:)
    print *, sum(values), sum(values*[(mod(7*i, 31), i=1, size(values))])
  end subroutine
end program
