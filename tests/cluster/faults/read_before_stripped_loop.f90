! RUN: env NARABI_STRIPS=3 %ranks %s --quick
! Strips would read `a(5,j)` again after they have changed it.
program read_before_stripped_loop
  integer :: a(9, 0:12), i, j, pivot
  !HPF$ DISTRIBUTE a(*, BLOCK)
  forall (i=1:9, j=0:12) a(i, j) = i*j
  do j = 1, 12
    pivot = a(5, j)
    do i = 1, 9
      a(i, j) = a(i, j - 1) - pivot
    end do
  end do
  print *, a
end program
