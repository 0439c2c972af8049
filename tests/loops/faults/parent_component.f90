! RUN: %compare %s --quick -w
! An inherited component is reached by two paths.
program p
  type base
    integer :: a(100000)
  end type
  type, extends(base) :: child
  end type
  type(child), save :: x
  integer :: i
  x%a = 1
  do i = 2, 100000
    x%a(i) = x%base%a(i-1) + 1
  end do
  print *, x%a(100000)
end
