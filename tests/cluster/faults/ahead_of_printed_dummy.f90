! RUN: %ranks %s --quick --tolerance=1e-12
! A PRINT reads a result that is not local.
subroutine solve(u, n, err)
  implicit none
  integer :: n, i, j, it
  real(8) :: u(n,n), t, err
  !HPF$ DISTRIBUTE u(*,BLOCK)
  do it = 1, 6
    err = 0
    do j = 2, n-1
      do i = 2, n-1
        t = (u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1))/4
        err = max(err, abs(t-u(i,j)))
        u(i,j) = t
      end do
    end do
    if (mod(it,2) == 0) write (*,*) it, err
    if (err < 1d-4) return
  end do
end
program p
  real(8) :: u(30,30), e
  !HPF$ DISTRIBUTE u(*,BLOCK)
  u = 0; u(:,30) = 1; u(:,1) = 0.01
  call solve(u, 30, e)
end
