! The shallow-water equations on a doubly periodic staggered grid, by filtered leapfrog steps.
! Usage: shallow N STEPS
program shallow
  implicit none
  real(8), parameter :: g = 9.81d0, depth = 100, coriolis = 1d-4, dx = 1000, dt = 5, filter = 0.01d0
  real(8), parameter :: pi = 4 * atan(1d0), rdx = 1 / dx
  ! The height h lies at a cell's centre, and the velocities u and v on its west and south faces.
  real(8), allocatable, dimension(:,:) :: u, v, h, uold, vold, hold, unew, vnew, hnew
  ! Mass fluxes, potential vorticity at the south-west corner, and the Bernoulli function.
  real(8), allocatable, dimension(:,:) :: fu, fv, q, b
!HPF$ DISTRIBUTE (*,BLOCK) :: h
!HPF$ ALIGN WITH h :: u, v, uold, vold, hold, unew, vnew, hnew, fu, fv, q, b
  real(8) :: leap
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (h(0:n+1,0:n+1), u(0:n+1,0:n+1), v(0:n+1,0:n+1))
  allocate (hold(0:n+1,0:n+1), uold(0:n+1,0:n+1), vold(0:n+1,0:n+1))
  allocate (hnew(0:n+1,0:n+1), unew(0:n+1,0:n+1), vnew(0:n+1,0:n+1))
  allocate (fu(0:n+1,0:n+1), fv(0:n+1,0:n+1), q(0:n+1,0:n+1), b(0:n+1,0:n+1))
  do j = 0, n + 1
    do i = 0, n + 1
      h(i,j) = depth + sin(2*pi*i / n) * cos(4*pi*j / n) + mod(7*i + 13*j, 17) / 170d0
    end do
  end do
  u = 0; uold = 0; unew = 0
  v = 0; vold = 0; vnew = 0
  hold = h; hnew = h
  fu = 0; fv = 0; q = 0; b = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(b(1,:)) < 0) stop 1
  call system_clock(start, rate)
  leap = dt
  do step = 1, steps
    h(0,1:n) = h(n,1:n)
    v(0,1:n) = v(n,1:n)
    u(n+1,1:n) = u(1,1:n)
    h(:,0) = h(:,n)
    u(:,0) = u(:,n)
    v(:,n+1) = v(:,1)
    do j = 1, n
      do i = 1, n
        fu(i,j) = 0.5d0 * (h(i-1,j) + h(i,j)) * u(i,j)
        fv(i,j) = 0.5d0 * (h(i,j-1) + h(i,j)) * v(i,j)
        q(i,j) = 4 * (coriolis + rdx * (v(i,j) - v(i-1,j) - u(i,j) + u(i,j-1))) &
          / (h(i-1,j-1) + h(i,j-1) + h(i-1,j) + h(i,j))
        b(i,j) = g * h(i,j) + 0.25d0 * (u(i,j)**2 + u(i+1,j)**2 + v(i,j)**2 + v(i,j+1)**2)
      end do
    end do

    fv(0,1:n) = fv(n,1:n)
    b(0,1:n) = b(n,1:n)
    fu(n+1,1:n) = fu(1,1:n)
    q(n+1,1:n) = q(1,1:n)
    fu(:,0) = fu(:,n)
    b(:,0) = b(:,n)
    fv(:,n+1) = fv(:,1)
    q(:,n+1) = q(:,1)
    do j = 1, n
      do i = 1, n
        unew(i,j) = uold(i,j) + leap * (0.125d0 * (q(i,j) + q(i,j+1)) &
          * (fv(i-1,j) + fv(i,j) + fv(i-1,j+1) + fv(i,j+1)) - rdx * (b(i,j) - b(i-1,j)))
        vnew(i,j) = vold(i,j) - leap * (0.125d0 * (q(i,j) + q(i+1,j)) &
          * (fu(i,j-1) + fu(i+1,j-1) + fu(i,j) + fu(i+1,j)) + rdx * (b(i,j) - b(i,j-1)))
        hnew(i,j) = hold(i,j) - leap * rdx * (fu(i+1,j) - fu(i,j) + fv(i,j+1) - fv(i,j))
      end do
    end do

    do j = 1, n
      do i = 1, n
        uold(i,j) = u(i,j) + filter * (unew(i,j) - 2*u(i,j) + uold(i,j))
        vold(i,j) = v(i,j) + filter * (vnew(i,j) - 2*v(i,j) + vold(i,j))
        hold(i,j) = h(i,j) + filter * (hnew(i,j) - 2*h(i,j) + hold(i,j))
        u(i,j) = unew(i,j)
        v(i,j) = vnew(i,j)
        h(i,j) = hnew(i,j)
      end do
    end do
    leap = 2 * dt
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(u(1:n,1:n)**2 + v(1:n,1:n)**2 + (h(1:n,1:n) - depth)**2)
  print *, 'seconds', real(finish - start, 8) / rate
end program shallow
