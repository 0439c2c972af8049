! Scans and recurrences. Coefficients keep every one stable, however often it is repeated.

!> recurrence: reads 4, writes 4
subroutine prefix_sum_single(n, x, a)
  integer, intent(in) :: n
  real, intent(out) :: x(n)
  real, intent(in) :: a(n)
  real :: s
  s = 0
  do i = 1, n
    s = s + a(i)
    x(i) = s
  end do
end subroutine

!> recurrence: reads 4, writes 4; length in 0..9
subroutine row_offsets(n, start, length)
  integer, intent(in) :: n
  integer, intent(out) :: start(n)
  integer, intent(in) :: length(n)
  next = 1
  do i = 1, n
    start(i) = next
    next = next + length(i)
  end do
end subroutine

!> recurrence: reads 8, writes 8; a in -1000..1000
subroutine suffix_sum_long(n, x, a)
  integer, intent(in) :: n
  integer(8), intent(out) :: x(n)
  integer(8), intent(in) :: a(n)
  x(n) = a(n)
  do i = n - 1, 1, -1
    x(i) = x(i+1) + a(i)
  end do
end subroutine

!> recurrence: reads 16, writes 8; dt in 0..0.1
subroutine trapezoid(n, area, f, dt)
  integer, intent(in) :: n
  real(8), intent(out) :: area(n)
  real(8), intent(in) :: f(n), dt(n)
  area(1) = 0
  do i = 2, n
    area(i) = area(i-1) + 0.5d0 * (f(i) + f(i-1)) * dt(i)
  end do
end subroutine

!> recurrence: reads 8, writes 8; rate in -0.0001..0.0001
subroutine compound_growth(n, x, rate)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: rate(n)
  x(1) = 1
  do i = 2, n
    x(i) = x(i-1) * (1 + rate(i))
  end do
end subroutine

!> recurrence: reads 8, writes 8
subroutine running_maximum(n, x, a)
  integer, intent(in) :: n
  real(8), intent(out) :: x(n)
  real(8), intent(in) :: a(n)
  x(1) = a(1)
  do i = 2, n
    x(i) = max(x(i-1), a(i))
  end do
end subroutine

!> recurrence: reads 4, writes 4
subroutine drawdown(n, fall, price)
  integer, intent(in) :: n
  real, intent(out) :: fall(n)
  real, intent(in) :: price(n)
  real :: peak
  peak = price(1)
  do i = 1, n
    if (price(i) > peak) peak = price(i)
    fall(i) = peak - price(i)
  end do
end subroutine

!> recurrence: reads 4, writes 4; alpha in 0.05..0.2
subroutine smoothing_single(n, x, a, alpha)
  integer, intent(in) :: n
  real, intent(out) :: x(n)
  real, intent(in) :: a(n), alpha
  real :: level
  level = a(1)
  do i = 1, n
    level = alpha * a(i) + (1 - alpha) * level
    x(i) = level
  end do
end subroutine

!> recurrence: reads 16, writes 8; depth in 0.01..1
subroutine attenuation(n, light, depth, source)
  integer, intent(in) :: n
  real(8), intent(out) :: light(n)
  real(8), intent(in) :: depth(n), source(n)
  real(8) :: passed
  light(n) = 1
  do i = n - 1, 1, -1
    passed = 1 / (1 + depth(i))
    light(i) = light(i+1) * passed + source(i) * (1 - passed)
  end do
end subroutine

!> recurrence: reads 32, writes 16; a in -0.6..0.6
subroutine first_order_complex(n, x, a, b)
  integer, intent(in) :: n
  complex(8), intent(out) :: x(n)
  complex(8), intent(in) :: a(n), b(n)
  x(1) = b(1)
  do i = 2, n
    x(i) = a(i) * x(i-1) + b(i)
  end do
end subroutine

!> recurrence: reads 8, updates 8; a in -0.4..0.4
subroutine relaxation_in_place(n, x, a)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n)
  do i = 2, n
    x(i) = 0.5d0 * x(i) + a(i) * x(i-1) + 1
  end do
end subroutine

!> recurrence: reads 24, writes 8; a in -0.5..0.5; b in -0.4..0.4
subroutine second_order(n, x, a, b, c)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n), b(n), c(n)
  do i = 3, n
    x(i) = c(i) + a(i) * x(i-1) + b(i) * x(i-2)
  end do
end subroutine

!> recurrence: reads 4, writes 4; a1 in 0.9..1; a2 in -0.5..-0.4
subroutine resonator_single(n, y, signal, a1, a2)
  integer, intent(in) :: n
  real, intent(out) :: y(n)
  real, intent(in) :: signal(n), a1, a2
  real :: newer, older
  newer = 0
  older = 0
  do i = 1, n
    y(i) = signal(i) + a1 * newer + a2 * older
    older = newer
    newer = y(i)
  end do
end subroutine

!> recurrence: reads 8, writes 8
subroutine third_order(n, x, noise)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: noise(n)
  do i = 4, n
    x(i) = 0.5d0 * x(i-1) - 0.25d0 * x(i-2) + 0.125d0 * x(i-3) + noise(i)
  end do
end subroutine

!> recurrence: reads 16, writes 8; a in -0.9..0.9
subroutine distance_two(n, x, a, b)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n), b(n)
  do i = 3, n
    x(i) = a(i) * x(i-2) + b(i)
  end do
end subroutine

!> recurrence: reads 8, updates 8
subroutine strided_prefix_sum(n, x, a)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  real(8), intent(in) :: a(n)
  do i = 3, n, 2
    x(i) = x(i-2) + a(i)
  end do
end subroutine

!> recurrence: reads 8; t in 0.99..0.999
subroutine horner(n, c, t, p)
  integer, intent(in) :: n
  real(8), intent(in) :: c(n), t
  real(8), intent(out) :: p
  p = c(n)
  do i = n - 1, 1, -1
    p = p * t + c(i)
  end do
end subroutine

!> recurrence: reads 16, writes 16; a in -0.9..0.9
subroutine recurrence_among_maps(n, x, y, a, b)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n), y(n)
  real(8), intent(in) :: a(n), b(n)
  real(8) :: force
  do i = 2, n
    force = b(i) * (1 - b(i)**2)
    x(i) = a(i) * x(i-1) + force
    y(i) = x(i)**2 + 0.5d0 * force
  end do
end subroutine

!> recurrence: reads 8, writes 4
subroutine compaction(n, kept, a, total)
  integer, intent(in) :: n
  real(8), intent(inout) :: kept(n)
  real(8), intent(in) :: a(n)
  integer, intent(out) :: total
  k = 0
  do i = 1, n
    if (a(i) > 0) then
      k = k + 1
      kept(k) = a(i)
    end if
  end do
  total = k
end subroutine

!> recurrence: reads 4, writes 0.4; distance in 0..1
subroutine neighbour_list(n, list, distance, total)
  integer, intent(in) :: n
  integer, intent(inout) :: list(n)
  real, intent(in) :: distance(n)
  integer, intent(out) :: total
  total = 0
  do j = 1, n
    if (distance(j) >= 0.1) cycle
    total = total + 1
    list(total) = j
  end do
end subroutine

!> recurrence: reads 16, writes 8; square; a in -0.9..0.9
subroutine column_sweeps(n, x, a, b)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n, n)
  real(8), intent(in) :: a(n, n), b(n, n)
  do j = 1, n
    do i = 2, n
      x(i, j) = b(i, j) - a(i, j) * x(i-1, j)
    end do
  end do
end subroutine
