! RUN: %compare %s --quick
! `c` is allocatable outside the construct and not inside it, where ALLOCATED may not be asked.
program p
  real, allocatable :: c(:)
  allocate (c(40 + command_argument_count()))
  c(:) = 2
  associate (c => c)
    c = c + 1
  end associate
  print *, c
end
