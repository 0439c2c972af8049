// Data on which a blocked scan goes wrong unless it distrusts itself, and data that must not alarm it.
#include "recurrence.h"

#include <cfenv>
#include <gtest/gtest.h>
#include <random>

namespace {

constexpr int64_t Length = 3000;
constexpr Shape Affine{Family::Affine, 1};
constexpr Shape ConstantAffine{Family::Affine, 1, NarabiConstant};

template <class T> class Accuracy : public testing::Test {
protected:
  using Limits = std::numeric_limits<T>;
  std::mt19937 random{1};

  static Recurrence<T> steady(Shape shape, std::vector<double> a, double b, std::vector<T> start,
                              int64_t n = Length) {
    Recurrence<T> loop(shape, n);
    for (size_t i = 0; i < a.size(); ++i)
      loop.a[i].assign(n, static_cast<T>(a[i]));
    loop.b[0].assign(n, static_cast<T>(b));
    loop.start = std::move(start);
    return loop;
  }

  void scatter(std::vector<T>& values, double low, double high) {
    for (T& value : values)
      value = static_cast<T>(std::uniform_real_distribution(low, high)(random));
  }

  /// Also checks that what is distrusted does not depend on how the scan is called.
  static Outcome<T> scanEveryWay(Recurrence<T> loop) {
    const auto expected = loop.scanned();
    loop.shape.flags |= NarabiInPlace;
    for (const Cutting cutting : {Cutting{}, Cutting{NarabiSerialStrip}, Cutting{3 * NarabiStretch, 3}}) {
      const auto outcome = loop.scanned(cutting);
      EXPECT_TRUE(sameResults(outcome, expected));
      EXPECT_EQ(outcome.leftToCaller, expected.leftToCaller);
    }
    return expected;
  }

  static Outcome<T> unshared(Recurrence<T> loop) {
    loop.shape.flags |= NarabiUnshared | NarabiInPlace;
    return loop.scanned();
  }

  static void expectSerialBits(const Recurrence<T>& loop) {
    EXPECT_TRUE(sameResults(scanEveryWay(loop), loop.serial())) << loop.shape.name();
    EXPECT_TRUE(sameResults(unshared(loop), loop.serial())) << loop.shape.name();
  }

  /// Returns the share of iterations left to the caller.
  static double expectAccurate(const Recurrence<T>& loop, size_t window = 1) {
    const auto precise = loop.precise();
    const auto outcome = scanEveryWay(loop);
    // A stream of equal coefficients is rounded the same way in every segment.
    const long double bias = loop.shape.has(NarabiConstant) ? 0 : static_cast<long double>(loop.n) / 8;
    for (const auto& each : {outcome, unshared(loop)})
      EXPECT_LE(worstError(each, precise, window), 8 * worstError(loop.serial(), precise, window) + 32 + bias)
          << loop.shape.name() << " a " << loop.a[0][0];
    return static_cast<double>(outcome.leftToCaller) / static_cast<double>(loop.n);
  }

  static void expectAccurateAndFast(const Recurrence<T>& loop, size_t window = 1) {
    EXPECT_LT(expectAccurate(loop, window), 0.1) << loop.shape.name() << " a " << loop.a[0][0];
  }
};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Accuracy, Reals);

TYPED_TEST(Accuracy, AnUnstableFixedPointStaysPut) {
  for (const Shape shape : {Affine, ConstantAffine, Shape{Family::Affine, 2}})
    for (const TypeParam a : {10.0, 1.5, 1.1, 1.01, 1.001, -1.25})
      this->expectSerialBits(this->steady(shape, {a}, 1 - a, std::vector<TypeParam>(shape.width(), 1)));
  this->expectSerialBits(this->steady({Family::Linear, 2, NarabiConstant}, {0.75, 0.375}, -0.125, {1, 1}));
}

TYPED_TEST(Accuracy, GrowthThatCancelsIsSerial) {
  auto loop = this->steady(Affine, {3}, 0, {0});
  for (int64_t k = 0; k < Length; ++k)
    loop.b[0][k] = static_cast<TypeParam>(1 - 2 * k);
  this->expectSerialBits(loop);
}

TYPED_TEST(Accuracy, BenignGrowthAndDecayStayFast) {
  for (const Shape shape : {Affine, ConstantAffine})
    for (const double a : {1.01, 1.0001, -1.003, 0.999, 0.5, 1e-3, 1e-30, 0.0, -1.0}) {
      this->expectAccurateAndFast(this->steady(shape, {a}, 100, {1000}), 64);
      auto noisy = this->steady(shape, {a}, 0, {1000});
      this->scatter(noisy.b[0], -1, 1);
      this->expectAccurateAndFast(noisy, 64);
    }
}

TYPED_TEST(Accuracy, AZeroCoefficientForgetsAllBeforeIt) {
  auto loop = this->steady(Affine, {1}, 0, {0});
  this->scatter(loop.b[0], 1, 2);
  for (int64_t k = 5; k < Length; k += 7)
    loop.a[0][k] = loop.b[0][k] = 0;
  for (const auto& values : {this->scanEveryWay(loop).out[0], this->unshared(loop).out[0]})
    for (int64_t k = 5; k < Length; k += 7)
      ASSERT_EQ(values[k], 0) << k;
}

TYPED_TEST(Accuracy, OverflowOfCoefficientsAloneDoesNotShow) {
  const double big = std::sqrt(TestFixture::Limits::max());
  for (const Shape shape : {Affine, ConstantAffine})
    this->expectSerialBits(this->steady(shape, {big}, 0, {0}));
}

TYPED_TEST(Accuracy, UnderflowOfCoefficientsAloneDoesNotShow) {
  const TypeParam big = std::exp2(TestFixture::Limits::max_exponent / 2 - 10);
  for (const Shape shape : {Affine, Shape{Family::Operation, NarabiProduct}})
    for (const int64_t gap : {3, 40, 300}) {
      auto loop = this->steady(shape, {1}, shape.family == Family::Affine ? 0 : 1, {big * big});
      auto& factors = shape.family == Family::Affine ? loop.a[0] : loop.b[0];
      std::fill_n(&factors[513], 3, 1 / big);
      std::fill_n(&factors[513 + gap], 3, big);
      this->expectSerialBits(loop);
    }
}

TYPED_TEST(Accuracy, PureDecayKeepsItsDigits) {
  for (const Shape shape : {Affine, ConstantAffine})
    for (const double a : {0.9, 0.1, 1e-3, 1e-8})
      this->expectAccurate(this->steady(shape, {a}, 0, {std::sqrt(TestFixture::Limits::max())}, 300));
}

TYPED_TEST(Accuracy, InfinityAndNaNSpreadAsInTheSerialLoop) {
  for (const Shape shape :
       {Affine, Shape{Family::Affine, 2}, Shape{Family::Affine, 5}, Shape{Family::Linear, 3},
        Shape{Family::Pair}, Shape{Family::Operation, NarabiSum}, Shape{Family::Operation, NarabiProduct}})
    for (const TypeParam bad : {TestFixture::Limits::infinity(), TestFixture::Limits::quiet_NaN()})
      for (const int64_t at : {0, 255, 700, 2999}) {
        auto loop = this->steady(shape, std::vector<double>(shape.coefficients()), 1,
                                 std::vector<TypeParam>(shape.width(), 1));
        loop.b[0][at] = bad;
        this->expectSerialBits(loop);
      }
}

TYPED_TEST(Accuracy, ASumSurvivesTermsThatOverflowOrCancelAmongThemselves) {
  auto loop = this->steady({Family::Operation, NarabiSum}, {}, 0, {-TestFixture::Limits::max()});
  loop.b[0][1] = loop.b[0][2] = TestFixture::Limits::max();
  this->expectSerialBits(loop);

  loop = this->steady({Family::Operation, NarabiSum}, {}, 1, {0x1p70});
  loop.b[0][0] = -0x1p70;
  this->expectSerialBits(loop);
}

TYPED_TEST(Accuracy, ASumOfTermsOfOneSignIsMonotonic) {
  auto loop = this->steady({Family::Operation, NarabiSum}, {}, 0, {0});
  this->scatter(loop.b[0], -3, 1);
  std::replace_if(loop.b[0].begin(), loop.b[0].end(), [](TypeParam term) { return term < 0; }, 0);
  for (const auto& sums : {loop.scanned().out[0], this->unshared(loop).out[0]})
    EXPECT_TRUE(std::is_sorted(sums.begin(), sums.end()));
}

TYPED_TEST(Accuracy, SumsAndProductsKeepTheSignOfZero) {
  this->expectSerialBits(this->steady({Family::Operation, NarabiSum}, {}, -0.0, {-0.0}));
  this->expectSerialBits(this->steady({Family::Operation, NarabiProduct}, {}, -1.5, {0}));
}

TYPED_TEST(Accuracy, ExtremesAreExactWithNaNAndSignedZeros) {
  for (const int64_t operation : {NarabiMin, NarabiMax})
    for (const TypeParam odd : {TypeParam{-0.0}, TypeParam{0}, TestFixture::Limits::quiet_NaN()})
      for (const int64_t at : {0, 300, 2999}) {
        const TypeParam losing = operation == NarabiMin ? 1 : -1;
        auto loop = this->steady({Family::Operation, operation}, {}, losing, {losing});
        loop.b[0][at] = odd;
        loop.b[0][std::min(at + 70, Length - 2)] = -odd;
        this->expectSerialBits(loop);
        loop.start = {odd};
        this->expectSerialBits(loop);
      }
}

TYPED_TEST(Accuracy, NearDoubleRootsLoseNoDigits) {
  for (const int64_t flags : {int64_t{0}, int64_t{NarabiConstant}}) {
    this->expectSerialBits(this->steady({Family::Linear, 2, flags}, {2, -1}, 1, {1, 0}, 1000));
    for (const double x : {0.999999, 0.9999, 0.99, 0.9, -0.9999}) {
      const auto first = static_cast<TypeParam>(x);
      this->expectAccurate(this->steady({Family::Linear, 2, flags}, {2 * x, -1}, 0, {first, 1}), 1000);
    }
    for (const double r : {0.99, 0.9, 0.7}) {
      auto narrow = this->steady({Family::Linear, 4, flags},
                                 {4 * r, -6 * r * r, 4 * r * r * r, -r * r * r * r}, 0, {0, 0, 0, 0});
      this->scatter(narrow.b[0], -1, 1);
      if (r < 0.95 || sizeof(TypeParam) == 8)
        this->expectAccurate(narrow, 1000);
    }
  }
}

TYPED_TEST(Accuracy, OrdinaryFiltersAndRotationsStayFast) {
  constexpr Shape second{Family::Linear, 2, NarabiConstant};
  auto filter = this->steady(second, {1.561, -0.641}, 0, {0, 0});
  this->scatter(filter.b[0], -1, 1);
  this->expectAccurateAndFast(filter, 64);
  this->expectAccurateAndFast(this->steady(second, {0.6, -1}, 0, {0.3, 1}), 64);
  this->expectAccurateAndFast(this->steady(second, {1, 1}, 0, {1, 0}, 120));
  const double cosine = std::cos(0.01), sine = std::sin(0.01);
  this->expectAccurateAndFast(
      this->steady({Family::Pair, 0, NarabiConstant}, {cosine, -sine, sine, cosine}, 0, {1, 0}), 64);
}

TYPED_TEST(Accuracy, ScanningResumesAfterAnIsolatedFailure) {
  auto loop = this->steady(Affine, {0.5}, 1, {1}, 100 * NarabiStretch);
  loop.a[0][1000] = 1e9;
  EXPECT_LT(this->expectAccurate(loop), 0.05);
}

TYPED_TEST(Accuracy, RaisesNoFlagThatTheSerialLoopWouldNot) {
  constexpr int alarming = FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID | FE_DIVBYZERO;
  auto decaying = this->steady(Affine, {0}, 1, {1});
  this->scatter(decaying.a[0], 1e-6, 1e-3);
  for (const auto& loop : {decaying, this->steady(ConstantAffine, {1e-30}, 1, {1}),
                           this->steady(Affine, {1e30}, 0, {0}), this->steady(ConstantAffine, {1e30}, 0, {0}),
                           this->steady({Family::Operation, NarabiProduct}, {}, 1e30, {0})}) {
    std::feclearexcept(FE_ALL_EXCEPT);
    loop.scanned();
    EXPECT_EQ(std::fetestexcept(alarming), 0) << loop.shape.name();
  }
}

TYPED_TEST(Accuracy, KeepsAFlagThatWasAlreadyRaised) {
  volatile TypeParam big = TestFixture::Limits::max();
  big = big * big;
  this->steady(Affine, {1e30}, 0, {0}).scanned();
  EXPECT_TRUE(std::fetestexcept(FE_OVERFLOW));
}

} // namespace
