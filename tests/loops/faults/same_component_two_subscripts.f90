! RUN: %compare %s --quick -w
! Two subscripts select the same allocatable component.
program p
  type level
    integer, allocatable :: a(:)
  end type
  type(level) :: u(2)
  integer :: i, new, old, n
  n = 100000; new = 1; old = 1 + command_argument_count()
  allocate(u(1)%a(n), u(2)%a(n)); u(1)%a = 1; u(2)%a = 1
  do i = 2, n
    u(new)%a(i) = u(old)%a(i-1) + 1
  end do
  print *, u(1)%a(n)
  u(1)%a = [(i, i=1,n)]
  u(new)%a(:) = u(old)%a(n:1:-1)
  print *, u(1)%a(1), u(1)%a(n)
end
