! One loop sums over two arrays that are distributed differently, and that change each step. Usage: norms N STEPS
program norms
  implicit none
  real(8), allocatable :: a(:,:), b(:,:)
!HPF$ DISTRIBUTE a(*,BLOCK)
!HPF$ DISTRIBUTE b(BLOCK,BLOCK)
  real(8) :: energy
  integer :: n, steps, step, i, j
  integer(8) :: start, finish, rate
  character(20) :: word

  call get_command_argument(1, word)
  read (word, *) n
  call get_command_argument(2, word)
  read (word, *) steps
  allocate (a(n,n), b(n,n))
  forall (i=1:n, j=1:n) a(i,j) = mod(7*i + 13*j, 17) / 17d0
  forall (i=1:n, j=1:n) b(i,j) = mod(5*i + 3*j, 11) / 11d0
  energy = 1

  ! A reduction brings the ranks together before the clock starts.
  if (minval(a(1,:)) < 0) stop 1
  call system_clock(start, rate)
  do step = 1, steps
    a = 0.5d0 * a + 1 / energy
    b = 0.25d0 * b + 1 / energy
    energy = 0
    do j = 1, n
      do i = 1, n
        energy = energy + a(i,j)**2 + b(i,j)**2
      end do
    end do
  end do
  call system_clock(finish)

  print *, 'steps', steps
  print *, 'checksum', energy
  print *, 'seconds', real(finish - start, 8) / rate
end program norms
