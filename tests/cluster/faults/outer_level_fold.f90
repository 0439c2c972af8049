! RUN: %ranks %s --quick
! A sum stands before a shared inner loop.
integer a(10,10), u(10), s
!HPF$ DISTRIBUTE a(BLOCK,*)
u = 1; s = 0
do j = 1, 10
  s = s + u(j)
  do i = 1, 10
    a(i,j) = i + j
  end do
end do
print *, s
end
