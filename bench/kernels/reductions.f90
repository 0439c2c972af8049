! Reductions, in the styles and kinds that programs use.

!> reduction: reads 8
subroutine sum_double(n, a, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  real(8), intent(out) :: s
  s = 0
  do i = 1, n
    s = s + a(i)
  end do
end subroutine

!> reduction: reads 8
subroutine dot_single(n, a, b, s)
  integer, intent(in) :: n
  real, intent(in) :: a(n), b(n)
  real, intent(out) :: s
     s = 0
     do 10 i = 1, n
       s = s + a(i) * b(i)
  10 continue
end subroutine

!> reduction: reads 32
subroutine dot_complex(n, a, b, s)
  integer, intent(in) :: n
  complex(8), intent(in) :: a(n), b(n)
  complex(8), intent(out) :: s
  s = 0
  do i = 1, n
    s = s + conjg(a(i)) * b(i)
  end do
end subroutine

!> reduction: reads 8; a in 0.9999..1.0001
subroutine product_double(n, a, p)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  real(8), intent(out) :: p
  p = 1
  do i = n, 1, -1
    p = a(i) * p
  end do
end subroutine

!> reduction: reads 16
subroutine conditional_sum(n, a, b, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n), b(n)
  real(8), intent(out) :: s
  s = 0
  do i = 1, n
    if (a(i) <= 0) cycle
    s = s + a(i) * b(i)
  end do
end subroutine

!> reduction: reads 4
subroutine moments(n, a, total, squares, lowest, highest)
  integer, intent(in) :: n
  real, intent(in) :: a(n)
  real(8), intent(out) :: total, squares
  real, intent(out) :: lowest, highest
  total = 0
  squares = 0
  lowest = huge(lowest)
  highest = -huge(highest)
  do i = 1, n
    total = total + a(i)
    squares = squares + real(a(i), 8)**2
    if (a(i) < lowest) lowest = a(i)
    if (a(i) > highest) highest = a(i)
  end do
end subroutine

!> reduction: reads 16
subroutine largest_difference(n, a, b, worst)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n), b(n)
  real(8), intent(out) :: worst
  real(8) :: difference
  worst = 0
  do i = 1, n
    difference = abs(a(i) - b(i))
    if (difference > worst) worst = difference
  end do
end subroutine

!> reduction: reads 8
subroutine pivot_search(n, a, place)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  integer, intent(out) :: place
  real(8) :: best
     place = 1
     best = abs(a(1))
     do 10 i = 2, n
       if (abs(a(i)) <= best) goto 10
       place = i
       best = abs(a(i))
  10 continue
end subroutine

!> reduction: reads 4; key in 0..1000
subroutine last_minimum(n, key, place, lowest)
  integer, intent(in) :: n
  integer, intent(in) :: key(n)
  integer, intent(out) :: place, lowest
  lowest = huge(lowest)
  place = 0
  do i = 1, n
    if (key(i) <= lowest) then
      lowest = key(i)
      place = i
    end if
  end do
end subroutine

!> reduction: reads 8; word in 0..1e15
subroutine parity_and_union(n, word, odd, seen)
  integer, intent(in) :: n
  integer(8), intent(in) :: word(n)
  integer(8), intent(out) :: odd, seen
  odd = 0
  seen = 0
  do i = 1, n
    odd = ieor(odd, word(i))
    seen = ior(seen, word(i))
  end do
end subroutine

!> reduction: reads 8
subroutine all_within(n, a, b, within)
  integer, intent(in) :: n
  real, intent(in) :: a(n), b(n)
  logical, intent(out) :: within
  within = .true.
  do i = 1, n
    within = within .and. abs(a(i) - b(i)) < 2.5
  end do
end subroutine

!> reduction: reads 8
subroutine sign_changes(n, a, changes)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  integer, intent(out) :: changes
  changes = 0
  do i = 2, n
    if (a(i-1) * a(i) < 0) changes = changes + 1
  end do
end subroutine

!> reduction: reads 8, writes 8
subroutine update_and_norm(n, r, norm, a)
  integer, intent(in) :: n
  real(8), intent(out) :: r(n), norm
  real(8), intent(in) :: a(n)
  norm = 0
  do i = 1, n
    r(i) = 1 - 0.5d0 * a(i)
    norm = norm + r(i)**2
  end do
end subroutine

!> reduction: reads 12
subroutine masked_sum(n, a, weight, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  real, intent(in) :: weight(n)
  real(8), intent(out) :: s
  s = sum(a, mask=weight > 0.25)
end subroutine

!> reduction: reads 4
subroutine maxloc_single(n, a, place)
  integer, intent(in) :: n
  real, intent(in) :: a(n)
  integer, intent(out) :: place
  place = maxloc(a, dim=1)
end subroutine

!> reduction: reads 8
subroutine norm2_double(n, a, length)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n)
  real(8), intent(out) :: length
  length = norm2(a)
end subroutine

!> reduction: reads 16
subroutine dot_assumed_shape(n, a, b, s)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n), b(n)
  real(8), intent(out) :: s
  s = inner(a, b)
contains
  real(8) function inner(u, v)
    real(8), intent(in) :: u(:), v(:)
    inner = dot_product(u, v)
  end function
end subroutine

!> reduction: reads 8; square
subroutine column_maxima(n, a, top)
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n)
  real(8), intent(out) :: top(n)
  top = maxval(abs(a), dim=1)
end subroutine
