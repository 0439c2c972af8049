! RUN: %compare %s --quick -w
! A saved scalar is written by an inner call and read by the outer.
program p
  real :: a(100000)
  a = 1
  call r(a, size(a), .true.)
end
recursive subroutine r(a, n, top)
  real :: a(n)
  logical :: top
  real, save :: s
  s = 0
  if (top) then
    call r(a, n, .false.)
    print *, s
  else
    do i = 1, n
      s = s + a(i)
    end do
  end if
end
