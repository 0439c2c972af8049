! RUN: %compare %s --quick -w
! A statement function names a variable that is hidden where it is called.
program p
  real :: a(100000), c, f, x
  f(x) = c*x
  c = 2; a = 1
  call s
  print *, a(1)
contains
  subroutine s
    real :: c
    integer :: i
    c = 100
    do i = 1, size(a)
      a(i) = f(a(i)) + c
    end do
  end subroutine
end
