! RUN: %scratch
! RUN: env NARABI_MPICC=mpicc.mpich %narabi --mpi %s -o local
! RUN: timeout 60 mpirun.mpich -n 3 ./local | sort | FileCheck %s
! A local subroutine runs on each rank by itself, even if it takes no array.
! CHECK:      done 9
! CHECK-NEXT: rank 0 of 3
! CHECK-NEXT: rank 1 of 3
! CHECK-NEXT: rank 2 of 3
module greetings
contains
  extrinsic(hpf_local) subroutine greet(ranks)
    use hpf_local_library
    integer, intent(in) :: ranks
    print '(2(a, i0))', 'rank ', my_processor(), ' of ', ranks
  end subroutine
end module

program local_without_parts
  use greetings
  integer :: x(9)
  !HPF$ DISTRIBUTE x(BLOCK)
  x = 1
  do i = 1, 2
    if (i == 2) call greet(number_of_processors())
  end do
  print '(a, i2)', 'done', sum(x)
end program
