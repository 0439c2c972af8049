! RUN: %narabi -O0 -fcheck=all %s -o %t && %t
! Each routine of the library on small arrays, whose results are worked out by hand.
program examples
  use hpf_library
  implicit none
  logical, parameter :: t = .true., f = .false.
  logical, parameter :: runs(5) = [f, f, f, t, t]
  integer, parameter :: b(3, 5) = reshape([1, 6, 11, 2, 7, 12, 3, 8, 13, 4, 9, 14, 5, 10, 15], [3, 5])
  integer, parameter :: square(3, 3) = reshape([1, 4, 1, 9, 5, 2, 2, 2, 4], [3, 3])
  type cell
    real(8) :: mass
    logical :: isFull
    integer :: home
  end type
  type(cell) :: cells(3) = [cell(1, t, 2), cell(2, f, 1), cell(4, t, 2)]
  integer :: shifted(-1:1) = [10, 20, 30], strided(10) = 0, empty(0, 3)
  integer, allocatable :: grown(:)
  character(3) :: words(4) = ['pea', 'fig', 'yam', 'fig']
  character(2, 4) :: wide(3) = [4_'zz', char(300, 4)//4_'a', 4_'ab']
  real :: nan

  call check(1, all(sum_prefix([1, 2, 3, 4, 5], segment=runs) == [1, 3, 6, 4, 9]))
  call check(2, all(sum_suffix([1, 2, 3, 4, 5], segment=runs) == [6, 5, 3, 9, 5]))
  call check(3, all(sum_prefix([1, 3, 5, 7], exclusive=t) == [0, 1, 4, 9]))
  call check(4, all(sum_prefix([3, 5, -2, -1, 7], mask=[t, f, t, f, t]) == [3, 3, 1, 1, 8]))
  call check(5, all(sum_prefix([3, 5], mask=f) == 0))
  call check(6, all(product_prefix([1, 2, 3, 4, 5], segment=runs) == [1, 2, 6, 4, 20]))
  call check(7, all(product_suffix([1, 2, 3, 4, 5], segment=runs) == [6, 6, 3, 20, 5]))
  call check(8, all(maxval_prefix([3, 4, -5, 2, 5], segment=runs) == [3, 4, 4, 2, 5]))
  call check(9, all(maxval_suffix([3, 4, -5, 2, 5], segment=runs) == [4, 4, -5, 5, 5]))
  call check(10, all(minval_prefix([1, 2, -3, 4, 5], segment=runs) == [1, 1, -3, 4, 4]))
  call check(11, all(minval_suffix([1, 2, -3, 4, 5], segment=runs) == [-3, -3, -3, 4, 5]))
  call check(12, all(iall_prefix([1, 3, 2, 4, 5], segment=runs) == [1, 1, 0, 4, 4]))
  call check(13, all(iall_suffix([1, 3, 2, 4, 5], segment=runs) == [0, 2, 2, 4, 5]))
  call check(14, all(iany_prefix([1, 2, 3, 2, 5], segment=runs) == [1, 3, 3, 2, 7]))
  call check(15, all(iany_suffix([4, 2, 3, 2, 5], segment=runs) == [7, 3, 3, 7, 5]))
  call check(16, all(iparity_prefix([1, 2, 3, 4, 5], segment=runs) == [1, 3, 0, 4, 1]))
  call check(17, all(iparity_suffix([1, 2, 3, 4, 5], segment=runs) == [0, 1, 3, 1, 5]))
  call check(18, all(all_prefix([t, f, t, t, t], segment=runs) .eqv. [t, f, f, t, t]))
  call check(19, all(all_suffix([t, f, t, t, t], segment=runs) .eqv. [f, f, t, t, t]))
  call check(20, all(any_prefix([f, t, f, f, f], segment=runs) .eqv. [f, t, t, f, f]))
  call check(21, all(any_suffix([f, t, f, f, f], segment=runs) .eqv. [t, t, f, f, f]))
  call check(22, all(parity_prefix([t, f, t, t, t], segment=runs) .eqv. [t, t, f, t, f]))
  call check(23, all(parity_suffix([t, f, t, t, t], segment=runs) .eqv. [f, t, t, f, t]))
  call check(24, all(count_prefix([f, t, t, t, t], segment=runs) == [0, 1, 2, 1, 2]))
  call check(25, all(count_suffix(mask=[t, f, t, t, t], segment=runs) == [2, 1, 1, 2, 1]))
  call check(26, all(copy_prefix([1, 2, 3, 4, 5], segment=runs) == [1, 1, 1, 4, 4]))
  call check(27, all(copy_suffix([1, 2, 3, 4, 5], segment=runs) == [3, 3, 3, 5, 5]))
  call check(28, all(copy_prefix(words, 1, [t, t, f, f]) == ['pea', 'pea', 'yam', 'yam']))
  call check(29, all([sum_prefix(b)] == [1, 7, 18, 20, 27, 39, 42, 50, 63, 67, 76, 90, 95, 105, 120]))
  call check(30, all([sum_prefix(b, 2_8)] == [1, 6, 11, 3, 13, 23, 6, 21, 36, 10, 30, 50, 15, 40, 65]))
  call check(31, all(shape(sum_suffix(empty, dim=2)) == [0, 3]))
  call check(32, all(sum_prefix(cells%mass, mask=cells%isFull) == [1, 1, 5]))

  call check(40, all(sum_scatter([1, 2, 3, 1], [4, -5, 7], [1, 1, 2, 2]) == [7, -1, 7]))
  call check(41, all(product_scatter([1, 2, 3, 1], [4, -5, 7], [1, 1, 2, 2]) == [8, -15, 7]))
  call check(42, all(maxval_scatter([1, 2, 3, 1], [4, -5, 7], [1, 1, 2, 2]) == [4, 3, 7]))
  call check(43, all(minval_scatter([1, -2, -3, 6], [4, 3, 7], [1, 1, 2, 2]) == [-2, -3, 7]))
  call check(44, all(iall_scatter([1, 2, 3, 6], [1, 3, 7], [1, 1, 2, 2]) == [0, 2, 7]))
  call check(45, all(iany_scatter([1, 2, 3, 6], [1, 3, 7], [1, 1, 2, 2]) == [3, 7, 7]))
  call check(46, all(iparity_scatter([1, 2, 3, 6], [1, 3, 7], [1, 1, 2, 2]) == [2, 6, 7]))
  call check(47, all(all_scatter([t, t, t, f], [t, t, t], [1, 1, 2, 2]) .eqv. [t, f, t]))
  call check(48, all(any_scatter([t, f, f, f], [f, f, t], [1, 1, 2, 2]) .eqv. [t, f, t]))
  call check(49, all(parity_scatter([t, t, t, t], [t, f, f], [1, 1, 1, 2]) .eqv. [f, t, f]))
  call check(50, all(count_scatter([t, t, t, f], [1, -1, 0], [1, 1, 2, 2]) == [3, 0, 0]))
  call check(51, all(copy_scatter([1, 2, 3, 4], [7, 8, 9], [1, 1, 2, 2]) == [2, 4, 9]))
  call check(52, all(copy_scatter(words(:2), words, [4, 3]) == ['pea', 'fig', 'fig', 'pea']))
  ! Indices may be scalars and of any kind. They count from 1, and those that are masked out may be wild.
  call check(53, all([sum_scatter([1, 2, 4], square, 2_1, [3_8, 3_8, 1_8])] == [1, 8, 1, 9, 5, 2, 2, 5, 4]))
  call check(54, all(sum_scatter([1, 2], shifted, [1, -99], mask=[t, f]) == [11, 20, 30]))
  call check(55, all(sum_scatter(b, [0], 1) == [120]))
  call check(56, all(sum_scatter(cells%mass, [0d0, 0d0], cells%home) == [2, 5]))

  call check(60, all([grade_up([30, 20, 30, 40, -10])] == [5, 2, 1, 3, 4]))
  call check(61, all(grade_down([30, 20, 30, 40, -10], 1) == [4, 1, 3, 2, 5]))
  call check(62, all(shape(grade_up(square)) == [2, 9]))
  call check(63, all([grade_up(square)] == [1, 1, 3, 1, 3, 2, 1, 3, 2, 3, 2, 1, 3, 3, 2, 2, 1, 2]))
  call check(64, all([grade_down(square, dim=1)] == [2, 1, 3, 1, 2, 3, 3, 1, 2]))
  call check(65, all([sort_up(square)] == [1, 1, 2, 2, 2, 4, 4, 5, 9]))
  call check(66, all([sort_down(square, 2)] == [9, 5, 4, 2, 4, 2, 1, 2, 1]))
  call check(67, all(sort_up(words) == ['fig', 'fig', 'pea', 'yam']))
  call check(68, all(grade_down(words, 1) == [3, 1, 2, 4]) .and. all(grade_up(wide, 1) == [3, 1, 2]))
  nan = transfer(-1, nan)
  call check(69, all(grade_up([2., nan, 1., nan], 1) == [3, 1, 2, 4]))

  call check(70, all(ilen([0, 4, -4, -1, huge(0)]) == [0, 3, 2, 0, 31]) .and. ilen(2_8**40) == 41)
  call check(71, leadz(3) == 30 .and. popcnt(7) == 3 .and. poppar(7) == 1 .and. parity([t, t, t]))
  call check(72, iall([7, 6, 3]) == 2 .and. iany([9, 8, 3]) == 11 .and. iparity([13, 8, 3, 2]) == 4)

  ! The result may go to a section, to a new allocation, or over an argument.
  strided(9:1:-2) = sum_prefix(b(1, 5:1:-1))
  call check(80, all(strided == [15, 0, 14, 0, 12, 0, 9, 0, 5, 0]))
  grown = sum_suffix(shifted)
  call check(81, all(grown == [60, 50, 30]) .and. lbound(grown, 1) == 1)
  shifted = copy_scatter(shifted, shifted, [3, 1, 2])
  call check(82, all(shifted == [20, 30, 10]))
  call check(83, all(withOptions() == [1, 3]) .and. all(withOptions([f, t]) == [0, 2]))

contains
  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (.not. holds) error stop number
  end subroutine

  pure function withOptions(mask)
    logical, intent(in), optional :: mask(:)
    integer :: withOptions(2)
    withOptions = sum_prefix([1, 2], mask=mask)
  end function
end program
