! Laplace's equation on a square by Jacobi iteration, until nothing changes. Usage: jacobi N STEPS
program jacobi
  implicit none
  real(8), parameter :: tolerance = 1d-10
  real(8), allocatable :: u(:,:), unew(:,:)
!HPF$ DISTRIBUTE u(*,BLOCK)
!HPF$ ALIGN unew(i,j) WITH u(i,j)
  real(8) :: change
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (u(0:n+1,0:n+1), unew(0:n+1,0:n+1))
  do j = 0, n + 1
    do i = 0, n + 1
      u(i,j) = mod(7*i + 13*j, 17) / 17d0
    end do
  end do
  unew = u

  ! A reduction brings the ranks together before the clock starts.
  if (minval(unew(1,:)) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    change = 0
    do j = 1, n
      do i = 1, n
        unew(i,j) = 0.25d0 * (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))
        change = max(change, abs(unew(i,j) - u(i,j)))
      end do
    end do
    u(1:n,1:n) = unew(1:n,1:n)
    if (change < tolerance) exit
  end do
  call system_clock(finish)

  print *, 'steps', min(step, steps)
  print *, 'checksum', sum(u(1:n,1:n)**2)
  print *, 'seconds', real(finish - start, 8) / rate
end program jacobi
