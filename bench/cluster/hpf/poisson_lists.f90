! Poisson's equation in a cube, by relaxing lists of red and black points. Usage: poisson_lists N STEPS
program poisson_lists
  implicit none
  real(8), parameter :: sixth = 1d0 / 6
  real(8), allocatable :: u(:,:,:), f(:,:,:)
  integer, allocatable :: red(:,:), black(:,:)
!HPF$ DISTRIBUTE u(*,*,BLOCK)
!HPF$ ALIGN f(i,j,k) WITH u(i,j,k)
!HPF$ DISTRIBUTE (*,BLOCK) :: red, black
  integer :: n, steps, step, reds, blacks, p, i, j, k
  integer(8) :: start, after_first, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (u(0:n+1,0:n+1,0:n+1), f(0:n+1,0:n+1,0:n+1), red(3,(n**3+1)/2), black(3,n**3/2))
  reds = 0
  blacks = 0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        if (mod(i + j + k, 2) == 1) then
          reds = reds + 1
          red(:,reds) = [i, j, k]
        else
          blacks = blacks + 1
          black(:,blacks) = [i, j, k]
        end if
      end do
    end do
  end do
  do k = 0, n + 1
    do j = 0, n + 1
      do i = 0, n + 1
        f(i,j,k) = mod(7*i + 13*j + 5*k, 17) / 17d0
      end do
    end do
  end do
  u = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(f(1,1,:)) < 0) stop 1
  call system_clock(start, rate)
!HPF$ EXECUTE
  do step = 1, steps
!HPF$ INDEPENDENT, NEW(i, j, k)
    do p = 1, reds
      i = red(1,p)
      j = red(2,p)
      k = red(3,p)
      u(i,j,k) = sixth * (f(i,j,k) &
        + u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
    end do
!HPF$ INDEPENDENT, NEW(i, j, k)
    do p = 1, blacks
      i = black(1,p)
      j = black(2,p)
      k = black(3,p)
      u(i,j,k) = sixth * (f(i,j,k) &
        + u(i-1,j,k) + u(i+1,j,k) + u(i,j-1,k) + u(i,j+1,k) + u(i,j,k-1) + u(i,j,k+1))
    end do
    if (step == 2) call system_clock(after_first)
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(u(1:n,1:n,1:n)**2)
  print *, 'seconds', real(finish - start, 8) / rate
  print *, 'first', real(after_first - start, 8) / rate
end program poisson_lists
