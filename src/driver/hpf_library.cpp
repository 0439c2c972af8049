#include "driver/hpf_library.h"

#include "driver/cache.h"
#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/process.h"
#include "library/catalogue.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace narabi::driver {
namespace {

using llvm::formatv;

constexpr int highestRank = 7;

/// A row of the catalogue.
struct Function {
  llvm::StringRef routine, form, tag, specific;

  std::string generic() const {
    const auto [operation, rest] = routine.split('_');
    return (operation + "_" + rest.split('_').first).str();
  }
};

#define NARABI_ROW(tag, Type, routine, form, ...) {#routine, #form, #tag, NARABI_SPECIFIC(routine, tag)},
constexpr Function functions[] = {NARABI_FUNCTIONS(NARABI_ROW)};
constexpr Function bitLengths[] = {NARABI_INTEGERS(NARABI_ROW, ilen, elemental, )};

/// `length` is that of a character type.
std::string typeOf(llvm::StringRef tag, const std::string& length = "*") {
  const std::map<char, std::string> starts = {{'i', "integer("},
                                              {'r', "real("},
                                              {'c', "complex("},
                                              {'l', "logical("},
                                              {'s', "character(" + length + ","}};
  return starts.at(tag.front()) + tag.drop_front().str() + ")";
}

/// The interface of one specific procedure. A specific for each type and rank of each argument would make
/// millions, so only the argument that decides the result is declared in full.
class Interface {
public:
  void add(const std::string& name, const std::string& type, const std::string& shape,
           const char* attributes) {
    names.push_back(name);
    declarations += formatv("{0}{1}::{2}{3}\n", type, attributes, name, shape);
  }
  void input(const std::string& name, const std::string& type = "type(*)",
             const std::string& shape = "(..)") {
    add(name, type, shape, ",intent(in)");
  }
  void options(const Arguments& optional) {
    for (const std::string& name : optional)
      add(name, "type(*)", "(..)", ",intent(in),optional");
  }

  std::string function(const char* prefix, const std::string& name, const std::string& type,
                       const std::string& shape) const {
    return formatv("{0} module function {1}({2}) result(r)\n{3}{4}::r{5}\nend\n", prefix, name,
                   llvm::join(names, ","), declarations, type, shape);
  }
  std::string subroutine(const std::string& name) const {
    return formatv("pure module subroutine {0}({1})\n{2}end\n", name, llvm::join(names, ","), declarations);
  }

private:
  Arguments names;
  std::string declarations;
};

std::string interfaceOf(const Function& function, int rank) {
  const llvm::StringRef form = function.form;
  const bool takesLogicals = form.starts_with("logical") || form.starts_with("count");
  const bool isScatter = form.ends_with("Scatter");
  const std::string first = takesLogicals ? "mask" : "array";
  const std::string model = isScatter ? "base" : first;
  Arguments extents;
  for (int d = 1; d <= rank; ++d)
    extents.push_back(formatv("size({0},{1},8)", model, d));

  Interface interface;
  if (isScatter)
    interface.input(first, takesLogicals ? "type(*)" : typeOf(function.tag));
  interface.input(model, typeOf(function.tag), "(" + llvm::join(Arguments(rank, ":"), ",") + ")");
  for (int d = 1; isScatter && d <= rank; ++d)
    interface.input("indx" + std::to_string(d));
  if (form == "maskedScatter")
    interface.options({"mask"});
  else if (form == "maskedScan")
    interface.options({"dim", "mask", "segment", "exclusive"});
  else if (form == "copyScan")
    interface.options({"dim", "segment"});
  else if (form.ends_with("Scan"))
    interface.options({"dim", "segment", "exclusive"});
  else if (form == "sort")
    interface.options({"dim"});
  else if (form == "gradeAlong")
    interface.input("dim");
  else if (form == "grade")
    extents = {std::to_string(rank), "size(array,kind=8)"};

  const bool counts = form == "countScan" || form.starts_with("grade");
  return interface.function("pure", function.specific.str() + std::to_string(rank),
                            counts ? "integer" : typeOf(function.tag, "len(" + model + ")"),
                            "(" + llvm::join(extents, ",") + ")");
}

/// The runtime takes each answer by descriptor, so a scalar one has an assumed rank.
std::string inquiryInterface(const std::string& routine, Interface interface, const Arguments& answers) {
  for (const llvm::StringRef name : answers) {
    const bool isScalar =
        matches(name, {"identity_map", "ncopies", "number_aligned", "local"}) || name.ends_with("_rank");
    interface.add(name.str(),
                  name == "axis_type"                        ? "character(*)"
                  : matches(name, {"identity_map", "local"}) ? "logical"
                                                             : "integer",
                  isScalar ? "(..)" : "(:)", ",intent(inout),optional");
  }
  return interface.subroutine("narabi_" + routine);
}

Interface about(const std::string& subject) {
  Interface interface;
  interface.input(subject);
  return interface;
}

/// The interfaces of each generic name.
using Generics = std::map<std::string, std::string>;

void addInquiries(Generics& generics, const std::string& prefix, const std::string& alignee,
                  const std::string& distributee) {
  const auto add = [&](const std::string& routine, const std::string& subject, const Arguments& answers) {
    generics[routine] = inquiryInterface(routine, about(subject), answers);
  };
  add(prefix + "_alignment", alignee, {"lb", "ub", "stride", "axis_map", "identity_map", "ncopies"});
  add(prefix + "_template", alignee,
      {"template_rank", "lb", "ub", "axis_type", "axis_info", "number_aligned"});
  add(prefix + "_distribution", distributee,
      {"axis_type", "axis_info", "processors_rank", "processors_shape"});
}

Generics globalRoutines() {
  Generics generics;
  for (const Function& function : functions)
    for (int rank = 1; rank <= highestRank; ++rank)
      generics[function.generic()] += interfaceOf(function, rank);
  for (const Function& function : bitLengths) {
    Interface interface;
    interface.input("i", typeOf(function.tag), "");
    generics["ilen"] +=
        interface.function("elemental", function.specific.str() + "0", typeOf(function.tag), "");
  }
  addInquiries(generics, "hpf", "alignee", "distributee");
  return generics;
}

/// A function whose result is a vector has a specific for each kind of default integer.
Generics localRoutines(int integerKind) {
  Generics generics;
  const auto addScalar = [&](const std::string& routine, const Interface& interface) {
    generics[routine] += interface.function("pure", "narabi_" + routine, "integer", "");
  };
  const auto addVector = [&](const std::string& routine, const Interface& interface) {
    generics[routine] += interface.function("pure", formatv("narabi_{0}_{1}", routine, integerKind),
                                            "integer,allocatable", "(:)");
  };
  const auto with = [](Interface interface, const char* name, const char* attributes,
                       const char* shape = "(..)", const char* type = "integer") {
    interface.add(name, type, shape, attributes);
    return interface;
  };
  constexpr const char *in = ",intent(in)", *optional = ",intent(in),optional", *out = ",intent(out)";
  const Interface array = about("array");
  const Interface along = with(array, "dim", in);

  addScalar("my_processor", {});
  addScalar("global_size", with(array, "dim", optional));
  addVector("global_shape", about("source"));
  for (const char* routine : {"global_lbound", "global_ubound"}) {
    addScalar(routine, along);
    addVector(routine, array);
  }
  addScalar("local_blkcnt", with(along, "proc", optional));
  // No caller has a DIM of this type. It keeps PROC from second place, where the two would be ambiguous.
  addVector("local_blkcnt", with(with(array, "dim", optional, "", "type(narabi_absent)"), "proc", optional));
  for (const char* routine : {"local_lindex", "local_uindex"})
    addVector(routine, with(along, "proc", optional));

  const auto addSubroutine = [&](const std::string& routine, const Interface& interface) {
    generics[routine] = interface.subroutine("narabi_" + routine);
  };
  addSubroutine("abstract_to_physical", with(with(array, "index", in, "(:)"), "proc", out));
  addSubroutine("physical_to_abstract", with(with(array, "proc", in), "index", out, "(:)"));
  addSubroutine("local_to_global", with(with(array, "l_index", in, "(:)"), "g_index", out, "(:)"));
  generics["global_to_local"] = inquiryInterface("global_to_local", with(array, "g_index", in, "(:)"),
                                                 {"l_index", "local", "ncopies", "procs"});
  addInquiries(generics, "global", "array", "array");
  return generics;
}

std::string moduleSource(const std::string& module, const std::vector<Statement>& statements, bool isWhole,
                         int integerKind) {
  const bool isLocal = module == "hpf_local_library";
  std::string source = "module " + module + "\nprivate\n" + (isLocal ? "type narabi_absent\nend type\n" : "");
  const auto isNamed = [&](llvm::StringRef name, llvm::StringRef start) {
    return llvm::any_of(statements, [&](const Statement& statement) {
      return llvm::StringRef(statement.letters).starts_with(start) &&
             llvm::StringRef(statement.letters).contains(name);
    });
  };
  // Fortran has since adopted these, so only a USE that lists one needs it.
  for (const char* name : {"leadz", "popcnt", "poppar", "iall", "iany", "iparity", "parity"})
    if (!isLocal && isNamed(name, "use"))
      source += formatv("intrinsic::{0}\npublic::{0}\n", name);
  for (const auto& [name, interfaces] : isLocal ? localRoutines(integerKind) : globalRoutines())
    if (isWhole || isNamed(name, ""))
      source += formatv("public::{0}\ninterface {0}\n{1}end interface\n", name, interfaces);
  return source + "end\n";
}

} // namespace

std::string libraryModule(const std::string& module, const std::vector<Statement>& statements, bool isWhole,
                          int defaultIntegerKind, const BackEnd& backEnd, const std::string& folder) {
  const std::string source = moduleSource(module, statements, isWhole, defaultIntegerKind);
  const Cache cache;
  const std::string key =
      digest(flatten(source, defaultIntegerKind, backEnd.compiler(), fileStamp(backEnd.compiler())));
  if (std::optional<std::string> cached = unpack<std::string>(cache.load(key).value_or("")))
    return std::move(*cached);

  writeFile(joinPath(folder, module + ".f90"), source);
  Arguments words = {backEnd.driver(), "-fsyntax-only", "-ffree-line-length-none", module + ".f90"};
  if (defaultIntegerKind == sizeof(int64_t))
    words.emplace_back("-fdefault-integer-8");
  const Ending ending = runCaptured({.words = words, .folder = folder});
  std::optional<std::string> bytes = readFile(joinPath(folder, module + ".mod"));
  if (!ending.succeeded() || !bytes)
    throw Failure("gfortran cannot compile the module " + llvm::StringRef(module).upper() + ":\n" +
                  ending.errors);
  cache.store(key, pack(*bytes));
  return std::move(*bytes);
}

Arguments withHpfLibrary(Arguments line, const std::vector<LinkInput>& inputs) {
  const auto callsLibrary = [](const Object& object) {
    return object.bytes.contains(NARABI_MODULE_PREFIX "narabi_") ||
           object.bytes.contains(NARABI_LOCAL_MODULE_PREFIX "narabi_");
  };
  if (llvm::none_of(inputs,
                    [&](const LinkInput& input) { return llvm::any_of(input.file.objects, callsLibrary); }))
    return line;
  // An archive that is named twice may give up members at its second place, so the library goes late.
  const auto afterInputs = line.begin() + static_cast<ptrdiff_t>(inputs.back().position) + 1;
  const auto place = std::find(afterInputs, line.end(), "-lgfortran");
  line.insert(place == line.end() ? afterInputs : place,
              {"--push-state", "--no-whole-archive", supportFile("libnarabi_hpf_library.a"), "--pop-state"});
  return line;
}

} // namespace narabi::driver
