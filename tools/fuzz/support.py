"""The Fortran routines that make data and print checksums. Plain gfortran compiles them for every build."""

from values import COMPLEXES, INTEGERS, LOGICALS, REALS, Type

# Every program runs all its cases on each of these:
#   whole    small whole numbers, on which the arithmetic of most cases is exact in any order;
#   rough    the same, shrunk by up to 0.1%, so that every operation rounds and any reordering shows;
#   special  whole numbers, with a few NaNs and infinities in the cases whose meaning Fortran then defines.
DATA_SETS = ["whole", "rough", "special"]

COMMON_PART = """\
module fuzz_support
  use ieee_arithmetic
  implicit none
  integer, parameter :: rough = 2, special = 3
  integer :: data_set, case_number
  logical :: keep_finite
  integer(8) :: state, hash
  real(8) :: weighted, magnitude
contains
  integer function below(limit)
    integer, intent(in) :: limit
    state = mod(state * 48271, 2147483647_8)
    below = int(mod(state, int(limit, 8)))
  end function

  integer function draw(spread, nonzero)
    integer, intent(in) :: spread, nonzero
    do
      draw = below(2 * spread + 1) - spread
      if (draw /= 0 .or. nonzero == 0) return
    end do
  end function

  real(8) function roughness()
    roughness = 1
    if (data_set == rough) roughness = 1 - below(1000003) * 1d-9
  end function

  real(8) function special_value()
    select case (below(3))
    case (0); special_value = ieee_value(1d0, ieee_quiet_nan)
    case (1); special_value = ieee_value(1d0, ieee_positive_inf)
    case default; special_value = ieee_value(1d0, ieee_negative_inf)
    end select
  end function

  complex(8) function draw_complex(spread, nonzero)
    integer, intent(in) :: spread, nonzero
    integer :: re, im
    do
      re = draw(spread, 0)
      im = draw(spread - abs(re), 0)
      if (re /= 0 .or. im /= 0 .or. nonzero == 0) exit
    end do
    draw_complex = cmplx(re, im, 8) * roughness()
  end function

  ! The sign of a zero and the bits of a NaN are left out: MAX and vector code do not fix them.
  subroutine absorb(value, remainder, place)
    real(8), intent(in) :: value, remainder
    integer, intent(in) :: place
    integer(8) :: bits
    bits = 0
    if (ieee_is_nan(value)) then
      bits = 1
    else if (value /= 0) then
      bits = transfer(value, bits)
    end if
    if (abs(value) < 1d300) then
      if (remainder /= 0) bits = bits + 31 * transfer(remainder, bits)
      weighted = weighted + value * (1 - mod(place, 17) / 32d0)
      magnitude = magnitude + abs(value)
    end if
    hash = ishftc(ieor(hash, bits) * 1099511628211_8, 29) + 1
  end subroutine

  subroutine finish(name, category, count)
    character(*), intent(in) :: name, category
    integer, intent(in) :: count
    print '(2(i0, 1x), 2(a, 1x), z16.16, 1x, i0, 2es26.16e3)', data_set, case_number, name, category, hash, &
      count, weighted, magnitude
    flush (6)
    hash = 0
    weighted = 0
    magnitude = 0
  end subroutine
end module

integer function opaque(value)
  integer, intent(in) :: value
  opaque = value
end function

subroutine choose_data(which)
  use fuzz_support
  integer, intent(in) :: which
  data_set = which
end subroutine

subroutine begin_case(number, finite)
  use fuzz_support
  integer, intent(in) :: number, finite
  case_number = number
  keep_finite = finite /= 0
  call finish('begin', 'integer', 0)
end subroutine
"""

TYPED_PART = """
subroutine fill_{tag}(a, count, seed, spread, nonzero)
  use fuzz_support
  integer, intent(in) :: count, seed, spread, nonzero
  {type}, intent(out) :: a(count)
  state = seed * 2039_8 + 7
  do i = 1, count
    a(i) = {drawn}
  end do
  {sprinkle}
end subroutine

subroutine show_{tag}(name, a, count)
  use fuzz_support
  character(*), intent(in) :: name
  integer, intent(in) :: count
  {type}, intent(in) :: a(count)
  do i = 1, count
    {absorbed}
  end do
  call finish(name, '{type.category}', count)
end subroutine
"""

SPRINKLE = """\
if (data_set /= special .or. keep_finite) return
  do i = 1, below(4) - 1
    j = below(count) + 1
    if (below(4) == 0) j = 1
    a(j) = special_value()
  end do"""


def typed_part(type_: Type) -> str:
    drawn, absorbed = {
        "integer": (
            "draw(spread, nonzero)",
            "call absorb(real(a(i), 8), real(mod(a(i) + 0_8, 4096_8), 8), i)",
        ),
        "real": (
            "draw(spread, nonzero); a(i) = a(i) * roughness()",
            "call absorb(real(a(i), 8), real(a(i) - real(a(i), 8), 8), i)",
        ),
        "complex": (
            "draw_complex(spread, nonzero)",
            "call absorb(real(a(i), 8), 0d0, i); call absorb(real(aimag(a(i)), 8), 0d0, i + 5)",
        ),
        "logical": ("below(2) == 0", "call absorb(merge(1d0, 0d0, a(i)), 0d0, i)"),
    }[type_.category]
    sprinkle = SPRINKLE if type_.category == "real" else ""
    return TYPED_PART.format(type=type_, tag=type_.tag, drawn=drawn, absorbed=absorbed, sprinkle=sprinkle)


def support_source() -> str:
    return COMMON_PART + "".join(typed_part(type_) for type_ in INTEGERS + REALS + COMPLEXES + LOGICALS)
