! RUN: %ranks %s --quick
! A statement function, or an array bound, reads a dummy before it is set.
subroutine step(k, r)
  integer :: k, r, f, j
  f(j) = j + k
  r = f(1)
  k = r
end
subroutine sized(k, r)
  integer :: k, r, w(k)
  k = 0
  r = size(w)
end
program p
  integer :: b(8), i, k
!HPF$ DISTRIBUTE b(BLOCK)
  k = 0
  do i = 1, 8
    call step(k, b(i))
  end do
  print *, b
  k = 1
  do i = 1, 8
    call sized(k, b(i))
    k = i
  end do
  print *, b
end
