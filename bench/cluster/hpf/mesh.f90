! Diffusion along the edges of an unstructured mesh. Usage: mesh NODES STEPS [disordered]
program mesh
  use meshes
  implicit none
  real(8), parameter :: dt = 0.05d0
  real(8), allocatable :: u(:), change(:), weight(:)
  integer, allocatable :: left(:), right(:)
!HPF$ DISTRIBUTE (BLOCK) :: u, weight
!HPF$ ALIGN change(i) WITH u(i)
!HPF$ ALIGN (e) WITH weight(e) :: left, right
  real(8) :: flux
  integer :: n, steps, step, edges, i, e
  integer(8) :: start, after_first, finish, rate
  logical :: disordered
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  call get_command_argument(3, word)
  disordered = word == 'disordered'
  edges = 3 * n
  allocate (u(n), change(n), weight(edges), left(edges), right(edges))
!HPF$ INDEPENDENT
  do e = 1, edges
    call mesh_edge(e, n, disordered, left(e), right(e), weight(e))
  end do
  do i = 1, n
    u(i) = mod(7*i, 17) / 17d0 + real(i, 8) / n
  end do
  change = 0

  ! A reduction brings the ranks together before the clock starts.
  if (minval(u) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
!HPF$ INDEPENDENT, NEW(flux), REDUCTION(change)
    do e = 1, edges
      flux = weight(e) * (u(right(e)) - u(left(e)))
      change(left(e)) = change(left(e)) + flux
      change(right(e)) = change(right(e)) - flux
    end do
    do i = 1, n
      u(i) = u(i) + dt * change(i)
      change(i) = 0
    end do
    if (step == 2) call system_clock(after_first)
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', sum(u**2)
  print *, 'seconds', real(finish - start, 8) / rate
  print *, 'first', real(after_first - start, 8) / rate
end program mesh
