! RUN: %narabi %s -o %t && %t | FileCheck %s --check-prefix=ALONE
! RUN: env NARABI_MPICC=mpicc.mpich %narabi --mpi %s -o %t
! RUN: env NARABI_MESSAGES=1 mpirun.mpich -n 4 %t 2>%t.counts | FileCheck %s
! RUN: grep ' 0 messages' %t.counts
! RUN: mpirun.mpich -n 1 %t | FileCheck %s --check-prefix=ONE
program inquiries
  use hpf_library
  implicit none
  real :: a(6, 0:9), b(10, 12), edge(20), dealt(30), moved(8, 8), plain(5)
  !HPF$ PROCESSORS p(2, 2)
  !HPF$ TEMPLATE t(40, 20)
  !HPF$ DISTRIBUTE t(BLOCK, BLOCK) ONTO p
  !HPF$ DISTRIBUTE a(*, BLOCK)
  !HPF$ ALIGN b(i, j) WITH t(3*j + 1, 21 - i)
  !HPF$ ALIGN edge(j) WITH t(7, j)
  !HPF$ DISTRIBUTE dealt(CYCLIC(2))
  !HPF$ DYNAMIC, DISTRIBUTE (*, BLOCK) :: moved
  integer :: lb(2), ub(2), stride(2), map(2), info(2), grid(2), n, copies
  character(10) :: types(2)
  logical :: isIdentity
  a = 1

  ! ALONE: COLLAPSED COLLAPSED 0
  ! ONE: COLLAPSED BLOCK 1
  ! ONE: CYCLIC 2
  ! ONE-NEXT: BLOCK COLLAPSED
  ! CHECK: COLLAPSED BLOCK 1
  ! CHECK-NEXT: 3 4
  call hpf_distribution(a, types, info, n, grid)
  print *, types, n
  print *, info(2), grid(:n)
  ! CHECK-NEXT: 1 0 6 9 T 1
  call hpf_alignment(a, lb, ub, identity_map=isIdentity, ncopies=copies)
  print *, lb, ub, isIdentity, copies

  ! CHECK-NEXT: 20 4 11 37 -1 3 2 1 F
  call hpf_alignment(b, lb, ub, stride, map, isIdentity)
  print *, lb, ub, stride, map, isIdentity
  ! CHECK-NEXT: 2 1 1 40 20 SINGLE NORMAL 7 1
  call hpf_template(template_rank=n, alignee=edge, lb=lb, ub=ub, axis_type=types, axis_info=info)
  print *, n, lb, ub, types, info
  ! CHECK-NEXT: BLOCK BLOCK 20 10 2 2
  call hpf_distribution(edge, types, info, processors_shape=grid)
  print *, types, info, grid
  ! CHECK-NEXT: CYCLIC 2
  call hpf_distribution(dealt, types, info)
  print *, types(1), info(1)

  ! CHECK-NEXT: BLOCK COLLAPSED
  !HPF$ REDISTRIBUTE moved(BLOCK, *)
  call hpf_distribution(moved, types)
  print *, types
  ! CHECK-NEXT: COLLAPSED 0
  call hpf_distribution(plain, types, processors_rank=n)
  print *, types(1), n
end program
