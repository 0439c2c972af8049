#include "driver/module_scan.h"

#include <gtest/gtest.h>

namespace narabi::driver {
namespace {

using Names = std::set<std::string>;

TEST(ModuleScan, FindsEveryFormOfUse) {
  EXPECT_EQ(scanModules("USE One\n"
                        "use :: two, only: x; use, non_intrinsic :: three ! use no\n"
                        "10 use &\n! between\n# 3 \"a.f90\"\n  fo&\n  &ur\n"
                        "use, intrinsic :: iso_c_binding\n",
                        {})
                .read,
            (Names{"one.mod", "two.mod", "three.mod", "four.mod"}));
}

TEST(ModuleScan, IgnoresLookalikes) {
  const ModuleUse use =
      scanModules("user = 1\nuse(1) = 2\nprint *, 'a; use b&\n&; use c'\nmodules = 3\n", {});
  EXPECT_EQ(use.read, Names{});
  EXPECT_EQ(use.written, Names{});
}

TEST(ModuleScan, ReadsFixedForm) {
  const std::string numbered = "      USE THREE" + std::string(57, ' ') + "00000010\n";
  EXPECT_EQ(
      scanModules("      U SE O\nC     USE NO\n     1NE\n\tUSE T\n\t1WO\n" + numbered, {.fixedForm = true})
          .read,
      (Names{"one.mod", "two.mod", "three.mod"}));
}

TEST(ModuleScan, ConditionalLinesCountUnderOpenMp) {
  EXPECT_EQ(scanModules("  !$ use threads\n", {}).read, Names{});
  EXPECT_EQ(scanModules("  !$ use threads\n", {.openmp = true}).read, Names{"threads.mod"});
  EXPECT_EQ(scanModules("c$    use threads\n", {.fixedForm = true, .openmp = true}).read,
            Names{"threads.mod"});
}

TEST(ModuleScan, SubmodulesReadTheirParents) {
  const ModuleUse use = scanModules("submodule (a) b\nend\nsubmodule (c:d) e\nend\n", {});
  EXPECT_EQ(use.read, (Names{"a.smod", "c@d.smod"}));
  EXPECT_EQ(use.written, (Names{"a@b.smod", "c@e.smod"}));
}

} // namespace
} // namespace narabi::driver
