#include "driver/flag_policy.h"

#include <gtest/gtest.h>

namespace narabi::driver {
namespace {

using Role = GeneratedFile::Role;

Record recordWith(Arguments flags, std::string text = "end\n") {
  return {.sourceName = "a.f90",
          .text = std::move(text),
          .flags = std::move(flags),
          .backEndRelease = "x86_64-linux-gnu/12"};
}

bool staysSerial(Arguments flags, std::string text = "end\n") {
  return !settingsOf(recordWith(std::move(flags), std::move(text))).disabledBecause.empty();
}

bool kernelsGet(const Arguments& flags, llvm::StringRef pattern, Role role = Role::Kernels) {
  return anyMatching(generatedFileFlags(recordWith(flags), /*strict=*/false, role), {pattern});
}

TEST(FlagPolicy, TheLastOptimisationLevelDecides) {
  EXPECT_FALSE(staysSerial({}));
  EXPECT_TRUE(staysSerial({"-O2", "-O0"}));
  EXPECT_FALSE(staysSerial({"-O0", "-O2"}));
}

TEST(FlagPolicy, ListsAreReadItemByItem) {
  EXPECT_TRUE(staysSerial({"-fcheck=mem,bounds"}));
  EXPECT_FALSE(staysSerial({"-fcheck=array-temps,recursion"}));
  EXPECT_TRUE(staysSerial({"-fcheck=all,no-array-temps"}));
  EXPECT_FALSE(staysSerial({"-fcheck=bounds", "-fcheck=no-bounds"}));
  EXPECT_TRUE(staysSerial({"-fsanitize=address,undefined", "-fno-sanitize=address"}));
  EXPECT_FALSE(staysSerial({"-fsanitize=address", "-fno-sanitize=all"}));
  EXPECT_NE(whyProgramStaysSerial(recordWith({"-ffpe-trap=zero"})), "");
  EXPECT_EQ(whyProgramStaysSerial(recordWith({"-ffpe-trap=zero", "-ffpe-trap=none"})), "");
}

TEST(FlagPolicy, SomeFlagsMatterOnlyIfTheSourceUsesThem) {
  EXPECT_TRUE(staysSerial({"-fd-lines-as-code"}, "      X = 1\nD     X = 2\n"));
  EXPECT_FALSE(staysSerial({"-fd-lines-as-code"}, "      DO I = 1, 2\n"));
  EXPECT_TRUE(staysSerial({"-fopenacc"}, "x = 1\n  !$acc loop\n"));
  EXPECT_FALSE(staysSerial({"-fopenacc"}, "x = 1 ! costs $2\n"));
  EXPECT_TRUE(staysSerial({"-fopenmp-simd"}, "!$omp simd\n"));
  EXPECT_FALSE(staysSerial({"-fopenmp-simd", "-fopenmp"}, "!$omp simd\n"));
}

TEST(FlagPolicy, ShortLinesCannotHoldSplices) {
  EXPECT_TRUE(staysSerial({"-ffixed-form", "-ffixed-line-length-60"}));
  EXPECT_FALSE(staysSerial({"-ffree-form", "-ffixed-line-length-60"}));
  EXPECT_FALSE(staysSerial({"-ffixed-form", "-ffixed-line-length-none"}));
}

TEST(FlagPolicy, OnlyACpuWithAvx2CountsAsNamed) {
  auto named = [](Arguments flags) { return settingsOf(recordWith(std::move(flags))).userNamedCpu; };
  EXPECT_FALSE(named({"-march=x86-64"}));
  EXPECT_FALSE(named({"-march=sandybridge"}));
  EXPECT_TRUE(named({"-march=haswell"}));
  EXPECT_TRUE(named({"-march=x86-64", "-mavx512f"}));
  EXPECT_FALSE(named({"-march=znver3", "-mno-avx"}));
}

TEST(FlagPolicy, WideKernelsIgnoreTheUsersOlderCpu) {
  const Arguments older = {"-march=nehalem", "-mno-avx", "-mcmodel=medium"};
  EXPECT_TRUE(kernelsGet(older, "-mno-avx"));
  EXPECT_FALSE(kernelsGet(older, "-mno-avx", Role::KernelsAvx2));
  EXPECT_TRUE(kernelsGet(older, "-march=x86-64-v4", Role::KernelsAvx512));
  EXPECT_TRUE(kernelsGet(older, "-mcmodel=medium", Role::KernelsAvx512));
}

TEST(FlagPolicy, KernelsContractOnlyIfTheUsersTextWould) {
  EXPECT_TRUE(kernelsGet({"-march=x86-64"}, "-ffp-contract=off", Role::KernelsAvx2));
  EXPECT_FALSE(kernelsGet({"-march=haswell"}, "-ffp-contract=off"));
  EXPECT_TRUE(kernelsGet({"-march=haswell", "-ffp-contract=off"}, "-ffp-contract=off"));
  EXPECT_TRUE(anyMatching(generatedFileFlags(recordWith({"-march=haswell"}), /*strict=*/true, Role::Kernels),
                          {"-ffp-contract=off"}));
}

TEST(FlagPolicy, KernelsGetNoFastMathOrLanguageFlags) {
  const Arguments flags = {"-Ofast", "-ffast-math", "-flto", "-fdefault-real-8", "-std=f95"};
  for (const std::string& flag : flags)
    EXPECT_FALSE(kernelsGet(flags, flag)) << flag;
  EXPECT_TRUE(kernelsGet({"-Ofast"}, "-fcx-limited-range"));
  EXPECT_FALSE(kernelsGet({"-Ofast", "-fno-fast-math"}, "-fcx-limited-range"));
}

TEST(FlagPolicy, FlagsThatNameFilesAreNotReplayed) {
  EXPECT_EQ(replayableFlags({"a.f90", "-I", "inc", "-O2", "-Werror", "-MD", "a.d", "-fplugin=x.so",
                             "-fopt-info-vec=log", "-fbackslash", "-o", "a.s"}),
            (Arguments{"-O2", "-fbackslash"}));
}

TEST(FlagPolicy, DialectFollowsTheFlags) {
  EXPECT_EQ(sourceFormFlag({}, "old.FOR"), "-ffixed-form");
  EXPECT_EQ(sourceFormFlag({"-ffree-form"}, "old.f"), "-ffree-form");
  EXPECT_EQ(dialectOf({"-fdefault-real-8"}).doublePrecisionKind, 16);
  const fortran::Dialect dialect =
      dialectOf({"-fdefault-real-8", "-fdefault-double-8", "-ffixed-line-length-132", "-fsecond-underscore"});
  EXPECT_EQ(dialect.defaultRealKind, 8);
  EXPECT_EQ(dialect.doublePrecisionKind, 8);
  EXPECT_EQ(dialect.fixedFormColumns, 132);
  EXPECT_EQ(dialect.externalSuffix, "__");
}

} // namespace
} // namespace narabi::driver
