! RUN: %ranks %s --quick --tolerance=1e-12
! A result is read under another name.
program p
  integer, parameter :: n = 22
  real(8) :: u(0:n+1, 0:n+1), err, d
  !HPF$ DISTRIBUTE u(*,BLOCK)
  u = 0
  k = 0
  u(0, 11) = 50
  associate (r => err)
    do it = 1, 30
      err = 0
      do j = 1, n
        do i = 1, n
          d = (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))/4 - u(i,j)
          u(i,j) = u(i,j) + 1.5d0*d
          err = max(err, abs(d))
        end do
      end do
      if (mod(it, 10) == 0) print *, it, r
      if (r > 3) k = k + 1
      if (err < 1d-3) exit
    end do
  end associate
  print *, k
end
