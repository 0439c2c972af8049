#include "driver/record.h"

#include <gtest/gtest.h>

namespace narabi::driver {
namespace {

Record sample() {
  return {.sourceName = "caf\xE9.f90",
          .text = std::string("a\0b", 3),
          .flags = {"-O2", ""},
          .modules = {{"m.mod", "\x1F\x8B"}},
          .floatingPoint = optimize::FloatingPoint::Strict};
}

TEST(Packing, AnyBytesSurvive) {
  const std::optional<Record> record = unpack<Record>(pack(sample()));
  ASSERT_TRUE(record);
  EXPECT_EQ(record->sourceName, sample().sourceName);
  EXPECT_EQ(record->text, sample().text);
  EXPECT_EQ(record->flags, sample().flags);
  EXPECT_EQ(record->modules.at(0).bytes, "\x1F\x8B");
  EXPECT_TRUE(record->isStrict());
  EXPECT_FALSE(record->force);
}

TEST(Packing, AnyDamageIsNoticed) {
  const std::string packed = pack(sample());
  for (size_t place = 0; place < packed.size(); ++place) {
    std::string changed = packed;
    changed[place] ^= 1;
    EXPECT_FALSE(unpack<Record>(changed)) << place;
    EXPECT_FALSE(unpack<Record>(packed.substr(0, place))) << place;
  }
  EXPECT_FALSE(unpack<Record>(packed + packed));
}

} // namespace
} // namespace narabi::driver
