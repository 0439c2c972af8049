! Ends in the way that the first argument names. With a second argument, only the last rank does.
program endings
  use probe
  implicit none
  character(20) :: how
  integer :: n, small(2)
  real, volatile :: x
  real, allocatable :: vast(:)
  integer, pointer, volatile :: nowhere

  call get_command_argument(1, how)
  open (10, file='unflushed.txt')
  write (10, *) 'kept'
  print *, 'before'
  if (command_argument_count() == 2 .and. probe_is_last_rank() == 0) how = 'none'
  n = 3

  select case (how)
  case ('stop')
    x = 0
    if (probe_is_last_rank() /= 0) x = 1/x
    stop 3
  case ('text')
    stop 'done'
  case ('exit')
    call exit(4)
  case ('error')
    error stop 5
  case ('open')
    open (11, file='missing', status='old')
  case ('read')
    read (*, *) n
  case ('format')
    print '(f4.1)', n
  case ('internal')
    read (how, *) n
  case ('bounds')
    small(n) = 1
  case ('memory')
    allocate (vast(2_8**55))
  case ('abort')
    call abort()
  case ('signal')
    nowhere => null()
    nowhere = 1
  end select
  call cpu_time(x)
  call agree()
end program
