! RUN: %ranks %s --quick
! A test that is made early must not divide by zero where the program stops first.
program p
  implicit none
  integer, parameter :: n = 30
  real(8) :: u(n,n), err, t
  integer :: i, j, it, every
  !HPF$ DISTRIBUTE u(*,BLOCK)
  u = 0; u(:,1) = 1
  every = command_argument_count()
  do it = 1, 20
    err = 0
    do j = 2, n-1
      do i = 2, n-1
        t = (u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1))/4
        err = max(err, abs(t-u(i,j)))
        u(i,j) = t
      end do
    end do
    if (every == 0) print *, it
    if (every == 0) stop
    if (mod(it, every) == 0) print *, err
  end do
end
