! RUN: %compare %s --quick -w
! An equivalence stretches an array over a scalar in COMMON.
program p
  integer :: first, k, w(100000), i
  common /c/ first, k
  equivalence (w(1), first)
  k = 1
  do i = 1, 100000
    w(i) = k + 5
  end do
  print *, w(1), w(2), w(100000)
end
