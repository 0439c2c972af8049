! Smooths a noisy signal, integrates it, and finds its energy and its deepest trough.
! Each loop in `analyse` needs a value from the iteration before, so gfortran runs it one element at a time.
program signal
  implicit none
  integer, parameter :: n = 4000, passes = 40000
  real(8) :: sample(n), weight(n), smooth(0:n), area(0:n)
  real(8) :: energy, total_energy, total_area
  integer :: i, pass, trough

  do i = 1, n
    sample(i) = 1 + sin(i * 0.0011d0) + 0.25d0 * sin(i * 1.7d0)
    weight(i) = 0.9d0 + 0.05d0 * cos(i * 0.01d0)
  end do

  total_energy = 0
  total_area = 0
  do pass = 1, passes
    smooth(0) = 1 + pass * 1d-5
    call analyse(n, sample, weight, smooth, area, energy, trough)
    total_energy = total_energy + energy
    total_area = total_area + area(n)
  end do

  print '(a, f14.6)', 'mean energy ', total_energy / passes
  print '(a, f14.6)', 'mean area   ', total_area / passes
  print '(a, i14)', 'trough at   ', trough
end program

subroutine analyse(n, sample, weight, smooth, area, energy, trough)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: sample(n), weight(n)
  real(8), intent(inout) :: smooth(0:n)
  real(8), intent(out) :: area(0:n), energy
  integer, intent(out) :: trough
  integer :: i

  do i = 1, n
    smooth(i) = weight(i) * smooth(i - 1) + (1 - weight(i)) * sample(i)
  end do

  area(0) = 0
  do i = 1, n
    area(i) = area(i - 1) + smooth(i)
  end do

  energy = 0
  do i = 1, n
    energy = energy + smooth(i)**2
  end do

  trough = 1
  do i = 2, n
    if (smooth(i) < smooth(trough)) trough = i
  end do
end subroutine
