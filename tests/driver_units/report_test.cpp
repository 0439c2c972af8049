#include "report/report.h"

#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>

namespace narabi::report {
namespace {

std::vector<ir::Decision> sample() {
  return {{.location = {"a.f90", 3},
           .procedure = "solve",
           .subject = "do i",
           .techniques = {"scan", "threads"},
           .actions = {"a prefix sum"},
           .guards = {"no overlap"}},
          {.location = {"a.f90", 9},
           .procedure = "solve",
           .subject = "do j",
           .obstacles = {"I/O"},
           .advice = {"move it"}},
          {.location = {"caf\xE9.f", 1}, .subject = "file", .obstacles = {"too big"}}};
}

TEST(Report, TextPutsPlaceAndVerdictFirst) {
  EXPECT_EQ(asText(sample()),
            "a.f90:3: scan, threads: do i in solve\n"
            "    done: a prefix sum\n"
            "    guard: no overlap\n"
            "a.f90:9: unchanged: do j in solve\n"
            "    why: I/O\n"
            "    try: move it\n"
            "caf\xE9.f:1: unchanged: file\n"
            "    why: too big\n"
            "2 loops: 1 transformed (1 with threads), 1 unchanged; 1 whole file unchanged\n");
}

TEST(Report, JsonIsValidForAnyPath) {
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(asJson(sample()));
  ASSERT_TRUE(bool(parsed));
  const llvm::json::Object& report = *parsed->getAsObject();
  const llvm::json::Array& decisions = *report.getArray("decisions");
  EXPECT_EQ(report.getInteger("version"), 1);
  EXPECT_EQ(decisions[0].getAsObject()->getBoolean("transformed"), true);
  EXPECT_EQ(decisions[2].getAsObject()->getString("file")->str(), "caf\uFFFD.f");
  EXPECT_EQ(report.getObject("summary")->getInteger("loops"), 2);
}

} // namespace
} // namespace narabi::report
