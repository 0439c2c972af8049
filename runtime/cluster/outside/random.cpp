#include "random.h"

#include "digest.h"
#include "results.h"
#include "spread.h"

#include <vector>

namespace narabi::outside {

extern "C" void REAL(random_seed_i4)(int32_t* size, Descriptor* put, Descriptor* get);

namespace {

/// `generate` takes the address and the number of some elements in a buffer.
template <class Generate> void generateInPieces(const Elements& harvest, Generate generate) {
  harvest.forEachPiece([&](size_t from, size_t to) {
    char* buffer = pieceBuffer((to - from) * harvest.elementBytes());
    generate(buffer, to - from);
    keepPiece(harvest, from, to, buffer);
    return true;
  });
}

void generateScalar(char* address, size_t bytes, void (*real)(char*)) {
  if (const Elements harvest(address, bytes); liesInSpreadArray(harvest))
    generateInPieces(harvest, [&](char* buffer, size_t) { real(buffer); });
  else
    real(address);
}

void generateArray(Descriptor* array, void (*real)(Descriptor*)) {
  if (const Elements harvest(*array, array->type.bytes); liesInSpreadArray(harvest))
    generateInPieces(harvest, [&](char* buffer, size_t count) {
      Descriptor piece = vectorOf(array->type, buffer, count);
      real(&piece);
    });
  else
    real(array);
}

using Seed = std::vector<int32_t>;

Descriptor describe(Seed& seed) {
  return vectorOf(defaultInteger, reinterpret_cast<char*>(seed.data()), seed.size());
}

Seed currentSeed() {
  int32_t size = 0;
  REAL(random_seed_i4)(&size, nullptr, nullptr);
  Seed seed(size);
  Descriptor vector = describe(seed);
  REAL(random_seed_i4)(nullptr, nullptr, &vector);
  return seed;
}

void setSeed(Seed seed) {
  Descriptor vector = describe(seed);
  REAL(random_seed_i4)(nullptr, &vector, nullptr);
}

Seed commonSeed;

} // namespace

void agreeOnSeed() {
  if (isAlone())
    return;
  Seed seed = currentSeed();
  share({{seed.data(), seed.size() * sizeof(int32_t)}});
  setSeed(std::move(seed));
}

void beginOwnSequence() {
  static int64_t sequences = 0;
  commonSeed = currentSeed();
  std::vector<int64_t> ingredients(commonSeed.begin(), commonSeed.end());
  ingredients.insert(ingredients.end(), {cluster::jobRank(), ++sequences});
  uint64_t digest = cluster::digestOf(ingredients);
  Seed own(commonSeed.size());
  std::ranges::generate(own, [&] {
    digest = cluster::digestOf(ingredients, digest);
    return static_cast<int32_t>(digest ^ digest >> 32);
  });
  setSeed(std::move(own));
}

void resumeCommonSequence() {
  setSeed(commonSeed);
}

#define RANDOM_NUMBER(kind, bytes)                                                                           \
  WRAPPER(void, random_r##kind, (char* harvest)) {                                                           \
    if (isAlone())                                                                                           \
      return REAL(random_r##kind)(harvest);                                                                  \
    generateScalar(harvest, bytes, REAL(random_r##kind));                                                    \
  }                                                                                                          \
  WRAPPER(void, arandom_r##kind, (Descriptor * harvest)) {                                                   \
    if (isAlone())                                                                                           \
      return REAL(arandom_r##kind)(harvest);                                                                 \
    generateArray(harvest, REAL(arandom_r##kind));                                                           \
  }

RANDOM_NUMBER(4, 4)
RANDOM_NUMBER(8, 8)
RANDOM_NUMBER(16, 16)
#ifdef __x86_64__
RANDOM_NUMBER(10, sizeof(long double))
#endif

// With no argument, it takes a seed from the system.
#define RANDOM_SEED(name, Integer)                                                                           \
  WRAPPER(void, name, (std::add_pointer_t<Integer> size, Descriptor * put, Descriptor * get)) {              \
    REAL(name)(size, put, get);                                                                              \
    if (!size && !put && !get)                                                                               \
      agreeOnSeed();                                                                                         \
  }

RANDOM_SEED(random_seed_i4, int32_t)
RANDOM_SEED(random_seed_i8, int64_t)

WRAPPER(void, random_init, (int32_t repeatable, int32_t imageDistinct, int32_t image)) {
  REAL(random_init)(repeatable, imageDistinct, image);
  if (repeatable == 0)
    agreeOnSeed();
}

} // namespace narabi::outside
