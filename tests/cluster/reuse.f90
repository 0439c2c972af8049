! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s --inspections=17
! A pattern lasts until what steers it changes, in whatever way.
module mesh
  implicit none
  integer, parameter :: n = 120
  real(8) :: x(n), y(n)
  !HPF$ DISTRIBUTE (BLOCK) :: x, y
  integer :: shared_index(n)
contains
  subroutine by_dummy(places)
    integer :: places(n), i
    ! CHECK: :[[@LINE+2]]: ranks, inspector
    ! CHECK: runs again only after a change to `places`.
    do i = 1, n
      y(i) = x(places(i))
    end do
    call move_on()
  end subroutine

  subroutine by_module()
    integer :: i
    do i = 1, n
      y(i) = x(shared_index(i))
    end do
    call move_on()
  end subroutine

  subroutine by_common()
    integer :: places(n), i
    common /old/ places
    ! CHECK: :[[@LINE+2]]: ranks, inspector
    ! CHECK: a digest of `places`
    do i = 1, n
      y(i) = x(places(i))
    end do
    call move_on()
  end subroutine

  subroutine move_on()
    x = modulo(x + 2*y + 1, 101d0)
    print *, sum(x), x(n/2)
  end subroutine

  integer function last_place()
    call by_module()
    last_place = n
  end function
end module

subroutine swap(one, other)
  integer :: one, other, held
  held = one
  one = other
  other = held
end subroutine

program reuse
  use mesh
  implicit none
  integer :: own(n), spread_out(n), old_places(n), i, step
  integer, allocatable :: fresh(:)
  integer, target :: aimed(n)
  integer, pointer :: alias(:)
  !HPF$ DISTRIBUTE spread_out(BLOCK)
  common /old/ old_places
  character(8) :: text = '77'
  do i = 1, n
    x(i) = i
    own(i) = mod(7*i, n) + 1
    spread_out(i) = n + 1 - i
  end do
  shared_index = own
  old_places = own
  aimed = own

  ! One inspection, and one after each change.
  do step = 1, 12
    call by_dummy(own)
    if (step == 3) own(2) = n
    if (step == 6) call swap(own(1), own(n - 1))
    if (step == 9) read (text, *) own(5)
  end do
  ! It goes back to what it has been, which the runtime remembers.
  own(5) = 36
  call by_dummy(own)

  ! Two more: the first has the contents that `own` started with.
  do step = 1, 6
    call by_dummy(aimed)
    alias => aimed(1:9)
    if (step == 2 .or. step == 4) alias(step) = 100
  end do
  ! Two more.
  do step = 1, 2
    allocate (fresh(n))
    fresh = step*50
    call by_dummy(fresh)
    call by_dummy(fresh)
    deallocate (fresh)
  end do

  ! Two each.
  call by_module()
  shared_index(3) = last_place()
  call by_module()
  do step = 1, 4
    call by_common()
    if (step == 2) old_places(n) = 2
  end do

  ! Three.
  do step = 1, 9
    y = x(spread_out)
    call move_on()
    if (step == 3) spread_out(n) = n/2
    if (step == 6) spread_out = mod(spread_out + 40, n) + 1
  end do

  ! Two: patterns that differ within a pass are told apart.
  !HPF$ EXECUTE
  do step = 1, 5
    old_places(1) = 60
    call by_common()
    old_places(1) = 119
    call by_common()
  end do
end program
