! RUN: %compare %s -fdefault-integer-8
! UBOUND has the default kind.
subroutine s(a)
  real(8) :: a(0:, 0:)
  do j = 1, ubound(a, 2)
    do i = 0, ubound(a, 1)
      a(i, j) = i + j
    end do
  end do
end
program p
  interface
    subroutine s(a)
      real(8) :: a(0:, 0:)
    end
  end interface
  real(8) :: u(9, 20)
  u = 0
  call s(u)
  print *, sum(u)
end
