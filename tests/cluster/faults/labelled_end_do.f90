! RUN: %ranks %s --quick
! A labelled loop ends with END DO.
real a(10)
!HPF$ DISTRIBUTE a(BLOCK)
a = 1
do 60 i = 1, 10
  if (a(i) > 15) exit
60 end do
print *, i
end
