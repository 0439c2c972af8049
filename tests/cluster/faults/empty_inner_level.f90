! RUN: %ranks %s --quick
! A sum stands before a shared inner loop, which is empty.
integer a(10,10), s, u(10)
!HPF$ DISTRIBUTE a(BLOCK,*)
m = command_argument_count(); s = 0; u = 1
do j = 1, 10
  s = s + u(j)
  do i = 1, m
    a(i,j) = 0
  end do
end do
print *, s
end
