! RUN: %narabi explain --mpi %s | FileCheck %s
! No procedure is harmless, and no statement is a RETURN, just for how it is spelled.
module m
contains
  subroutine advance(r)
    real(8) :: r
    r = 1
  end subroutine
end module
subroutine stepped(r)
  real(8) :: r, t
  call timestep_c(t)
  r = 1
end
subroutine timed(r)
  real(8) :: r, t
  call wtime(t)
  r = 1
end
subroutine forwarded(r)
  real(8) :: r
  call advance(r)
end
subroutine late(r, t)
  real(8) :: r, t, returned
  returned = r
  t = returned
end
subroutine early(r, t)
  real(8) :: r, t
  if (r > 4) return
  t = r
end
program p
  real(8) :: b(800), t
  !HPF$ DISTRIBUTE b(BLOCK)
  ! CHECK: :[[@LINE+3]]: unchanged: do i
  ! CHECK-NEXT: `timestep_c`, which is not among the program's Fortran
  !HPF$ INDEPENDENT
  do i = 1, 800
    call stepped(b(i))
  end do
  ! CHECK: :[[@LINE+2]]: ranks: do i
  !HPF$ INDEPENDENT
  do i = 1, 800
    call timed(b(i))
  end do
  ! CHECK: :[[@LINE+2]]: unchanged: do i
  ! CHECK-NEXT: `advance`, which has a namesake
  do i = 1, 800
    call forwarded(b(i))
  end do
  ! CHECK: :[[@LINE+1]]: ranks: do i
  do i = 1, 800
    call late(b(i), t)
    b(i) = t + 1
  end do
  ! CHECK: :[[@LINE+1]]: ranks, pipeline: do i
  do i = 1, 800
    call early(b(i), t)
    b(i) = t + 1
  end do
  print *, b
end
