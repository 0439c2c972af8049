// Sets of subscripts or of loop indices, along one dimension.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace narabi::cluster {

// The divisor is positive.
inline int64_t divideDown(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0);
}
inline int64_t divideUp(int64_t number, int64_t divisor) {
  return -divideDown(-number, divisor);
}

/// Further than any subscript, yet safe to add to one.
constexpr int64_t Unbounded = int64_t{1} << 61;

/// A rising progression, or several in a row. Unless it is empty, `first` and `last` belong to it.
struct Span {
  int64_t first = 0, last = -1, step = 1;
  std::shared_ptr<const std::vector<Span>> several = nullptr; ///< If set, `step` means nothing.

  bool empty() const { return first > last; }
  bool hasGaps() const { return several || (step != 1 && first < last); }
  int64_t count() const;
  /// The progressions that it is made of.
  std::span<const Span> pieces() const { return several ? *several : std::span(this, empty() ? 0 : 1); }

  template <class Visit> void forEach(Visit visit) const {
    for (const Span& piece : pieces())
      for (int64_t member = piece.first; member <= piece.last; member += piece.step)
        visit(member);
  }

  /// Keeps the members from `least` to `greatest`.
  void clip(int64_t least, int64_t greatest) {
    if (several) {
      *this = meet({least, greatest});
      return;
    }
    if (first < least)
      first = step == 1 ? least : first + divideUp(least - first, step) * step;
    if (last > greatest)
      last = step == 1 ? greatest : last - divideUp(last - greatest, step) * step;
  }

  /// Keeps the members x for which `factor * x + offset` runs from `least` to `greatest`.
  void clipImage(int64_t factor, int64_t offset, int64_t least, int64_t greatest);

  Span meet(const Span& other) const {
    if (step != 1 || other.step != 1 || several || other.several)
      return meetWithGaps(other);
    return {std::max(first, other.first), std::min(last, other.last)};
  }
  Span without(const Span& other) const;
  bool contains(const Span& other) const { return other.meet(*this).count() == other.count(); }

  /// `factor * x + least` to `factor * x + greatest`, for each member x. The factor is not 0.
  Span image(int64_t factor, int64_t least, int64_t greatest) const;
  /// Every x for which `factor * x + offset` is a member. The factor is not 0.
  Span preimage(int64_t factor, int64_t offset) const;

  /// Members without a gap, among which is `member`.
  Span stretchAround(int64_t member) const;

  /// One of `parts` nearly equal parts. It must have no gaps.
  Span part(int64_t index, int64_t parts) const;

private:
  Span meetWithGaps(const Span& other) const;
};

/// Makes a span of as few progressions as one pass can.
class SpanBuilder {
public:
  /// Spans come in rising order. Only those without gaps may overlap.
  void add(const Span& span);
  void add(int64_t member) { add({member, member}); }
  Span take();

private:
  std::vector<Span> pieces;
};

} // namespace narabi::cluster
