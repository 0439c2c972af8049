! RUN: %compare %s --quick -w
! An inner induction's step divides by zero where its loop does not run.
program p
  real :: a(1000,200)
  a = 1
  call s(a, 1000, 200, command_argument_count(), l)
  print *, sum(a), l
end
subroutine s(a, n, m, k, l)
  real :: a(n,m)
  l = 0
  do j = 1, m
    a(:,j) = 2
    do i = 1, k
      l = l + n/k
    end do
  end do
end
