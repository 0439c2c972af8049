! RUN: %ranks %s --quick
! A dummy array declared x(1) is written from a mapped one.
integer b(10), y(10)
!HPF$ DISTRIBUTE b(BLOCK)
b = 7; y = 0
call old(y, b, 10)
print *, y
end
subroutine old(x, b, n)
integer x(1), b(n)
!HPF$ DISTRIBUTE b(BLOCK)
do i = 1, n
  x(i) = b(i)
end do
end
