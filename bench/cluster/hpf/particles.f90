! Particles that are pushed away from crowded cells of a periodic square. Usage: particles PARTICLES STEPS
program particles
  use meshes, only: noise
  implicit none
  ! With powers of two all the motion is exact, so no rounding can send a particle to another cell.
  real(8), parameter :: dt = 0.125d0, push = 1d0 / 64
  real(8), allocatable :: x(:), y(:), vx(:), vy(:), density(:,:), fx(:,:), fy(:,:)
  integer, allocatable :: ix(:), iy(:)
!HPF$ DISTRIBUTE x(BLOCK)
!HPF$ ALIGN (p) WITH x(p) :: y, vx, vy, ix, iy
!HPF$ DISTRIBUTE density(*,BLOCK)
!HPF$ ALIGN (i,j) WITH density(i,j) :: fx, fy
  real(8) :: side
  integer :: n, steps, step, cells, p, i, j
  integer(8) :: start, after_first, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  cells = max(1, int(sqrt(n / 8d0)))
  side = cells
  allocate (x(n), y(n), vx(n), vy(n), ix(n), iy(n))
  allocate (density(0:cells+1,0:cells+1), fx(cells,cells), fy(cells,cells))
  ! The particles start in the order of their cells.
!HPF$ INDEPENDENT, NEW(i)
  do p = 1, n
    i = int((p - 1_8) * cells**2 / n)
    x(p) = mod(i, cells) + noise(p, 1) / 65536d0
    y(p) = i / cells + noise(p, 2) / 65536d0
    vx(p) = noise(p, 3) / 32768d0 - 1
    vy(p) = noise(p, 4) / 32768d0 - 1
  end do
  ix = 1
  iy = 1
  density = 0
  fx = 0
  fy = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(ix) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    ix = int(x) + 1
    iy = int(y) + 1
    density = 0
!HPF$ INDEPENDENT, REDUCTION(density)
    do p = 1, n
      density(ix(p),iy(p)) = density(ix(p),iy(p)) + 1
    end do
    do j = 1, cells
      do i = 1, cells
        fx(i,j) = push * (density(i-1,j) - density(i+1,j))
        fy(i,j) = push * (density(i,j-1) - density(i,j+1))
      end do
    end do
!HPF$ INDEPENDENT
    do p = 1, n
      vx(p) = vx(p) + dt * fx(ix(p),iy(p))
      vy(p) = vy(p) + dt * fy(ix(p),iy(p))
      x(p) = x(p) + dt * vx(p)
      y(p) = y(p) + dt * vy(p)
      x(p) = x(p) - side * floor(x(p) / side)
      y(p) = y(p) - side * floor(y(p) / side)
    end do
    if (step == 2) call system_clock(after_first)
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(vx**2 + vy**2)
  print *, 'seconds', real(finish - start, 8) / rate
  print *, 'first', real(after_first - start, 8) / rate
end program particles
