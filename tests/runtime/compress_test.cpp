#include "support.h"

#include <gtest/gtest.h>
#include <random>

namespace {

template <class T> void expectCompresses(int64_t n, double density, bool inPlace) {
  std::mt19937 random(n);
  Guarded<int32_t> keep(n, true);
  Guarded<T> values(n, true);
  std::vector<T> expected;
  for (int64_t i = 0; i < n; ++i) {
    keep.data[i] = std::bernoulli_distribution(density)(random);
    values.data[i] = static_cast<T>(~i);
    if (keep.data[i])
      expected.push_back(values.data[i]);
  }
  Guarded<T> separate(expected.size(), true);
  T* out = inPlace ? values.data : separate.data;
  if (inPlace)
    expected.insert(expected.end(), out + expected.size(), out + n);

  (sizeof(T) == 4 ? narabi_compress_4 : narabi_compress_8)(&n, keep.data, values.data, out);
  ASSERT_EQ(std::vector<T>(out, out + expected.size()), expected) << "n " << n << " density " << density;
}

TEST(Compress, KeepsTheOrderAndWritesNothingPastTheLast) {
  for (int64_t n = 0; n < 150; ++n)
    for (const double density : {0.0, 0.05, 0.5, 0.95, 1.0})
      for (const bool inPlace : {false, true}) {
        expectCompresses<int32_t>(n, density, inPlace);
        expectCompresses<int64_t>(n, density, inPlace);
      }
}

} // namespace
