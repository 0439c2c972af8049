! Each rank checks HPF_LOCAL_LIBRARY against the values in its part, which are their global subscripts.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %narabi %s -o library && ./library | FileCheck %s --check-prefixes=CHECK,SERIAL
! RUN: env NARABI_MPICC=mpicc.mpich %narabi --mpi %s -o library
! RUN: mpirun.mpich -n 1 ./library | FileCheck %s --check-prefixes=CHECK,ONE,MPI
! RUN: mpirun.mpich -n 4 ./library | FileCheck %s --check-prefixes=CHECK,FOUR,MPI
! RUN: not ./library bad 2>&1 | grep 'GLOBAL_TO_LOCAL: G_INDEX is 6, but must be from 1 to 5'
module local_checks
  use hpf_local_library
  implicit none
contains
  subroutine require(holds, what)
    logical :: holds
    character(*) :: what
    if (.not. holds) error stop what
  end subroutine

  extrinsic(hpf_local) subroutine check(x, rows, columns)
    integer :: x(:, :), rows, columns
    integer :: i, j, g(2), l(2), copies, procs(4), found, grid_rank, place(2), proc
    integer, allocatable :: first(:), last(:)
    logical :: here
    call require(all(global_shape(x) == [rows, columns]), 'shape')
    call require(global_size(x) == rows*columns .and. global_size(x, dim=2) == columns, 'size')
    call require(all(global_ubound(x) - global_lbound(x) + 1 == [rows, columns]), 'bounds')
    found = 0
    do j = 1, columns
      do i = 1, rows
        call global_to_local(x, [i, j], l, here, copies, procs)
        call require(here .eqv. any(procs(:copies) == my_processor()), 'procs')
        if (.not. here) cycle
        found = found + 1
        call local_to_global(x, l, g)
        call require(x(l(1), l(2)) == 100*i + j .and. all(g == [i, j]), 'subscripts')
      end do
    end do
    call require(found == size(x), 'count')

    first = local_lindex(x, 1)
    last = local_uindex(x, dim=1, proc=my_processor())
    call require(all(local_blkcnt(x) == [size(first), local_blkcnt(x, 2)]), 'block count')
    call require(sum(last - first + 1) == size(x, 1), 'blocks')
    if (size(x) > 0) then
      call require(all(x(last, 1) - x(first, 1) == 100*(last - first)), 'gap in a block')
      call require(all(x(first(2:), 1) - x(last(:size(last) - 1), 1) > 100), 'split block')
    end if

    call global_distribution(x, processors_rank=grid_rank)
    call physical_to_abstract(x, my_processor(), place(:grid_rank))
    call abstract_to_physical(x, place(:grid_rank), proc)
    call require(proc == my_processor(), 'grid')
  end subroutine

  extrinsic(hpf_local) subroutine describe(x, whole)
    integer :: x(:, :), whole(:), n, info(2), stride(2), ub(2), copies
    character(10) :: types(2)
    if (my_processor() /= 0) return
    call global_distribution(x, types, info)
    print *, types
    call global_alignment(array=x, stride=stride)
    call global_template(x, n, ub=ub)
    print *, global_lbound(x), global_ubound(x, 1), stride, n, ub
    print *, local_blkcnt(x, proc=number_of_processors() - 1), local_lindex(x, 1), local_uindex(x, 1)
    call global_to_local(whole, [2], ncopies=copies)
    print *, global_shape(whole), copies
    if (command_argument_count() > 0) call global_to_local(whole, [6])
  end subroutine
end module

program local_library
  use hpf_library, only: hpf_distribution
  use local_checks
  implicit none
  integer, parameter :: sizes(4) = [4, 0, 1, 4], holders(9) = [2, 2, 1, 4, 1, 1, 2, 4, 2]
  integer :: plain(9, 3), few(5), i, j
  integer, dimension(9, 3) :: blocks, dealt, grid, uneven, listed, across
  integer :: pairs(0:8, -1:1)
  character(10) :: types(2)
  !HPF$ DISTRIBUTE blocks(BLOCK, *), dealt(CYCLIC, *), pairs(CYCLIC(2), *), grid(BLOCK, CYCLIC)
  !HPF$ DISTRIBUTE uneven(GEN_BLOCK(sizes), *), listed(INDIRECT(holders), *), across(*, BLOCK)
  plain = reshape([((100*i + j, i=1, 9), j=1, 3)], [9, 3])
  blocks = plain; dealt = plain; pairs = plain; grid = plain; uneven = plain; listed = plain; across = plain
  call check(blocks, 9, 3)
  call check(dealt, 9, 3)
  call check(pairs, 9, 3)
  call check(grid, 9, 3)
  call check(uneven, 9, 3)
  call check(listed, 9, 3)
  call check(across, 9, 3)

  ! SERIAL: COLLAPSED COLLAPSED
  ! SERIAL-NEXT: 1 1 9 1 1 2 9 3
  ! SERIAL-NEXT: 1 1 1 9
  ! MPI: CYCLIC COLLAPSED
  ! MPI-NEXT: 0 -1 8 1 1 2 8 3
  ! ONE-NEXT: 1 1 1 9
  ! ONE-NEXT: 5 1
  ! FOUR-NEXT: 1 1 1 3 2 3
  ! FOUR-NEXT: 5 4
  call describe(pairs, few)

  ! MPI-NEXT: BLOCK CYCLIC
  ! CHECK: done
  call hpf_distribution(grid, types)
  print *, types
  print *, 'done'
end program
