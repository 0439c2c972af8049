program intrinsics
  use probe
  implicit none
  call subroutines()
  call functions()
  call random()
  print *, 'pausing'
  pause 'here'
  print *, 'not reached'
end program

subroutine subroutines()
  use probe
  implicit none
  integer :: n(6), date(8), time(3), day(3), parts(9), file(13)
  integer(8) :: ticks(3), at
  real :: r(5), halves(2)
  real(8) :: seconds
  character(60) :: c(8)

  call cpu_time(r(1))
  call cpu_time(seconds)
  call second(r(2))
  call etime(halves, r(3))
  call dtime(halves, r(4))
  call system_clock(ticks(1), ticks(2), ticks(3))
  call system_clock(n(1), r(5))
  call date_and_time(c(1), c(2), c(3), date)
  call itime(time)
  call idate(day)
  call ltime(100000, parts)
  call fdate(c(4))
  call ctime(ticks(2), c(5))
  call hostnm(c(6))
  call getcwd(c(7), n(2))
  call getlog(c(8))
  write (line, *) r, seconds, halves, ticks, n(:2), c, date, time, day, parts
  call agree()

  ! The launchers give each rank its own value of one of these.
  call get_environment_variable('PMI_RANK', c(1), n(1), n(2))
  call getenv('OMPI_COMM_WORLD_RANK', c(2))
  write (line, *) c(:2), n(:2)
  call agree()

  call get_command_argument(1, c(1))
  c(2) = ''
  call execute_command_line('echo once; echo once >> log; exit 3', exitstat=n(1), cmdstat=n(2), cmdmsg=c(2))
  call system('echo twice >> log', n(3))
  call rename('log', 'renamed', n(4))
  call symlnk('renamed', 'link', n(5))
  call stat('link', file)
  call unlink('link', n(6))
  write (line, *) command_argument_count(), c(:2), n, file(8)
  call show()

  open (10, file='renamed', access='stream')
  call fseek(10, 2, 0, n(1))
  call fgetc(10, c(1), n(2))
  call ftell(10, at)
  call fputc(10, '!', n(3))
  call flush(10)
  close (10)
  call chmod('renamed', 'u+x', n(4))
  call chdir('nowhere', n(5))
  call gerror(c(2))
  write (line, *) n(:5), c(:2), at
  call show()
end subroutine

subroutine functions()
  use omp_lib
  use probe
  implicit none
  real :: halves(2), total
  integer :: file(13), n(7)
  character(80) :: host

  total = etime(halves)
  n(1) = hostnm(host)
  write (line, *) total, halves, second(), secnds(0.), time(), time8(), mclock(), getpid(), fdate(), host, &
    omp_get_wtime()
  call agree()
  n(1) = system('echo x >> once')
  n(2) = access('once', 'r')
  n(3) = link('once', 'other')
  n(4) = lstat('other', file)
  n(5) = rename('other', 'moved')
  n(6) = unlink('moved')
  n(7) = fput('#')
  write (line, *) n, file(4), ctime(86400_8*200)
  call show()
end subroutine

subroutine random()
  use probe
  implicit none
  real :: x(4), fixed(3)
  integer :: seed(64)

  call random_number(x(1))
  call random_seed()
  call random_number(x(2))
  call random_init(.false., .false.)
  call random_number(x(3:))
  seed = 0
  call random_seed(get=seed)
  write (line, *) x, seed
  call agree()

  call random_init(.true., .true.)
  call random_number(fixed(1))
  seed = 7
  call random_seed(put=seed)
  call random_number(fixed(2:))
  write (line, *) fixed, rand()
  call show()
end subroutine
