! The 3-D transform by hand. Each transpose is one MPI_Alltoall. The blocks of `work` are contiguous, so only
! those of `field` are packed or unpacked.
program fft
  use slabs
  use line_fft
  implicit none
  complex(8), allocatable :: spectrum(:,:,:), work(:,:,:), field(:,:,:), blocks(:), roots(:), line(:)
  real(8), allocatable :: damping(:,:,:)
  real(8) :: checksum
  integer :: step, depth, i, j, k, error

  call begin(periodic=.false.)
  if (popcnt(n) /= 1 .or. mod(n, ranks) /= 0) error stop 'N must be a power of two, and a multiple of the ranks'
  depth = n / ranks
  allocate (spectrum(n,first:last,n), damping(n,first:last,n), line(n))
  allocate (field(n,n,first:last), blocks(n*n*depth), source=(0d0, 0d0))
  roots = roots_of_unity(n)
  do k = 1, n
    do j = first, last
      do i = 1, n
        spectrum(i,j,k) = cmplx(mod(7*i + 13*j + 5*k, 17) - 8, mod(3*i + 11*j + 2*k, 19) - 9, 8)
        damping(i,j,k) = 1 - 0.01d0 * (min(i-1, n+1-i)**2 + min(j-1, n+1-j)**2 + min(k-1, n+1-k)**2) / n**2
      end do
    end do
  end do
  work = spectrum

  call start_clock()
  do step = 1, steps
    if (variant == 'transpose') then
      call to_planes(work, blocks, field)
      call from_planes(field, blocks, work)
    else
      call advance()
    end if
    if (step == 2) call note_first_steps()
  end do
  call stop_clock()

  checksum = 0
  do k = first, last
    do j = 1, n
      do i = 1, n
        checksum = checksum + (i + 2*j + 3*k) * (real(field(i,j,k))**2 + aimag(field(i,j,k))**2)
      end do
    end do
  end do
  call report(steps, combined(checksum, MPI_SUM))
contains
  subroutine advance()
    integer :: i, j, k
    spectrum = spectrum * damping
    do j = first, last
      do i = 1, n
        line = spectrum(i,j,:)
        call transform(n, roots, line)
        work(i,j,:) = line
      end do
    end do
    call to_planes(work, blocks, field)
    do k = first, last
      do i = 1, n
        line = field(i,:,k)
        call transform(n, roots, line)
        field(i,:,k) = line
      end do
      do j = 1, n
        call transform(n, roots, field(:,j,k))
      end do
    end do
  end subroutine

  subroutine to_planes(work, blocks, field)
    complex(8), intent(in) :: work(*)
    complex(8), intent(out) :: blocks(n*depth,depth,ranks), field(n*depth,ranks,depth)
    integer :: peer
    call MPI_Alltoall(work, n * depth**2, MPI_DOUBLE_COMPLEX, blocks, n * depth**2, MPI_DOUBLE_COMPLEX, &
      MPI_COMM_WORLD, error)
    do peer = 1, ranks
      field(:,peer,:) = blocks(:,:,peer)
    end do
  end subroutine

  subroutine from_planes(field, blocks, work)
    complex(8), intent(in) :: field(n*depth,ranks,depth)
    complex(8), intent(out) :: blocks(n*depth,depth,ranks), work(*)
    integer :: peer
    do peer = 1, ranks
      blocks(:,:,peer) = field(:,peer,:)
    end do
    call MPI_Alltoall(blocks, n * depth**2, MPI_DOUBLE_COMPLEX, work, n * depth**2, MPI_DOUBLE_COMPLEX, &
      MPI_COMM_WORLD, error)
  end subroutine
end program fft
