! RUN: %compare %s --quick -w
! One module array goes by different names in two blocks.
module m
  real :: a(100000) = 0
end
program p
  real :: x(100000)
  x = 5
  block
    use m, only: x => a
    x = 1
  end block
  block
    use m, only: a
    a = a + 1
    print *, a(1), x(1)
  end block
end
