! RUN: %compare %s --quick -w
! A loop with no iterations selects an element that does not exist.
program p
  type row
    real, allocatable :: a(:)
  end type
  type(row) :: x(2)
  integer :: i, k, n
  n = command_argument_count()
  k = huge(k)
  if (n > 0) k = 1
  allocate(x(1)%a(10)); x(1)%a = 1
  do i = 1, n
    x(k)%a(i) = 2*x(k)%a(i)
  end do
  print *, x(1)%a(1)
end
