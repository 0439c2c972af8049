! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s --quick
! Labelled loops end with END DO, to which they also jump.
real :: a(1000, 100)
a = 1
! CHECK: :[[@LINE+1]]: {{.*}}threads
do 70 j = 1, 100
  do 60 i = 1, 1000
    if (mod(i, 3) == 0) goto 60
    a(i, j) = a(i, j) + j
60 end do
  ! A comment
70 enddo; print *, a(1:3, 9), i, j
end
