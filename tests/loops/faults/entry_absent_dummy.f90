! RUN: %compare %s --quick -w
! A loop names, under a condition, a dummy of another entry.
program p
  real :: a(100000)
  a = 1
  call bump(a, size(a))
  print *, a(1)
end
subroutine scal(a, n, c)
  real :: a(n)
  logical :: mul
  mul = .true.
  go to 10
  entry bump(a, n)
  mul = .false.
10 do i = 1, n
    if (mul) then
      a(i) = a(i)*c
    else
      a(i) = a(i) + 1
    end if
  end do
end
