! RUN: %ranks %s
! Whether the loop writes a(k) depends on a bound that is only evaluated when the loop starts.
integer a(12), last(2)
!HPF$ DISTRIBUTE a(BLOCK)
do k = 1, 12, 5
  last = 12 + command_argument_count()
  a = 1
  do i = 1, last(min(k, 2))
    a(i) = a(k) + 1
  end do
  print *, a
end do
end
