#include "span.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace narabi::cluster {
namespace {

Span meetProgressions(Span one, Span other) {
  if (!one.hasGaps())
    std::swap(one, other);
  one.clip(other.first, other.last);
  if (!other.hasGaps())
    return one;
  const int64_t step = std::lcm(one.step, other.step);
  for (int64_t first = one.first; first <= one.last && first < one.first + step; first += one.step)
    if ((first - other.first) % other.step == 0)
      return {first, first + (one.last - first) / step * step, step};
  return {};
}

/// Joins what `change` makes of each piece. A negative factor reverses their order.
template <class Change> Span mapPieces(const Span& span, int64_t factor, Change change) {
  if (!span.several)
    return span.empty() ? Span{} : change(span);
  SpanBuilder result;
  const std::span pieces = span.pieces();
  for (size_t index = 0; index < pieces.size(); ++index)
    result.add(change(pieces[factor > 0 ? index : pieces.size() - 1 - index]));
  return result.take();
}

/// The pieces that do not end before `least`.
std::span<const Span> piecesFrom(const Span& span, int64_t least) {
  const std::span pieces = span.pieces();
  return {std::ranges::lower_bound(pieces, least, {}, &Span::last), pieces.end()};
}

} // namespace

int64_t Span::count() const {
  if (!several)
    return empty() ? 0 : step == 1 ? last - first + 1 : (last - first) / step + 1;
  int64_t sum = 0;
  for (const Span& piece : *several)
    sum += piece.count();
  return sum;
}

void Span::clipImage(int64_t factor, int64_t offset, int64_t least, int64_t greatest) {
  if (factor > 0)
    clip(divideUp(least - offset, factor), divideDown(greatest - offset, factor));
  else if (factor < 0)
    clip(divideUp(offset - greatest, -factor), divideDown(offset - least, -factor));
  else if (offset < least || offset > greatest)
    *this = {};
}

Span Span::meetWithGaps(const Span& other) const {
  if (!several && !other.several)
    return meetProgressions(*this, other);
  SpanBuilder result;
  const std::span ones = piecesFrom(*this, other.first), others = piecesFrom(other, first);
  for (auto one = ones.begin(), another = others.begin(); one != ones.end() && another != others.end();) {
    result.add(meetProgressions(*one, *another));
    ++(one->last < another->last ? one : another);
  }
  return result.take();
}

Span Span::without(const Span& other) const {
  SpanBuilder result;
  int64_t next = first;
  const auto keepUpTo = [&](int64_t greatest) {
    if (next <= greatest)
      result.add(meet({next, greatest}));
  };
  const Span common = meet(other);
  for (const Span& piece : common.pieces()) {
    // Between the members of a piece there may be none of this span's.
    const int64_t length =
        meet({piece.first, piece.last}).count() == piece.count() ? piece.last - piece.first : 0;
    for (int64_t start = piece.first; start <= piece.last; start += length + piece.step) {
      keepUpTo(start - 1);
      next = start + length + 1;
    }
  }
  keepUpTo(last);
  return result.take();
}

Span Span::image(int64_t factor, int64_t least, int64_t greatest) const {
  return mapPieces(*this, factor, [&](const Span& piece) -> Span {
    const auto [low, high] = std::minmax({factor * piece.first, factor * piece.last});
    const int64_t distance = std::abs(factor) * piece.step;
    if (low == high || greatest - least + 1 >= distance)
      return {low + least, high + greatest};
    if (least == greatest)
      return {low + least, high + least, distance};
    SpanBuilder groups;
    for (int64_t base = low; base <= high; base += distance)
      groups.add({base + least, base + greatest});
    return groups.take();
  });
}

Span Span::preimage(int64_t factor, int64_t offset) const {
  return mapPieces(*this, factor, [&](const Span& piece) -> Span {
    Span all{-2 * Unbounded, 2 * Unbounded};
    all.clipImage(factor, offset, piece.first, piece.last);
    if (!piece.hasGaps())
      return all;
    const Span hit = all.image(factor, offset, offset).meet(piece);
    if (hit.empty())
      return {};
    const auto [low, high] = std::minmax({(hit.first - offset) / factor, (hit.last - offset) / factor});
    return {low, high, low == high ? 1 : hit.step / std::abs(factor)};
  });
}

Span Span::stretchAround(int64_t member) const {
  const Span& piece = piecesFrom(*this, member).front();
  return piece.hasGaps() ? Span{member, member} : Span{piece.first, piece.last};
}

Span Span::part(int64_t index, int64_t parts) const {
  const auto start = [&](int64_t at) { return first + count() / parts * at + std::min(at, count() % parts); };
  return {start(index), start(index + 1) - 1};
}

void SpanBuilder::add(const Span& span) {
  for (const Span& piece : span.pieces()) {
    const bool isSingle = piece.first == piece.last;
    Span* const before = pieces.empty() ? nullptr : &pieces.back();
    const int64_t gap = before ? piece.first - before->last : 0;
    if (before && gap <= 1 && !before->hasGaps() && !piece.hasGaps())
      *before = {before->first, std::max(before->last, piece.last)};
    else if (before && (before->first == before->last || before->step == gap) &&
             (isSingle || piece.step == gap))
      *before = {before->first, piece.last, gap};
    else
      pieces.push_back({piece.first, piece.last, isSingle ? 1 : piece.step});
  }
}

Span SpanBuilder::take() {
  if (pieces.size() <= 1)
    return pieces.empty() ? Span{} : pieces.front();
  return {pieces.front().first, pieces.back().last, 1,
          std::make_shared<const std::vector<Span>>(std::move(pieces))};
}

} // namespace narabi::cluster
