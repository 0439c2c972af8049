! RUN: %compare %s --quick -w
! A gather from an assumed-size array reads what a pointer writes.
program p
  integer, target :: a(100001)
  integer :: ix(100000), i
  a = 1; ix = [(i, i=1,100000)]
  call s(a, ix, 100000)
  print *, a(100001)
contains
subroutine s(a, ix, n)
  integer, target :: a(*)
  integer :: n, ix(n), i
  integer, pointer :: q(:)
  q => a(2:n+1)
  do i = 1, n
    q(i) = a(ix(i)) + 1
  end do
end subroutine
end
