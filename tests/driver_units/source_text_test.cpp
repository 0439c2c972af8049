#include "driver/source_text.h"

#include "driver/files.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>

namespace narabi::driver {
namespace {

class Includes : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("narabi-test", made));
    folder = made.str();
    writeFile(folder + "/x.inc", "x = 1");
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(folder)); }

  bool expands(const std::string& line, const fortran::Dialect& dialect = {}) const {
    return llvm::StringRef(expandSource(line, "a", {dialect, {"/no/such/folder", folder}})).contains("x = 1");
  }

  std::string folder;
};

TEST_F(Includes, StandBetweenMarkers) {
  EXPECT_EQ(expandSource("a\n include 'x.inc' ! why\nb\n", "a.f90", {{}, {folder}}),
            "# 1 \"a.f90\"\na\n# 1 \"" + folder + "/x.inc\"\nx = 1\n# 3 \"a.f90\"\nb\n");
}

TEST_F(Includes, FollowTheSourceForm) {
  EXPECT_TRUE(expands("INCLUDE\"x.inc\""));
  EXPECT_FALSE(expands("! include 'x.inc'"));
  EXPECT_FALSE(expands("include 'x.inc'; y = 2"));
  EXPECT_FALSE(expands("      IN CLUDE 'x.inc'"));
  EXPECT_TRUE(expands("      IN CLUDE 'x.inc'", {.fixedForm = true}));
  EXPECT_FALSE(expands("     INCLUDE 'x.inc'", {.fixedForm = true}));
  EXPECT_FALSE(expands("!$ include 'x.inc'"));
  EXPECT_TRUE(expands("!$ include 'x.inc'", {.openmp = true}));
}

TEST(SourceText, LosesWhatGfortranIgnores) {
  EXPECT_EQ(expandSource("\xEF\xBB\xBF! \xE9\r\n#if 0\r\n\tend", "a.f", {}),
            "# 1 \"a.f\"\n! \xE9\n# 3 \"a.f\"\n\tend\n");
}

TEST(SourceText, KeepsOnlyTheMarkersThatPlaceALine) {
  EXPECT_EQ(expandSource("# 1 \"a\\\\.F\"\n# 1 \"<built-in>\"\n# 1 \"b.h\" 1\nb\n# 2 \"a\\\\.F\" 2\n\na\n",
                         "a\\.F", {}),
            "# 1 \"a\\\\.F\"\n# 1 \"b.h\"\nb\n# 3 \"a\\\\.F\"\na\n");
}

TEST(SourceText, MarkersNestForGfortran) {
  EXPECT_EQ(withNestedMarkers("# 1 \"a\"\n# 1 \"b\"\n# 1 \"c\"\nx\n# 5 \"a\"\n# 9 \"a\"\n"),
            "# 1 \"a\"\n# 1 \"b\" 1\n# 1 \"c\" 1\nx\n# 5 \"b\" 2\n# 5 \"a\" 2\n# 9 \"a\"\n");
}

} // namespace
} // namespace narabi::driver
