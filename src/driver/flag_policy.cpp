#include "driver/flag_policy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace narabi::driver {
namespace {

using PatternList = std::vector<llvm::StringRef>;
using Role = GeneratedFile::Role;

// ---- Flags that keep a unit serial.

struct Obstacle {
  PatternList flags;
  llvm::StringRef reason; ///< Follows the flag in a sentence.
  /// If given, the flag matters only in a source that matches this expression, line by line, in any case.
  llvm::StringRef sourcePattern;
};

/// These obstacles concern only kernels. Under the others narabi would misread the source or its storage.
const PatternList harmlessToDistribution = {"-O*",
                                            "-fcheck=*",
                                            "-fbounds-check",
                                            "-fsanitize=*",
                                            "-ftrapv",
                                            "-frounding-math",
                                            "-fsignaling-nans",
                                            "-mfpmath=*",
                                            "-fno-sign-zero",
                                            "-finit-*"};

const std::vector<Obstacle>& obstacles() {
  static const std::vector<Obstacle> table = {
      {{"-O0", "-Og"}, "asks for code that follows the source"},
      {{"-fcheck=all", "-fcheck=bounds", "-fcheck=do", "-fcheck=pointer", "-fcheck=bits", "-fbounds-check",
        "-fsanitize=*", "-ftrapv"},
       "asks for run-time checks that kernels do not make"},
      {{"-frounding-math", "-fsignaling-nans", "-mfpmath=387*", "-mfpmath=both", "-mfpmath=sse+387"},
       "asks for floating-point behaviour that kernels do not have"},
      {{"-fwrapv", "-fno-strict-overflow"},
       "lets integers overflow, which the analyses assume that they do not"},
      {{"-fno-sign-zero"}, "changes the meaning of SIGN", "sign *\\("},
      {{"-freal-4-real-*", "-freal-8-real-*", "-finteger-4-integer-8"},
       "changes the meaning of explicit kinds"},
      {{"-fshort-enums"}, "changes the kind of enumerators", "enumerator"},
      {{"-m32", "-mx32", "-m16", "-mabi=ms", "-mlong-double-64", "-mlong-double-128", "-ff2c",
        "-fleading-underscore"},
       "selects a calling convention that kernels do not follow"},
      {{"-fpack-derived", "-fpack-struct*"}, "changes the layout of derived types", "type|structure"},
      {{"-fno-align-commons"}, "changes the layout of COMMON blocks", "common"},
      {{"-fno-automatic"}, "makes local variables keep their values between calls"},
      {{"-finit-local-zero", "-finit-integer=*", "-finit-real=*", "-finit-logical=*"},
       "gives local variables initial values that kernels do not"},
      {{"-fcoarray=lib"}, "turns coarray references into communication"},
      {{"-fd-lines-as-code"}, "makes code of lines that narabi reads as comments", "^d"},
      {{"-fopenacc", "-fopenmp-simd"},
       "gives meaning to lines that narabi reads as comments",
       "^[ \t]*[!c*]\\$"},
  };
  return table;
}

/// Profiles are tied to the very text, and to the object's own path.
const PatternList profileFlags = {"-fprofile-arcs",      "-ftest-coverage",        "-fprofile-generate*",
                                  "-fprofile-use*",      "-fbranch-probabilities", "-fauto-profile*",
                                  "-fcondition-coverage"};

/// Spliced lines are no longer than this.
constexpr int splicedColumns = 72;

// ---- Flags that are kept for compiling the user's text again.

const PatternList replayed = {"-f*", "-m*", "-g*", "-O*", "-std=*", "--param=*", "-pedantic*", "-p"};

const PatternList notReplayed = {"-fintrinsic-modules-path*",
                                 "-fdump-*",
                                 "-fopt-info*",
                                 "-fsave-optimization-record",
                                 "-fdiagnostics-*",
                                 "-fplugin*",
                                 "-fstack-usage",
                                 "-fcallgraph-info*",
                                 "-fcompare-debug*",
                                 "-ftime-report",
                                 "-fmem-report*",
                                 "-fc-prototypes*",
                                 "-fsyntax-only",
                                 "-fpreprocessed",
                                 "-fpch-*",
                                 "-fworking-directory",
                                 "-fdirectives-only",
                                 "-fanalyzer",
                                 "-gsplit-dwarf"};

// ---- Flags for generated files, which never get the user's language flags, fast-math or -flto.

const Arguments generatedBasics = {"-ffree-form",
                                   "-ffree-line-length-none",
                                   "-fno-underscoring",
                                   "-frecursive",
                                   "-fallow-argument-mismatch",
                                   "-fno-range-check",
                                   "-fPIC",
                                   "-w"};

const Arguments entryFlags = {"-O1"};

const Arguments kernelFlags = {
    "-O3", "-falign-loops=32", "-fno-trapping-math", "-fno-aggressive-loop-optimizations",
    // Where a loop is cut must not depend on addresses.
    "--param=vect-max-peeling-for-alignment=0",
    // A loop over lanes must be vectorised before it is unrolled.
    "--param=max-completely-peel-times=7",
    // These would turn selects back into branches and masked stores before the vectoriser sees them.
    "-fno-tree-pre", "-fno-tree-sink", "-fno-thread-jumps", "-fno-split-paths"};

const Arguments avx2Flags = {"-march=x86-64-v3"};

const Arguments avx512Flags = {"-march=x86-64-v4", "-mprefer-vector-width=512"};

/// The user's flags that every generated file inherits. Files for the user's CPU inherit every -m flag too.
const PatternList inherited = {"-g*",
                               "-fdebug-prefix-map=*",
                               "-ffile-prefix-map=*",
                               "-fno-omit-frame-pointer",
                               "-fcf-protection*",
                               "-mcmodel=*",
                               "-mlarge-data-threshold=*",
                               "-mtune=*"};

// ---- Reading flags.

/// One flag for each item of a list, and without those that a later flag cancels.
Arguments effectiveFlags(const Arguments& flags) {
  Arguments effective;
  auto cancel = [&](const std::string& pattern) {
    std::erase_if(effective, [&](const std::string& flag) { return matches(flag, {pattern}); });
  };
  for (const std::string& flag : flags) {
    const auto [option, list] = llvm::StringRef(flag).split('=');
    if (flag.starts_with("-O"))
      cancel("-O*");
    if (!matches(option, {"-fcheck", "-fsanitize", "-fno-sanitize", "-ffpe-trap"})) {
      effective.push_back(flag);
      continue;
    }
    for (llvm::StringRef item : llvm::split(list, ',')) {
      if (option == "-fno-sanitize")
        cancel("-fsanitize=" + (item == "all" ? "*" : item.str()));
      else if (item == "none" || item.consume_front("no-"))
        cancel(option.str() + "=" + (item == "none" || item == "all" ? "*" : item.str()));
      else if (!item.empty())
        effective.push_back(option.str() + "=" + item.str());
    }
  }
  return effective;
}

/// The limit that a flag such as -ffixed-line-length-N sets; 0 for none.
int lineLength(const Arguments& flags, bool fixedForm) {
  const std::string prefix = fixedForm ? "-ffixed-line-length-" : "-ffree-line-length-";
  const std::string flag = lastMatching(flags, {prefix + "*"});
  if (flag.empty())
    return fixedForm ? 72 : 132;
  int columns = 0;
  return llvm::to_integer(flag.substr(prefix.size()), columns, 10) ? columns : 0;
}

bool cpuHas(const Arguments& flags, llvm::StringRef wanted) {
  const std::string cpu = llvm::StringRef(lastMatching(flags, {"-march=*"})).split('=').second.str();
  llvm::SmallVector<llvm::StringRef> ofCpu;
  if (llvm::X86::parseArchX86(cpu) != llvm::X86::CK_None)
    llvm::X86::getFeaturesForCPU(cpu, ofCpu);
  llvm::StringMap<bool> features;
  for (llvm::StringRef feature : ofCpu)
    features[feature] = true;
  for (llvm::StringRef feature : flags) {
    if (!feature.consume_front("-m"))
      continue;
    const bool enabled = !feature.consume_front("no-");
    features[feature] = enabled;
    llvm::X86::updateImpliedFeatures(feature, enabled, features);
  }
  return features.lookup(wanted);
}

bool isX86(const Record& record) {
  return record.backEndRelease.starts_with("x86_64");
}

bool wouldContract(const Record& record) {
  return (!isX86(record) || cpuHas(record.flags, "fma")) &&
         matches(lastMatching(record.flags, {"-ffp-contract=*"}), {"", "-ffp-contract=fast"});
}

bool limitsComplexRange(const Arguments& flags) {
  if (const std::string stated = lastMatching(flags, {"-fcx-limited-range", "-fno-cx-limited-range"});
      !stated.empty())
    return stated == "-fcx-limited-range";
  const std::string fastMath = lastMatching(flags, {"-ffast-math", "-fno-fast-math"});
  return fastMath.empty() ? lastMatching(flags, {"-O*"}) == "-Ofast" : fastMath == "-ffast-math";
}

bool vectorises(const Arguments& flags) {
  const std::string level = lastMatching(flags, {"-O*"});
  const std::string stated = lastMatching(flags, {"-ftree-vectorize", "-ftree-loop-vectorize",
                                                  "-fno-tree-vectorize", "-fno-tree-loop-vectorize"});
  if (stated.empty())
    return !matches(level, {"", "-O", "-O0", "-O1", "-O2", "-Os", "-Oz", "-Og"});
  return !stated.starts_with("-fno-") && !level.empty();
}

std::string firstObstacle(const Record& record, Patterns ignored) {
  Arguments flags = effectiveFlags(record.flags);
  std::erase_if(flags, [&](const std::string& flag) { return matches(flag, ignored); });
  for (const Obstacle& obstacle : obstacles()) {
    const std::string flag = lastMatching(flags, obstacle.flags);
    if (!flag.empty() &&
        (obstacle.sourcePattern.empty() ||
         llvm::Regex(obstacle.sourcePattern, llvm::Regex::IgnoreCase | llvm::Regex::Newline)
             .match(record.text)) &&
        !(flag == "-fopenmp-simd" && anyMatching(flags, {"-fopenmp"})))
      return "`" + flag + "` " + obstacle.reason.str();
  }
  const int columns = lineLength(flags, dialectOf(flags).fixedForm);
  if (columns != 0 && columns < splicedColumns)
    return "lines of " + std::to_string(columns) + " columns are too short for the calls of kernels";
  return whyIrreproducible(record);
}

} // namespace

Arguments replayableFlags(const Arguments& flags) {
  Arguments kept = allMatching(flags, replayed);
  std::erase_if(kept, [](const std::string& flag) { return matches(flag, notReplayed); });
  return kept;
}

std::string sourceFormFlag(const Arguments& flags, llvm::StringRef sourceName) {
  if (std::string stated = lastMatching(flags, {"-ffixed-form", "-ffree-form"}); !stated.empty())
    return stated;
  const std::string suffix = llvm::sys::path::extension(sourceName).lower();
  return matches(suffix, {".f", ".for", ".ftn", ".fpp"}) ? "-ffixed-form" : "-ffree-form";
}

fortran::Dialect dialectOf(const Arguments& flags) {
  auto has = [&](llvm::StringRef flag) { return anyMatching(flags, {flag}); };
  fortran::Dialect dialect;
  dialect.fixedForm = lastMatching(flags, {"-ffixed-form", "-ffree-form"}) == "-ffixed-form";
  dialect.fixedFormColumns = lineLength(flags, /*fixedForm=*/true);
  dialect.defaultIntegerKind = has("-fdefault-integer-8") ? 8 : 4;
  for (int kind : {16, 10, 8}) {
    if (has("-fdefault-real-" + std::to_string(kind))) {
      dialect.defaultRealKind = kind;
      dialect.doublePrecisionKind = has("-fdefault-double-8") ? 8 : 16;
    }
  }
  dialect.openmp = has("-fopenmp");
  dialect.backslashEscapes = has("-fbackslash");
  dialect.externalSuffix = has("-fno-underscoring") ? "" : has("-fsecond-underscore") ? "__" : "_";
  return dialect;
}

optimize::Settings settingsOf(const Record& record) {
  return {.floatingPoint = record.floatingPoint,
          .ignoreCost = record.force,
          .userVectorises = vectorises(record.flags),
          .userNamedCpu = !isX86(record) || cpuHas(record.flags, "avx2"),
          .disabledBecause = firstObstacle(record, {})};
}

std::string whyIrreproducible(const Record& record) {
  if (const std::string flag = lastMatching(record.flags, profileFlags); !flag.empty())
    return "`" + flag + "` ties a profile to the source as it is written";
  return record.irreproducibleBecause;
}

std::string whyFlagsForbidDistribution(const Record& record) {
  return firstObstacle(record, harmlessToDistribution);
}

std::string whyProgramStaysSerial(const Record& record) {
  const std::string flag = lastMatching(effectiveFlags(record.flags), {"-ffpe-trap=*"});
  if (flag.empty())
    return "";
  return "`" + flag + "`, given for " + record.sourceName +
         ", needs every operation to happen as it is written";
}

bool usesVectorMath(const Record& record, bool strict) {
  return !strict && anyMatching(record.flags, {"-fpre-include=*"});
}

Arguments userTextFlags(const Record& record, bool strict) {
  Arguments flags =
      replayableFlags(record.flags); // Filtered again, because an object may come from anywhere.
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-fpre-include="); });
  std::ranges::replace(flags, std::string("-pedantic-errors"), std::string("-pedantic"));
  flags.emplace_back("-w");
  if (strict)
    llvm::append_range(flags, strictFlags);
  return flags;
}

Arguments splicedTextFlags(const Record& record, bool strict, PipelineInput::Stage stage) {
  Arguments flags = userTextFlags(record, strict);
  // Splices move the user's loops, and one that comes to straddle a cache line can take 70% longer.
  if (!anyMatching(flags, {"-Os", "-Oz", "-falign-loops*", "-fno-align-loops"}))
    flags.emplace_back("-falign-loops=32");
  const std::string standard = lastMatching(flags, {"-std=*"});
  if (standard == "-std=f95")
    flags.insert(flags.begin(), "-fno-realloc-lhs");
  if (matches(standard, {"-std=f95", "-std=f2003"}))
    flags.emplace_back("-std=f2008"); // Splices use BLOCK.
  if (stage == PipelineInput::Stage::Cluster) {
    flags.emplace_back("-fno-range-check");
    if (standard.starts_with("-std=f"))
      flags.emplace_back("-std=gnu");
    if (!dialectOf(flags).fixedForm)
      flags.emplace_back("-ffree-line-length-none");
  }
  return flags;
}

Arguments generatedFileFlags(const Record& record, bool strict, Role role) {
  Arguments flags = generatedBasics;
  llvm::append_range(flags, role == Role::Entries ? entryFlags : kernelFlags);
  llvm::append_range(flags, allMatching(replayableFlags(record.flags), inherited));
  llvm::append_range(flags, role == Role::KernelsAvx2     ? avx2Flags
                            : role == Role::KernelsAvx512 ? avx512Flags
                                                          : allMatching(record.flags, {"-m*"}));
  if (limitsComplexRange(record.flags))
    flags.emplace_back("-fcx-limited-range");
  if (strict || !wouldContract(record))
    flags.emplace_back("-ffp-contract=off");
  return flags;
}

} // namespace narabi::driver
