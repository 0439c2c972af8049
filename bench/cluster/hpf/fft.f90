! Diffusion in a periodic cube: each step damps the spectrum, and transforms it in three dimensions.
! Usage: fft N STEPS [transpose], where N is a power of two. With `transpose`, a step only goes there and back.
program fft
  use line_fft
  implicit none
  complex(8), allocatable :: spectrum(:,:,:), work(:,:,:), field(:,:,:), roots(:), line(:)
  real(8), allocatable :: damping(:,:,:)
!HPF$ DISTRIBUTE spectrum(*,BLOCK,*)
!HPF$ ALIGN (i,j,k) WITH spectrum(i,j,k) :: work, damping
!HPF$ DISTRIBUTE field(*,*,BLOCK)
  real(8) :: checksum
  integer :: n, steps, step, i, j, k
  integer(8) :: start, after_first, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  call get_command_argument(3, word)
  if (popcnt(n) /= 1) error stop 'N must be a power of two'
  allocate (spectrum(n,n,n), work(n,n,n), field(n,n,n), damping(n,n,n), line(n))
  roots = roots_of_unity(n)
  do k = 1, n
    do j = 1, n
      do i = 1, n
        spectrum(i,j,k) = cmplx(mod(7*i + 13*j + 5*k, 17) - 8, mod(3*i + 11*j + 2*k, 19) - 9, 8)
        damping(i,j,k) = 1 - 0.01d0 * (min(i-1, n+1-i)**2 + min(j-1, n+1-j)**2 + min(k-1, n+1-k)**2) / n**2
      end do
    end do
  end do
  work = spectrum
  field = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(damping(1,:,1)) < 0) stop 1
  call system_clock(start, rate)
  if (word == 'transpose') then
    do step = 1, steps
      field = work
      work = field
      if (step == 2) call system_clock(after_first)
    end do
  else
    do step = 1, steps
      spectrum = spectrum * damping
!HPF$ INDEPENDENT, NEW(i, line)
      do j = 1, n
        do i = 1, n
          line = spectrum(i,j,:)
          call transform(n, roots, line)
          work(i,j,:) = line
        end do
      end do
      field = work
!HPF$ INDEPENDENT, NEW(i, j, line)
      do k = 1, n
        do i = 1, n
          line = field(i,:,k)
          call transform(n, roots, line)
          field(i,:,k) = line
        end do
        do j = 1, n
          call transform(n, roots, field(:,j,k))
        end do
      end do
      if (step == 2) call system_clock(after_first)
    end do
  end if
  call system_clock(finish)

  ! The weights show a value that is out of place.
  checksum = 0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        checksum = checksum + (i + 2*j + 3*k) * (real(field(i,j,k))**2 + aimag(field(i,j,k))**2)
      end do
    end do
  end do
  print *, 'steps', steps
  print *, 'checksum', checksum
  print *, 'seconds', real(finish - start, 8) / rate
  print *, 'first', real(after_first - start, 8) / rate
end program fft
