! Shallow water by hand. Each phase sends one packed message each way, while the interior is updated.
program shallow
  use slabs
  implicit none
  real(8), parameter :: g = 9.81d0, depth = 100, coriolis = 1d-4, dx = 1000, dt = 5, filter = 0.01d0
  real(8), parameter :: pi = 4 * atan(1d0), rdx = 1 / dx
  real(8), allocatable, dimension(:,:) :: u, v, h, uold, vold, hold, unew, vnew, hnew, fu, fv, q, b
  real(8), allocatable, dimension(:,:), asynchronous :: to_above, to_below, from_above, from_below
  real(8) :: leap, checksum
  integer :: step, i, j, requests(4)

  call begin(periodic=.true.)
  allocate (h(0:n+1,first-1:last+1))
  do j = first - 1, last + 1
    do i = 0, n + 1
      h(i,j) = depth + sin(2*pi*i / n) * cos(4*pi*j / n) + mod(7*i + 13*j, 17) / 170d0
    end do
  end do
  allocate (hold, hnew, source=h)
  allocate (u, v, uold, vold, unew, vnew, fu, fv, q, b, mold=h)
  u = 0; uold = 0; unew = 0
  v = 0; vold = 0; vnew = 0
  fu = 0; fv = 0; q = 0; b = 0
  allocate (to_above(0:n+1,2), to_below(0:n+1,2), from_above(0:n+1,2), from_below(0:n+1,2), source=0d0)

  call start_clock()
  leap = dt
  do step = 1, steps
    h(0,first:last) = h(n,first:last)
    v(0,first:last) = v(n,first:last)
    u(n+1,first:last) = u(1,first:last)
    to_above(:,1) = h(:,last)
    to_above(:,2) = u(:,last)
    to_below(:,1) = v(:,first)
    call start_packed_exchange(upward=2, downward=1)
    call diagnose(u, v, h, fu, fv, q, b, first + 1, last - 1)
    call wait_for(requests)
    h(:,first-1) = from_below(:,1)
    u(:,first-1) = from_below(:,2)
    v(:,last+1) = from_above(:,1)
    call diagnose(u, v, h, fu, fv, q, b, first, min(first, last))
    call diagnose(u, v, h, fu, fv, q, b, max(first + 1, last), last)

    fv(0,first:last) = fv(n,first:last)
    b(0,first:last) = b(n,first:last)
    fu(n+1,first:last) = fu(1,first:last)
    q(n+1,first:last) = q(1,first:last)
    to_above(:,1) = fu(:,last)
    to_above(:,2) = b(:,last)
    to_below(:,1) = fv(:,first)
    to_below(:,2) = q(:,first)
    call start_packed_exchange(upward=2, downward=2)
    call advance(uold, vold, hold, fu, fv, q, b, unew, vnew, hnew, leap, first + 1, last - 1)
    call wait_for(requests)
    fu(:,first-1) = from_below(:,1)
    b(:,first-1) = from_below(:,2)
    fv(:,last+1) = from_above(:,1)
    q(:,last+1) = from_above(:,2)
    call advance(uold, vold, hold, fu, fv, q, b, unew, vnew, hnew, leap, first, min(first, last))
    call advance(uold, vold, hold, fu, fv, q, b, unew, vnew, hnew, leap, max(first + 1, last), last)

    call smooth(unew, vnew, hnew, u, v, h, uold, vold, hold)
    leap = 2 * dt
  end do
  call stop_clock()

  checksum = sum(u(1:n,first:last)**2 + v(1:n,first:last)**2 + (h(1:n,first:last) - depth)**2)
  checksum = combined(checksum, MPI_SUM)
  call report(steps, checksum)
contains
  ! The arguments count columns.
  subroutine start_packed_exchange(upward, downward)
    integer, intent(in) :: upward, downward
    integer :: up, down, error
    up = upward * (n + 2)
    down = downward * (n + 2)
    call MPI_Irecv(from_below, up, MPI_DOUBLE_PRECISION, below, 1, MPI_COMM_WORLD, requests(1), error)
    call MPI_Irecv(from_above, down, MPI_DOUBLE_PRECISION, above, 2, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(to_above, up, MPI_DOUBLE_PRECISION, above, 1, MPI_COMM_WORLD, requests(3), error)
    call MPI_Isend(to_below, down, MPI_DOUBLE_PRECISION, below, 2, MPI_COMM_WORLD, requests(4), error)
  end subroutine

  subroutine diagnose(u, v, h, fu, fv, q, b, from, to)
    real(8), intent(in), dimension(0:n+1,first-1:last+1) :: u, v, h
    real(8), intent(inout), dimension(0:n+1,first-1:last+1) :: fu, fv, q, b
    integer, intent(in) :: from, to
    integer :: i, j
    do j = from, to
      do i = 1, n
        fu(i,j) = 0.5d0 * (h(i-1,j) + h(i,j)) * u(i,j)
        fv(i,j) = 0.5d0 * (h(i,j-1) + h(i,j)) * v(i,j)
        q(i,j) = 4 * (coriolis + rdx * (v(i,j) - v(i-1,j) - u(i,j) + u(i,j-1))) &
          / (h(i-1,j-1) + h(i,j-1) + h(i-1,j) + h(i,j))
        b(i,j) = g * h(i,j) + 0.25d0 * (u(i,j)**2 + u(i+1,j)**2 + v(i,j)**2 + v(i,j+1)**2)
      end do
    end do
  end subroutine

  subroutine advance(uold, vold, hold, fu, fv, q, b, unew, vnew, hnew, leap, from, to)
    real(8), intent(in), dimension(0:n+1,first-1:last+1) :: uold, vold, hold, fu, fv, q, b
    real(8), intent(inout), dimension(0:n+1,first-1:last+1) :: unew, vnew, hnew
    real(8), value :: leap
    integer, intent(in) :: from, to
    integer :: i, j
    do j = from, to
      do i = 1, n
        unew(i,j) = uold(i,j) + leap * (0.125d0 * (q(i,j) + q(i,j+1)) &
          * (fv(i-1,j) + fv(i,j) + fv(i-1,j+1) + fv(i,j+1)) - rdx * (b(i,j) - b(i-1,j)))
        vnew(i,j) = vold(i,j) - leap * (0.125d0 * (q(i,j) + q(i+1,j)) &
          * (fu(i,j-1) + fu(i+1,j-1) + fu(i,j) + fu(i+1,j)) + rdx * (b(i,j) - b(i,j-1)))
        hnew(i,j) = hold(i,j) - leap * rdx * (fu(i+1,j) - fu(i,j) + fv(i,j+1) - fv(i,j))
      end do
    end do
  end subroutine

  subroutine smooth(unew, vnew, hnew, u, v, h, uold, vold, hold)
    real(8), intent(in), dimension(0:n+1,first-1:last+1) :: unew, vnew, hnew
    real(8), intent(inout), dimension(0:n+1,first-1:last+1) :: u, v, h, uold, vold, hold
    integer :: i, j
    do j = first, last
      do i = 1, n
        uold(i,j) = u(i,j) + filter * (unew(i,j) - 2*u(i,j) + uold(i,j))
        vold(i,j) = v(i,j) + filter * (vnew(i,j) - 2*v(i,j) + vold(i,j))
        hold(i,j) = h(i,j) + filter * (hnew(i,j) - 2*h(i,j) + hold(i,j))
        u(i,j) = unew(i,j)
        v(i,j) = vnew(i,j)
        h(i,j) = hnew(i,j)
      end do
    end do
  end subroutine
end program shallow
