! RUN: %narabi -O2 --force %s -o %t
! RUN: for n in 1 2 3 4 5 6 7 8 9 10; do not %t $n; done 2>&1 | FileCheck %s
program bad_arguments
  use hpf_library
  implicit none
  character(2) :: word
  integer :: choice, places(3) = [1, 5, 2], few(1)
  real, allocatable :: a(:), b(:), square(:, :)
  logical, allocatable :: short(:)
  call get_command_argument(1, word)
  read (word, *) choice
  allocate (a(3), b(4), square(2, 2), source=1.)
  allocate (short(2), source=.true.)
  select case (choice)
  case (1) ! CHECK: SUM_PREFIX: DIM is 3, but must be from 1 to 2
    square = sum_prefix(square, dim=choice + 2)
  case (2) ! CHECK: MAXVAL_SUFFIX: MASK is of shape (2), but must be of shape (3)
    a = maxval_suffix(a, mask=short)
  case (3) ! CHECK: COPY_PREFIX: SEGMENT is a scalar, but must be of shape (3)
    a = copy_prefix(a, segment=.true.)
  case (4) ! CHECK: SUM_SCATTER: INDX1 holds 5, but must be from 1 to 4
    b = sum_scatter(a, b, places)
  case (5) ! CHECK: SUM_SCATTER: INDX2 is of shape (3), but must be of shape (4)
    square = sum_scatter(b, square, 1, places)
  case (6) ! CHECK: PRODUCT_SCATTER: INDX1 must be an integer
    b = product_scatter(a, b, a)
  case (7) ! CHECK: SUM_PREFIX: the argument is of shape (2), but the result is assigned to an array of shape (1)
    few = sum_prefix(places(:choice - 5))
  case (8) ! CHECK: GRADE_UP: DIM is 0, but must be from 1 to 1
    places = grade_up(a, choice - 8)
  case (9) ! CHECK: SUM_SUFFIX: DIM must be an integer
    a = sum_suffix(a, a > 0)
  case (10) ! CHECK: HPF_ALIGNMENT: LB has 1 elements, but needs at least 2
    call hpf_alignment(square, lb=few)
  end select
  print *, a, b, square, places
end program
