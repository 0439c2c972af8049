! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! RUN: %ranks %s --quick --fp=strict
! Subscripts that only an inspector can follow, where the loop writes.
program scatters
  implicit none
  integer, parameter :: n = 157, edges = 600
  real(8) :: x(n), force(2, n), top(n), weight(edges), flux
  integer :: ends(2, edges), latest(n), shuffle(n), bits(n), counts(10), packed(edges)
  logical :: seen(n)
  !HPF$ DISTRIBUTE (BLOCK) :: x, top, weight, latest, shuffle, bits, seen, packed
  !HPF$ DISTRIBUTE (*, BLOCK) :: force, ends
  integer :: e, i, left, right, kept, step
  do e = 1, edges
    ends(1, e) = mod(e*e, n) + 1
    ends(2, e) = mod(3*e, n - 20) + 1
    weight(e) = mod(e, 7)
  end do
  do i = 1, n
    x(i) = mod(i, 9)
    shuffle(i) = mod(10*i, n) + 1
  end do
  force = 0; top = -1; latest = 0; bits = 0; seen = .false.; counts = 0; packed = 0

  do step = 1, 4
    ! CHECK: :[[@LINE+3]]: ranks, inspector{{.*}}: do e
    ! CHECK: reads of `x`.
    ! CHECK: writes of `force`.
    do e = 1, edges
      left = ends(1, e)
      right = ends(2, e)
      flux = weight(e)*(x(left) - x(right))
      if (abs(flux) < 30) then
        force(1, left) = force(1, left) + flux
        force(2, right) = force(2, right) - flux
      end if
    end do
    x = modulo(x + force(1, :), 8d0)
  end do
  print *, force

  ! CHECK: :[[@LINE+2]]: ranks, inspector{{.*}}: do e
  ! CHECK: writes of `top`, `bits`, `seen`.
  do e = 1, edges
    top(ends(1, e)) = max(top(ends(1, e)), weight(e))
    bits(ends(2, e)) = ieor(bits(ends(2, e)), e)
    seen(ends(1, e)) = seen(ends(1, e)) .or. weight(e) > 4
  end do
  print *, top, bits, seen

  ! Of several stores to one element, the last counts.
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do e
  do e = 1, edges
    if (weight(e) > 2) latest(ends(1, e)) = e
  end do
  print *, latest
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: array assignment
  top(shuffle) = x
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: array assignment
  x(shuffle) = x(shuffle)*2 + top
  print *, top, x

  ! Elements are updated in place: by one rank each in the first loop, and by several in the second.
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do i
  do i = 1, n
    latest(shuffle(i)) = mod(latest(shuffle(i))*3 + i, 1000)
  end do
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do e
  do e = 1, edges
    latest(ends(2, e)) = mod(latest(ends(2, e))*3 + e, 1000)
  end do
  print *, latest

  ! A histogram with no mapping needs no inspector.
  ! CHECK: :[[@LINE+3]]: ranks
  ! CHECK-NOT: inspector
  ! CHECK: partial sums in one vector
  do e = 1, edges
    counts(mod(ends(1, e), 10) + 1) = counts(mod(ends(1, e), 10) + 1) + 1
    counts(mod(ends(2, e), 10) + 1) = counts(mod(ends(2, e), 10) + 1) + 2
  end do
  print *, counts

  kept = 2
  ! CHECK: :[[@LINE+1]]: ranks, inspector{{.*}}: do e
  do e = 1, edges
    if (weight(e) > 3) then
      kept = kept + 1
      packed(kept) = e
    end if
  end do
  print *, kept, packed

  ! Near miss: where it stores depends on what it has stored.
  ! CHECK: :[[@LINE+1]]: unchanged{{.*}}: do e
  do e = 1, edges
    latest(mod(latest(ends(1, e)), n) + 1) = e
  end do
  print *, latest
end program
