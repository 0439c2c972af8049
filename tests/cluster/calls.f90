! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! Loops that call procedures are shared if one rank alone may make the call.
module routines
  implicit none
  real(8) :: scale = 2, latest = 0
  integer :: calls = 0
contains
  elemental real(8) function scaled(x)
    real(8), intent(in) :: x
    scaled = scale*x + 1
  end function

  real(8) function total(v)
    real(8) :: v(:)
    !HPF$ DISTRIBUTE v(BLOCK)
    total = sum(v) + v(1)
  end function

  subroutine smooth(line, n, peak)
    integer :: n, i
    real(8) :: line(n), peak
    peak = 0
    do i = 2, n
      line(i) = modulo(line(i) + line(i - 1), 32d0)
      peak = max(peak, line(i))
    end do
  end subroutine

  subroutine fill(work, seed)
    real(8), intent(out) :: work(3)
    integer, intent(in) :: seed
    work = [seed, seed + 1, seed + 2]
  end subroutine

  real(8) function counted(x)
    real(8) :: x
    calls = calls + 1
    counted = x + calls
  end function

  real(8) function after_latest(x)
    real(8) :: x
    after_latest = modulo(x + latest, 9d0)
  end function
end module

real(8) function halved(x)
  real(8) :: x
  halved = x/2
end function

program calls_in_loops
  use routines
  implicit none
  integer, parameter :: n = 19
  real(8) :: a(n, n), b(n), work(3), kept(1), peak, highest, halved
  !HPF$ DISTRIBUTE a(*, BLOCK)
  !HPF$ ALIGN b(j) WITH a(*, j)
  integer :: i, j
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: forall
  forall (i=1:n, j=1:n) a(i, j) = scaled(dble(i - j))
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: array assignment
  a = scaled(a)*scaled(0.5d0)
  highest = 0
  ! CHECK: :[[@LINE+1]]: ranks{{.*}}: do j
  do j = 1, n
    call smooth(a(:, j), n, peak)
    highest = max(highest, peak)
    call fill(seed=j, work=work)
    b(j) = total(a(2::2, j)) + halved(work(2))
    if (halved(b(j)) > 60) b(j) = -b(j)
  end do
  print *, a, b, highest, peak

  ! Near misses: the first changes a variable of its own, and the second reads one that the loop writes.
  ! CHECK: :[[@LINE+3]]: unchanged: do j
  ! CHECK-NEXT: it calls `counted`, which changes `calls`
  !HPF$ INDEPENDENT
  do j = 1, n
    b(j) = counted(a(1, j))
  end do
  ! CHECK: :[[@LINE+2]]: unchanged: do j
  ! CHECK-NEXT: reads what it writes, other than as an argument
  do j = 1, n
    latest = after_latest(b(j))
    b(j) = latest
  end do
  ! Each rank has the scratch array to itself only if nothing reads it afterwards.
  ! CHECK: :[[@LINE+1]]: unchanged{{.*}}: do j
  do j = 1, n
    kept(1) = j
    b(j) = b(j) + kept(1)
  end do
  print *, b, calls, kept(1)
end program
