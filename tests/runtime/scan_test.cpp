// Every form, flag and length on well-behaved data.
#include "recurrence.h"

#include <gtest/gtest.h>
#include <random>

namespace {

template <class T> std::vector<Shape> allShapes() {
  constexpr bool real = std::is_floating_point_v<T>;
  std::vector<Shape> shapes;
  for (const int64_t direction : {int64_t{0}, int64_t{NarabiBackward}}) {
    for (int64_t operation = NarabiSum; operation <= (real ? NarabiMax : NarabiXor); ++operation)
      shapes.push_back({Family::Operation, operation, direction});
    shapes.push_back({Family::Operation, NarabiSum, direction | NarabiTwoFactors});
    for (const int64_t flags : {direction, direction | NarabiConstant}) {
      for (int64_t distance = 1; distance <= 8; ++distance)
        for (const int64_t extra : {int64_t{0}, NarabiNegated | NarabiTwoFactors})
          shapes.push_back({Family::Affine, distance, flags | extra});
      for (int64_t order = 2; order <= 4 && real; ++order)
        shapes.push_back({Family::Linear, order, flags});
      if (real)
        shapes.push_back({Family::Pair, 0, flags});
    }
  }
  return shapes;
}

template <class T> Recurrence<T> randomRecurrence(Shape shape, int64_t n) {
  std::mt19937_64 random(n * 64 + shape.flags);
  const auto fill = [&](std::vector<T>& values, double low, double high) {
    for (T& value : values) {
      if constexpr (std::is_integral_v<T>)
        value = static_cast<T>(random() | 1);
      else
        value = static_cast<T>(std::uniform_real_distribution(low, high)(random));
    }
  };
  Recurrence<T> loop(shape, n);
  const bool product = shape.family == Family::Operation && shape.parameter == NarabiProduct;
  const double limit = shape.family == Family::Pair ? 0.5 : 1.0 / static_cast<double>(shape.coefficients());
  for (auto& stream : loop.a)
    fill(stream, 0.8 * limit, 0.999 * limit);
  for (auto& stream : loop.b)
    fill(stream, product ? 0.9 : 0.5, 1.1);
  fill(loop.c, 0.5, 1);
  fill(loop.start, 0.6, 1);

  if (shape.family == Family::Affine && shape.has(NarabiConstant) && n % 3 == 0)
    loop.a[0][0] = shape.has(NarabiNegated) ? -1 : 1;
  // Keep extremes moving, and bitwise states from sticking at once.
  for (int64_t k = 0; k < n && shape.family == Family::Operation; ++k) {
    T& b = loop.b[0][k];
    if constexpr (std::is_integral_v<T>) {
      const T bit = k % 29 == 0 ? T{1} << (k / 29 % 31) : 0;
      b = shape.parameter == NarabiAnd ? ~bit : shape.parameter == NarabiOr ? bit : b;
    }
    if ((shape.parameter == NarabiMin || shape.parameter == NarabiMax) && k / 600 % 2 == 0)
      b = std::fmod(b, 40) + static_cast<T>(shape.parameter == NarabiMin ? -k : k);
  }
  return loop;
}

std::vector<int64_t> lengthsAroundBoundaries() {
  std::vector<int64_t> lengths;
  for (int64_t n = 1; n <= 330; ++n)
    lengths.push_back(n);
  lengths.insert(lengths.end(), {511, 512, 513, 1000, 2601});
  return lengths;
}

template <class T> class Scan : public testing::Test {};
using Types = testing::Types<int32_t, int64_t, float, double>;
TYPED_TEST_SUITE(Scan, Types);

TYPED_TEST(Scan, AgreesWithTheSerialLoopAtEveryLength) {
  int64_t total = 0, leftToCaller = 0;
  for (const Shape shape : allShapes<TypeParam>())
    for (const int64_t n : lengthsAroundBoundaries()) {
      SCOPED_TRACE(shape.name() + " n " + std::to_string(n));
      auto loop = randomRecurrence<TypeParam>(shape, n);
      loop.shape.flags |= n / 4 % 2 == 0 ? int64_t{NarabiUnshared} : 0;
      const auto outcome = loop.scanned({.guardEnd = n / 2 % 2 == 0});
      const bool selects = shape.family == Family::Operation && shape.parameter >= NarabiMin;
      if (std::is_integral_v<TypeParam> || selects) {
        ASSERT_TRUE(sameResults(outcome, loop.serial()));
        ASSERT_EQ(outcome.leftToCaller, 0);
      } else {
        const auto precise = loop.precise();
        ASSERT_LE(worstError(outcome, precise, 64, 1), 4 * worstError(loop.serial(), precise, 64, 1) + 16);
      }
      total += n;
      leftToCaller += outcome.leftToCaller;
    }
  EXPECT_LT(leftToCaller, total / 100);
}

TYPED_TEST(Scan, LastOnlyAndInPlaceChangeNoBits) {
  for (const Shape shape : allShapes<TypeParam>())
    for (const int64_t n : {1, 7, 50, 256, 301, 1003}) {
      SCOPED_TRACE(shape.name() + " n " + std::to_string(n));
      auto loop = randomRecurrence<TypeParam>(shape, n);
      auto expected = loop.scanned();
      loop.shape.flags = shape.flags | NarabiInPlace;
      ASSERT_TRUE(sameResults(loop.scanned(), expected));

      loop.shape.flags = shape.flags | NarabiLastOnly;
      for (auto& stream : expected.out)
        stream.assign(n, 0);
      ASSERT_TRUE(sameResults(loop.scanned(), expected));
    }
}

TYPED_TEST(Scan, CutsAndThreadsChangeNoBits) {
  for (Shape shape : allShapes<TypeParam>()) {
    SCOPED_TRACE(shape.name());
    shape.flags |= shape.parameter % 2 == 0 ? int64_t{NarabiInPlace} : 0;
    const auto loop = randomRecurrence<TypeParam>(shape, 2 * NarabiOrderedChunk + 1111);
    const auto expected = loop.scanned();
    for (const Cutting cutting : {Cutting{NarabiSerialStrip}, Cutting{NarabiStretch, 3},
                                  Cutting{NarabiOrderedChunk, 2}, Cutting{2 * NarabiOrderedChunk, 1}})
      ASSERT_TRUE(sameResults(loop.scanned(cutting), expected)) << cutting.strip;
  }
}

TEST(Scan, OneArrayMayBeBothCoefficientAndFactor) {
  const int64_t n = 777, alone = -1, distance = 1, flags = NarabiNegated | NarabiTwoFactors;
  auto loop = randomRecurrence<double>({Family::Affine, distance, flags}, n);
  loop.b = loop.a;
  int64_t chain[NarabiChainWords] = {}, range[2] = {};
  double state = loop.start[0], before = 0;
  std::vector<double> out(n);
  narabi_affine_r8(chain, &alone, &n, &flags, range, &state, &before, out.data(), &distance, loop.a[0].data(),
                   loop.a[0].data(), loop.c.data());
  EXPECT_EQ(range[0], n);
  const auto precise = loop.precise();
  EXPECT_LE(worstError(Outcome<double>{{out}}, precise, 64, 1),
            4 * worstError(loop.serial(), precise, 64, 1) + 16);
}

} // namespace
