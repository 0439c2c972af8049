! RUN: %ranks %s --quick
! A loop reads, through a pointer, an array that it writes.
integer a(12)
integer, target :: t(12)
integer, pointer :: p
!HPF$ DISTRIBUTE a(BLOCK)
a = 1; t = 0; p => t(2)
do i = 1, 12
  t(i) = p + a(i)
end do
print *, t
end
