! RUN: %ranks %s --quick --fp=strict
! `t` is carried, so the statements before the sum cannot run early.
program p
  implicit none
  integer, parameter :: n = 40
  real(8) :: a(n,n), x(n), y(n), b(n), s, t
  integer :: i, j
  !HPF$ DISTRIBUTE a(*,BLOCK)
  forall (i=1:n,j=1:n) a(i,j) = i+j
  x = 1; b = 0; b(20) = 7
  t = 1
  do i = 1, n
    if (b(i) > 0) t = b(i)
    s = 0
    do j = 1, n
      s = s + a(i,j)*x(j)
    end do
    y(i) = s*t
  end do
  print *, y(1), y(n)
end
