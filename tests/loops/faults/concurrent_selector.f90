! RUN: %compare %s --quick -w
! One text selects components with two different variables called i.
program p
  implicit none
  type row
    real, allocatable :: a(:)
  end type
  type(row) :: x(1000)
  real :: s(1000)
  integer :: i
  do i = 1, 1000
    allocate(x(i)%a(100))
    x(i)%a = i
  end do
  i = 1
  do concurrent (i = 1:1000)
    s(i) = sum(x(i)%a)
  end do
  print *, s(1), s(1000)
end
