! RUN: %ranks %s --quick
! The section's owners would split the loop that is only cut into strips.
module m
contains
subroutine sweep(u, c, n)
  integer :: n, u(n,n), c(n), i, j
  !HPF$ DISTRIBUTE u(*,BLOCK)
  do j = 2, n
    do i = n-1, 1, -1
      u(i,j) = mod(u(i+1,j) + u(i,j-1), 101)
      c(j) = u(i,j) + mod(3*c(j), 1001)
    end do
  end do
end subroutine
end module
program p
  use m
  implicit none
  integer, parameter :: n = 40
  integer :: u(n,n,2), c(n), i, j
  !HPF$ DISTRIBUTE u(BLOCK,*,*)
  forall (i=1:n,j=1:n) u(i,j,:) = i*j
  c = 0
  call sweep(u(:,:,2), c, n)
  print *, sum(u), sum(c)
end
