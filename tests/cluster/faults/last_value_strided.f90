! RUN: %ranks %s
! The last rank of a strided loop has no iteration.
integer a(12), t
!HPF$ DISTRIBUTE a(BLOCK)
forall (i=1:12) a(i) = i
t = 0
do i = 2, 11, 2
  t = a(i)
end do
print *, t
end
