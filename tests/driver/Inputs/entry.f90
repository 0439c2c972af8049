function triangle(n) bind(c)
  use iso_c_binding
  use totals
  implicit none
  integer(c_int), value :: n
  real(c_double) :: triangle
  real(8), allocatable :: term(:), total(:)
  integer :: i
  allocate (term(n), total(0:n))
  term = [(i, i = 1, n)]
  total(0) = 0
  call accumulate(n, term, total)
  triangle = total(n)
end function
