! RUN: %ranks %s --quick
! Characters share a COMMON block with a mapped array.
program p
real a(10)
character(8) nm(3)
common /c/ a, nm
!HPF$ DISTRIBUTE a(BLOCK)
nm(1)='x'
a=1
print *, nm(1), trim(nm(1)), sum(a)
end
