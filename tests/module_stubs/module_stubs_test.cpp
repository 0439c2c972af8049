// Modules go through gfortran and makeModuleStubs; Flang then says what it sees in them.
#include "fortran/module_stubs.h"

#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

namespace narabi::fortran {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::stringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

class ModuleStubs : public testing::Test {
protected:
  fs::path folder;
  std::string flangOutput;

  void SetUp() override {
    llvm::SmallString<128> path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("narabi-stubs", path));
    folder = path.str().str();
    fs::create_directory(folder / "flang");
  }
  void TearDown() override { fs::remove_all(folder); }

  static bool compile(const fs::path& where, const std::string& command, const std::string& source) {
    std::ofstream(where / "unit.f90") << source << "\n";
    return std::system(("cd '" + where.string() + "' && " + command + " unit.f90 >output 2>&1").c_str()) == 0;
  }

  /// Compiles the source with gfortran and gives Flang stubs for the named files.
  void stub(const std::string& source, const std::vector<std::string>& names = {"m.mod"}) {
    ASSERT_TRUE(compile(folder, GFORTRAN " -fsyntax-only -fcray-pointer -fcoarray=single", source))
        << contents(folder / "output");
    std::vector<ModuleFile> files;
    files.reserve(names.size());
    for (const std::string& name : names)
      files.push_back({name, contents(folder / name)});
    for (const ModuleFile& file : makeModuleStubs(files))
      std::ofstream(folder / "flang" / file.name, std::ios::binary) << file.bytes;
  }

  testing::AssertionResult accepts(const std::string& source) {
    const bool accepted = compile(folder / "flang", FLANG " -fc1 -fsyntax-only", source);
    return testing::AssertionResult(accepted) << contents(folder / "flang" / "output");
  }

  /// Whether Flang folds each condition to true, in a unit that starts with the preamble.
  testing::AssertionResult holds(const std::string& preamble, const std::vector<std::string>& conditions,
                                 const std::string& ending = "end") {
    std::string source = preamble + "\n";
    for (const std::string& condition : conditions)
      source += "block\ninteger(merge(4, -1, &\n" + condition + ")) :: valid_if_true\nend block\n";
    return accepts(source + ending);
  }

  /// The attributes that Flang gives a variable of the modules, as in "SAVE, TARGET".
  std::string attributesOf(const std::string& name) {
    if (flangOutput.empty()) {
      // Flang does not dump what it read from a module file, so it gets the declarations as source.
      compile(folder / "flang", FLANG " -fc1 -fdebug-dump-symbols",
              contents(folder / "flang" / "__narabi_entities.mod"));
      flangOutput = contents(folder / "flang" / "output");
    }
    std::smatch match;
    std::regex_search(flangOutput, match, std::regex(" " + name + ", ([A-Z, ]*[A-Z])[^\n]*ObjectEntity"));
    return match[1];
  }
};

TEST_F(ModuleStubs, ConstantsAreExact) {
  stub(R"(module m
    integer(8), parameter :: big = -huge(1_8), table(0:1, -1:1) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    real, parameter :: third = 1.0 / 3, zero = 0, small = tiny(1.0)
    real(8), parameter :: pi = 4 * atan(1d0), top = huge(1d0)
    real(10), parameter :: extended = 1 / 7.0_10
    real(16), parameter :: quad = -1 / 7.0_16
    complex(8), parameter :: z = (0.1d0, -2d-300)
    logical(1), parameter :: yes = .true., no = .false.
    character(*), parameter :: text = "it's a\b" // char(10) // char(200)
    type point; integer :: x, y(2); end type
    type(point), parameter :: corner = point(1, [2, 3])
    end)");
  EXPECT_TRUE(holds("use m",
                    {"big == -huge(1_8) .and. kind(big) == 8", "table(1, 0) == 4",
                     "all(lbound(table) == [0, -1])", "third == 1.0 / 3", "zero == 0", "small == tiny(1.0)",
                     "pi == 3.141592653589793d0", "top == huge(1d0)", "extended == 1 / 7.0_10",
                     "quad == -1 / 7.0_16", "z == (0.1d0, -2d-300)", "yes .and. .not. no .and. kind(no) == 1",
                     "corner%y(2) == 3", "text == \"it's a\" // char(92) // 'b' // char(10) // char(200)"}));
  EXPECT_FALSE(holds("use m", {"third == 0.3333"}));
}

TEST_F(ModuleStubs, VariablesKeepTypeShapeAndAttributes) {
  stub(R"(module m
    real(8) :: grid(-2:5, 3)
    integer(2), allocatable :: heap(:, :, :)
    real, pointer, contiguous :: view(:)
    real, volatile :: signal
    real, protected, asynchronous :: guarded
    real :: in_common, first, second, pointee(10), unsized(*), everywhere[*]
    character(7) :: label
    common /block/ in_common
    equivalence (first, second)
    pointer (address, pointee), (address, unsized)
    end)");
  EXPECT_TRUE(holds("use m", {"kind(grid) == 8 .and. all(lbound(grid) == [-2, 1]) .and. size(grid) == 24",
                              "kind(heap) == 2 .and. rank(heap) == 3", "len(label) == 7"}));
  EXPECT_EQ(attributesOf("grid"), "PUBLIC, SAVE");
  EXPECT_EQ(attributesOf("heap"), "ALLOCATABLE, PUBLIC, SAVE");
  EXPECT_EQ(attributesOf("view"), "CONTIGUOUS, POINTER, PUBLIC, SAVE");
  EXPECT_EQ(attributesOf("guarded"), "ASYNCHRONOUS, PROTECTED, PUBLIC, SAVE");
  EXPECT_EQ(attributesOf("unsized"), "POINTER, PUBLIC, SAVE");
  for (const char* name : {"signal", "everywhere"})
    EXPECT_EQ(attributesOf(name), "PUBLIC, SAVE, VOLATILE") << name;
  for (const char* name : {"in_common", "first", "second", "pointee"})
    EXPECT_EQ(attributesOf(name), "PUBLIC, SAVE, TARGET") << name;
}

TEST_F(ModuleStubs, DerivedTypesKeepTheirComponentsAndBindings) {
  stub(R"(module m
    private :: base, area
    type, abstract :: base
      real(8) :: weight(0:2) = 1
      integer, private :: secret = 0
    end type
    type, extends(base) :: node
      class(node), pointer :: next => null()
      type(node), allocatable :: children(:)
      class(*), allocatable :: payload
    contains
      procedure :: area
      generic :: operator(.lt.) => area
    end type
    class(node), allocatable :: forest(:, :)
    contains
    integer(2) function area(self, scale)
      class(node), intent(in) :: self
      real, intent(in) :: scale
      area = 1
    end function
    end)");
  EXPECT_TRUE(holds("use m\ntype(node) :: n",
                    {"kind(n%next%children(1)%weight) == 8", "lbound(n%weight, 1) == 0", "rank(forest) == 2",
                     "kind(n%area(scale=1.0)) == 2", "kind(n < 1.0) == 2"}));
  EXPECT_FALSE(accepts("use m, only: area\nend"));
}

TEST_F(ModuleStubs, GenericsResolveAndHideIntrinsics) {
  stub(R"(module m
    private
    public :: sum, operator(>=), operator(.gt.), ramp
    interface sum; module procedure of_real, of_integer; end interface
    interface operator(>=); module procedure at_least; end interface
    interface operator(.gt.); module procedure above; end interface
    contains
    real(8) function of_real(x); real :: x(:); of_real = 0; end function
    integer(1) function of_integer(x); integer :: x(:); of_integer = 0; end function
    logical(1) function at_least(a, b); logical, intent(in) :: a, b; at_least = a; end function
    logical(2) function above(a, b); logical, intent(in) :: a, b; above = a; end function
    function ramp(n) result(r); real(8) :: r(n, 2); r = 0; end function
    end)");
  EXPECT_TRUE(holds("use m", {"kind(sum([1.0])) == 8", "kind(sum([1])) == 1", "rank(ramp(3)) == 2",
                              "kind(.true. >= .false.) == 1", "kind(.true. > .false.) == 2"}));
}

TEST_F(ModuleStubs, AnEntityReachedTwiceIsOneEntity) {
  stub(R"(module m
    type t; real :: x; end type
    real :: a(3)
    interface f; module procedure g; end interface
    contains
    real function g(x); g = x; end function
    end
    module left; use m; end
    module right; use m, renamed => t; end
    module other; integer :: a; end)",
       {"left.mod", "right.mod", "other.mod"});
  EXPECT_TRUE(accepts("use left\nuse right\ntype(t) :: p\ntype(renamed) :: q\np = q\na(1) = f(1.0)\nend"));
  EXPECT_TRUE(holds("use left, only: a\nuse other, only: b => a", {"rank(a) == 1 .and. rank(b) == 0"}));
}

TEST_F(ModuleStubs, IntrinsicModulesMayAlsoBeUsedDirectly) {
  const std::string uses = "use iso_c_binding\nuse iso_fortran_env\nuse iso_fortran_env, only: dp => real64\n"
                           "use ieee_arithmetic\nuse ieee_features\nuse omp_lib\n";
  stub("module m\n" + uses + "type(c_ptr) :: handle = c_null_ptr\nend");
  EXPECT_TRUE(accepts("use m\n" + uses + R"(real(dp), target :: x
    integer(c_int) :: i
    handle = c_loc(x)
    if (ieee_is_nan(x) .or. ieee_class(x) == ieee_quiet_nan) write (output_unit, *) omp_get_wtime()
    call omp_set_num_threads(2)
    end)"));
  EXPECT_TRUE(holds("use m", {"c_intmax_t == 8", "stat_stopped_image == 6000"}));
}

TEST_F(ModuleStubs, ARenamedIeeeGenericStillShowsItsOrigin) {
  stub("module m\nuse ieee_arithmetic, only: is_nan => ieee_is_nan\nend");
  EXPECT_TRUE(accepts("use m\nprint *, is_nan(1.0)\nend"));
  EXPECT_NE(contents(folder / "flang" / "m.mod").find("ieee_arithmetic"), std::string::npos);
}

TEST_F(ModuleStubs, SubmodulesSeeDummiesAndPrivateNames) {
  stub(R"(module m
    type t; real(8) :: x; end type
    integer(2), private :: hidden
    integer, protected :: counter
    interface
      module subroutine solve(a, n)
        type(t) :: a(0:n, 2)
      end subroutine
    end interface
    end
    submodule (m) middle
    integer(1) :: inner
    end)",
       {"m.smod", "m@middle.smod"});
  const std::string solve = "contains\nmodule procedure solve\ncounter = 1";
  const std::string dummies = "kind(a%x) == 8 .and. rank(a) == 2 .and. kind(hidden) == 2";
  EXPECT_TRUE(holds("submodule (m) leaf\n" + solve, {dummies}, "end\nend"));
  EXPECT_TRUE(holds("submodule (m:middle) leaf\n" + solve, {dummies, "kind(inner) == 1"}, "end\nend"));
}

TEST_F(ModuleStubs, MalformedFilesYieldNothing) {
  stub("module m\ntype t\nclass(t), pointer :: p(:)\nend type\nreal, parameter :: x(1) = 1.5\nend");
  const std::string good = contents(folder / "m.mod");
  EXPECT_TRUE(makeModuleStubs({{"m.mod", ""}, {"n.mod", "text"}, {"o.mod", good.substr(0, 99)}}).empty());
  EXPECT_EQ(makeModuleStubs({{"bad.mod", "text"}, {"m.mod", good}}).size(), 2U);

  std::string text(1 << 16, '\0');
  gzFile input = gzopen((folder / "m.mod").c_str(), "rb");
  text.resize(gzread(input, text.data(), text.size()));
  gzclose(input);
  size_t rejected = 0, tried = 0;
  for (size_t place = 0; place < text.size(); place += 5, ++tried) {
    std::string damaged = text;
    damaged[place] = "()'7 "[tried % 5];
    gzFile output = gzopen((folder / "damaged").c_str(), "wb1");
    gzwrite(output, damaged.data(), damaged.size());
    gzclose(output);
    rejected += makeModuleStubs({{"m.mod", contents(folder / "damaged")}}).empty();
  }
  EXPECT_GT(rejected, tried / 2);
}

} // namespace
} // namespace narabi::fortran
