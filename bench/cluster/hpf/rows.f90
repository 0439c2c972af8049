! Sums along the rows of a matrix whose columns are distributed, and that changes each step. Usage: rows N STEPS
program rows
  implicit none
  real(8), allocatable :: a(:,:), y(:)
!HPF$ DISTRIBUTE a(*,BLOCK)
!HPF$ DISTRIBUTE y(BLOCK)
  real(8) :: total
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (a(n,n), y(n))
  forall (i=1:n, j=1:n) a(i,j) = mod(7*i + 13*j, 17) / 17d0
  y = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(a(1,:)) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    a = 0.5d0 * a + 0.25d0
    do i = 1, n
      total = 0
      do j = 1, n
        total = total + a(i,j)**2
      end do
      y(i) = y(i) + sqrt(total)
    end do
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(y)
  print *, 'seconds', real(finish - start, 8) / rate
end program rows
