! RUN: %ranks %s
! Every form of mapping, with blocks that are uneven, empty, or narrower than a shadow.
program mappings
  implicit none
  integer, parameter :: n = 9, m = 5
  integer :: a(n, m), b(m, n), c(-3:n - 4), d(n), e(n), line(m), cube(3, n, m), plain(n, m)
  !HPF$ PROCESSORS grid(2, 2)
  !HPF$ TEMPLATE t(n, m), wide(0:2*n + 3)
  !HPF$ DISTRIBUTE t(BLOCK, BLOCK) ONTO grid
  !HPF$ DISTRIBUTE wide(BLOCK(7))
  !HPF$ ALIGN a WITH t
  !HPF$ ALIGN b(j, i) WITH t(i, j)
  !HPF$ ALIGN c(i) WITH wide(2*i + 7)
  !HPF$ ALIGN d(i) WITH wide(n + 1 - i)
  !HPF$ ALIGN e(:) WITH a(:, 2)
  !HPF$ ALIGN line(j) WITH a(*, j)
  !HPF$ ALIGN cube(*, :, :) WITH a(:, :)
  integer :: i, j, k
  forall (i=1:n, j=1:m) a(i, j) = 10*i + j
  c = [(i*i, i=1, n)]
  do k = 1, 3
    b = transpose(a) + k
    d = c + e_start(k)
    e = d(n:1:-1)
    line = a(3, :) - b(:, n)
    do j = 1, m
      do i = 1, n
        cube(:, i, j) = mod(a(i, j) + line(j) + e(i), 17) + [1, 2, 3]
      end do
    end do
    a(5:, :) = cube(2, :n - 4, :) + a(:n - 4, :)
    do i = n - 1, 2, -3
      c(i - 4) = mod(d(i + 1) + d(i - 1), 100)
    end do
    plain = a + cshift(a, 2, 2) - eoshift(a, -1, 7)
    where (plain > 40) a = cshift(a, -4)
    print *, a, c, sum(cube), maxloc(a), minval(b), count(plain > 30), any(d > 90), i, j
  end do
contains
  integer function e_start(k)
    integer, intent(in) :: k
    e_start = k + a(k, k)
  end function
end program
