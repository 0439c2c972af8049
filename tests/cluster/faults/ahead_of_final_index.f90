! RUN: %ranks %s --quick
! The test reads an index that differs between ranks until the nest has ended.
program p
  implicit none
  integer, parameter :: n = 30
  real(8) :: u(n,n), err, t
  integer :: i, j, it
  !HPF$ DISTRIBUTE u(*,BLOCK)
  u = 0; u(:,n) = 1
  do it = 1, 2000
    err = 0
    do j = 2, n-1
      do i = 2, n-1
        t = (u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1))/4
        err = max(err, abs(t-u(i,j)))
        u(i,j) = t
      end do
    end do
    if (err/(j-2) < 1d-4) exit
  end do
  print *, it
end
