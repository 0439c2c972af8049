! RUN: %compare %s --quick -w
! Wide terms cancel before they are narrowed.
program p
  real(8) :: t0(10000), t1(10000)
  real :: total
  integer :: i
  do i = 1, size(t0)
    t0(i) = 1.7d9 + i
    t1(i) = t0(i) + 0.25d0
  end do
  total = 0
  do i = 1, size(t0)
    total = total + t1(i) - t0(i)
  end do
  print *, total
end
