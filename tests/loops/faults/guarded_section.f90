! RUN: %compare %s --quick -w
! A section's stride is zero where its statement does not run.
program p
  real, allocatable :: x(:), y(:)
  integer :: k
  k = command_argument_count()
  allocate(x(100000), y(100000)); x = 0; y = 1
  if (k > 0) x = y(::k)
  print *, x(1)
end
