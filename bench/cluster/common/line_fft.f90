! The Fourier transform of one line, whose length is a power of two.
module line_fft
  implicit none
  private
  public :: roots_of_unity, transform
contains
  pure function roots_of_unity(n) result(roots)
    integer, intent(in) :: n
    complex(8) :: roots(n/2)
    integer :: i
    roots = [(exp(cmplx(0, 2 * acos(-1d0) * i / n, 8)), i = 0, n/2 - 1)]
  end function

  ! Stockham's algorithm, which needs no reordering.
  pure subroutine transform(n, roots, line)
    integer, intent(in) :: n
    complex(8), intent(in) :: roots(n/2)
    complex(8), intent(inout) :: line(n)
    complex(8) :: other(n)
    integer :: span
    span = 1
    do while (span < n)
      call butterflies(span, n / (2 * span), roots, line, other)
      if (2 * span < n) then
        call butterflies(2 * span, n / (4 * span), roots, other, line)
      else
        line = other
      end if
      span = 4 * span
    end do
  end subroutine

  pure subroutine butterflies(span, groups, roots, from, to)
    integer, intent(in) :: span, groups
    complex(8), intent(in) :: roots(span,groups), from(span,groups,2)
    complex(8), intent(out) :: to(span,2,groups)
    integer :: group
    do group = 1, groups
      to(:,1,group) = from(:,group,1) + from(:,group,2)
      to(:,2,group) = (from(:,group,1) - from(:,group,2)) * roots(1,group)
    end do
  end subroutine
end module line_fft
