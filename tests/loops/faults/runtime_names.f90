! RUN: %compare %s --quick -w
! Variables have the names of the runtime's routines.
program p
  real :: narabi_run(100000)
  narabi_run = 1
  print *, narabi_run(1)
end
