! RUN: %narabi -O0 -ffree-line-length-none %s -o %t && %t
! Every kind at rank 1, and every rank, against the intrinsic reductions over the elements that contribute.
#define check(holds, line) require(logical(holds, 4), line)
#define ONE_KIND(T, body) block; T :: x(6), base(2); x = values; base = x(:2); body; end block
#define SCANS(op, prefix, suffix, same) do i = 1, 6; call check(all(pack(prefix(x, exclusive=.true.), place == i) same op(x(:i - 1))) .and. all(pack(suffix(x), place == i) same op(x(i:))), __LINE__); end do
#define SCATTERS(op, scatter, same) call check(all(scatter(x, base, bins) same [op([base(1), x(1::2)]), op([base(2), x(2::2)])]), __LINE__)
#define FAMILY(op, prefix, suffix, scatter, same) SCANS(op, prefix, suffix, same); SCATTERS(op, scatter, same)
#define COPIES(same) call check(all(copy_suffix(x) same x(6)) .and. all(copy_scatter(x, base, bins) same x(5:)), __LINE__)
#define NUMBERS FAMILY(sum, sum_prefix, sum_suffix, sum_scatter, ==); FAMILY(product, product_prefix, product_suffix, product_scatter, ==); COPIES(==)
#define SORTS call check(all(sort_up(x) == x([4, 2, 3, 6, 1, 5])) .and. all(grade_down(x, 1) == [5, 1, 6, 2, 3, 4]), __LINE__)
#define ORDERED NUMBERS; SORTS; FAMILY(maxval, maxval_prefix, maxval_suffix, maxval_scatter, ==); FAMILY(minval, minval_prefix, minval_suffix, minval_scatter, ==)
#define BITS FAMILY(iall, iall_prefix, iall_suffix, iall_scatter, ==); FAMILY(iany, iany_prefix, iany_suffix, iany_scatter, ==); FAMILY(iparity, iparity_prefix, iparity_suffix, iparity_scatter, ==)
#define INTEGERS ORDERED; BITS; call check(all(count_scatter(x > 1, base, bins) == base + [2, 1]) .and. ilen(x(5)) == 3, __LINE__)
#define LOGICALS FAMILY(all, all_prefix, all_suffix, all_scatter, .eqv.); FAMILY(any, any_prefix, any_suffix, any_scatter, .eqv.); FAMILY(parity, parity_prefix, parity_suffix, parity_scatter, .eqv.); SCANS(count, count_prefix, count_suffix, ==); COPIES(.eqv.)
#define ONE_RANK(n, extents, indices) block; integer, dimension extents :: x, r; x = reshape(flat, shape(x)); do d = 1, n; r = sum_suffix(x, d, x > 2, mod(x, 3) == 0); call checkSuffix([x], [r], shape(x), d); end do; r = sum_scatter(flat, x, indices); call check(all([r - x] == [(0, i = 2, size(x)), sum(flat)]), __LINE__); end block
program kinds_and_ranks
  use hpf_library
  implicit none
  integer :: i, d
  integer, parameter :: place(6) = [1, 2, 3, 4, 5, 6], bins(6) = [1, 2, 1, 2, 1, 2]
  integer, parameter :: flat(192) = [(mod(i*i + i/3, 11), i = 1, 192)]

#define values [3, 1, 1, -1, 4, 2]
  ONE_KIND(integer(1), INTEGERS)
  ONE_KIND(integer(2), INTEGERS)
  ONE_KIND(integer(4), INTEGERS)
  ONE_KIND(integer(8), INTEGERS)
  ONE_KIND(integer(16), INTEGERS)
  ONE_KIND(real(4), ORDERED)
  ONE_KIND(real(8), ORDERED)
  ONE_KIND(real(selected_real_kind(18)), ORDERED)
  ONE_KIND(real(16), ORDERED)
#undef values
#define values cmplx([3, 1, 1, -1, 4, 2], place)
  ONE_KIND(complex(4), NUMBERS)
  ONE_KIND(complex(8), NUMBERS)
  ONE_KIND(complex(selected_real_kind(18)), NUMBERS)
  ONE_KIND(complex(16), NUMBERS)
#undef values
#define values place /= 3
  ONE_KIND(logical(1), LOGICALS)
  ONE_KIND(logical(2), LOGICALS)
  ONE_KIND(logical(4), LOGICALS)
  ONE_KIND(logical(8), LOGICALS)
  ONE_KIND(logical(16), LOGICALS)

#define LAST2 3, 2
#define LAST3 LAST2, 2
#define LAST4 LAST3, 2
#define LAST5 LAST4, 2
#define LAST6 LAST5, 2
#define LAST7 LAST6, 2
  ONE_RANK(2, (3, 2), LAST2)
  ONE_RANK(3, (3, 2, 2), LAST3)
  ONE_RANK(4, (3, 2, 2, 2), LAST4)
  ONE_RANK(5, (3, 2, 2, 2, 2), LAST5)
  ONE_RANK(6, (3, 2, 2, 2, 2, 2), LAST6)
  ONE_RANK(7, (3, 2, 2, 2, 2, 2, 2), LAST7)

contains
  subroutine require(holds, line)
    logical, intent(in) :: holds
    integer, intent(in) :: line
    if (.not. holds) error stop line
  end subroutine

  ! From each element, walks to the end of its segment.
  subroutine checkSuffix(x, r, extents, d)
    integer, intent(in) :: x(0:), r(0:), extents(:), d
    integer :: k, j, stride, total
    stride = product(extents(:d - 1))
    do k = 0, size(x) - 1
      total = 0
      do j = k, k + (extents(d) - 1 - mod(k/stride, extents(d)))*stride, stride
        if (mod(x(j), 3) == 0 .neqv. mod(x(k), 3) == 0) exit
        if (x(j) > 2) total = total + x(j)
      end do
      call check(r(k) == total, 100 + size(extents))
    end do
  end subroutine
end program
