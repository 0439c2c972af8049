! The heat equation in a cube, by explicit steps of a seven-point stencil. Usage: heat3d N STEPS
program heat3d
  implicit none
  real(8), parameter :: r = 0.125d0
  real(8), allocatable :: u(:,:,:), v(:,:,:)
!HPF$ DISTRIBUTE u(*,*,BLOCK)
!HPF$ ALIGN v(i,j,k) WITH u(i,j,k)
  integer :: n, steps, step, i, j, k
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (u(0:n+1,0:n+1,0:n+1), v(0:n+1,0:n+1,0:n+1))
  do k = 0, n + 1
    do j = 0, n + 1
      do i = 0, n + 1
        u(i,j,k) = mod(7*i + 13*j + 5*k, 17) / 17d0
      end do
    end do
  end do
  v = u

  ! A reduction brings the ranks together before the clock starts.
  if (minval(v(1,1,:)) < 0) stop 1
  call system_clock(start, rate)
  ! Each step goes there and back, which saves a copy.
  do step = 1, steps
    do k = 1, n
      do j = 1, n
        do i = 1, n
          v(i,j,k) = (1 - 6*r) * u(i,j,k) &
            + r * (u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
        end do
      end do
    end do
    do k = 1, n
      do j = 1, n
        do i = 1, n
          u(i,j,k) = (1 - 6*r) * v(i,j,k) &
            + r * (v(i-1,j,k) + v(i+1,j,k) + v(i,j-1,k) + v(i,j+1,k) + v(i,j,k-1) + v(i,j,k+1))
        end do
      end do
    end do
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(u(1:n,1:n,1:n)**2)
  print *, 'seconds', real(finish - start, 8) / rate
end program heat3d
