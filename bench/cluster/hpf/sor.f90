! Laplace's equation on a square by successive over-relaxation, until nothing changes. Usage: sor N STEPS
program sor
  implicit none
  real(8), parameter :: omega = 1.5d0, tolerance = 1d-10
  real(8), allocatable :: u(:,:)
!HPF$ DISTRIBUTE u(*,BLOCK)
  real(8) :: residual, largest
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (u(0:n+1,0:n+1))
  do j = 0, n + 1
    do i = 0, n + 1
      u(i,j) = mod(7*i + 13*j, 17) / 17d0
    end do
  end do

  ! A reduction brings the ranks together before the clock starts.
  if (minval(u(1,:)) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    largest = 0
    do j = 1, n
      do i = 1, n
        residual = 0.25d0 * (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1)) - u(i,j)
        u(i,j) = u(i,j) + omega * residual
        largest = max(largest, abs(residual))
      end do
    end do
    if (largest < tolerance) exit
  end do
  call system_clock(finish)

  print *, 'steps', min(step, steps)
  print *, 'checksum', sum(u(1:n,1:n)**2)
  print *, 'seconds', real(finish - start, 8) / rate
end program sor
