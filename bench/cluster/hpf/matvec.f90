! The power method: repeated products of a dense matrix and a vector. Usage: matvec N STEPS
program matvec
  implicit none
  real(8), allocatable :: a(:,:), x(:), y(:)
!HPF$ DISTRIBUTE a(BLOCK,*)
!HPF$ ALIGN y(i) WITH a(i,*)
  real(8) :: norm
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (a(n,n), x(n), y(n))
  do j = 1, n
    do i = 1, n
      a(i,j) = (1 + mod(7*i + 13*j, 17)) / (1d0 + abs(i - j))
    end do
  end do
  x = 1
  norm = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(a(:,1)) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    y = 0
    do j = 1, n
      do i = 1, n
        y(i) = y(i) + a(i,j) * x(j)
      end do
    end do
    norm = sqrt(sum(y**2))
    x = y / norm
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', norm * sum(x)
  print *, 'seconds', real(finish - start, 8) / rate
end program matvec
