#include "driver/old_dialect.h"

#include "driver/flag_policy.h"
#include "driver/hpf_syntax.h"
#include "driver/repairs.h"
#include "fortran/hpf/directives.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace narabi::driver {
namespace {

namespace hpf = fortran::hpf;

/// A repair that does not remove its error would be made again and again.
constexpr int mostSteps = 200;

class Repairer {
public:
  Repairer(Record& record, const Recompiler& recompiler)
      : record(record), recompiler(recompiler), dialect(dialectOf(record.flags)), complaints(askGfortran()) {}

  /// One kind of repair at a time, since a statement that is rejected causes false errors in later ones.
  /// False if there is no more to do.
  bool takeStep() {
    if (complaints.empty())
      return false;
    const bool hasOldConstants = llvm::any_of(complaints, [](const Complaint& each) {
      return llvm::StringRef(each.message).contains("-invalid-boz");
    });
    return (hasOldConstants && allow("invalid-boz", "Fortran has no such use of a hexadecimal constant")) ||
           llvm::any_of(std::array{dropRepeatedType, addSequence, supplyInterface, dropIntent, dropPure},
                        [&](auto repair) { return apply(repair); }) ||
           allow("argument-mismatch", "these arguments do not match the procedure's");
  }

  bool supplyInterfaces() {
    bool hasSupplied = false;
    for (int step = 0; step < mostSteps && apply(supplyInterface); ++step)
      hasSupplied = true;
    // The interfaces may repeat the caller's types.
    if (hasSupplied)
      apply(addSequence);
    return hasSupplied;
  }

private:
  std::vector<Complaint> askGfortran() const {
    return recompiler.complaintsAbout(HpfSyntax(record.text, dialect).loweredInPlace());
  }

  /// Each place is mentioned once, however many times a file includes it.
  void warn(size_t offset, const std::string& message) {
    const std::string warning = hpf::render({offset, false, message}, record.text);
    if (!llvm::StringRef(record.warnings).contains(warning))
      record.warnings += warning;
  }

  /// Gives gfortran -fallow-`what`, if the user has not forbidden that and it removes an error.
  bool allow(const std::string& what, const std::string& fault) {
    const std::string flag = "-fallow-" + what;
    if (anyMatching(record.flags, {flag, "-fno-allow-" + what}))
      return false;
    record.flags.push_back(flag);
    std::vector<Complaint> left = askGfortran();
    const auto cured =
        llvm::find_if(complaints, [&](const Complaint& each) { return !llvm::is_contained(left, each); });
    if (cured == complaints.end()) {
      record.flags.pop_back();
      return false;
    }
    warn(cured->offset, fault + ", so the file is compiled with " + flag);
    complaints = std::move(left);
    return true;
  }

  bool apply(std::optional<Repair> (*repairOf)(const Fault&)) {
    const Scopes scopes(record.text, dialect);
    Edits edits;
    std::set<std::pair<size_t, std::string>> made;
    for (const Complaint& complaint : complaints) {
      const std::optional<Repair> repair =
          scopes.statements.empty() ? std::nullopt : repairOf({record.text, dialect, scopes, complaint});
      if (repair && !made.contains({repair->offset, repair->warning}) && edits.merge(repair->edits))
        made.emplace(repair->offset, repair->warning);
    }
    if (made.empty())
      return false;
    for (const auto& [offset, warning] : made)
      warn(offset, warning);
    record.text = edits.appliedTo(record.text, dialect);
    complaints = askGfortran();
    return true;
  }

  Record& record;
  const Recompiler& recompiler;
  const fortran::Dialect dialect;
  std::vector<Complaint> complaints;
};

} // namespace

void repairOldDialect(Record& record, const Recompiler& recompiler) {
  const fortran::Dialect dialect = dialectOf(record.flags);
  if (!record.mpi && !hpf::hasDirectives(record.text, dialect) &&
      !(mayHaveHpfSyntax(record.text) && HpfSyntax(record.text, dialect).hasExtrinsics()))
    return;
  Repairer repairer(record, recompiler);
  for (int step = 0; step < mostSteps && repairer.takeStep();)
    ++step;
}

bool supplyInterfaces(Record& record, const Recompiler& recompiler) {
  return Repairer(record, recompiler).supplyInterfaces();
}

} // namespace narabi::driver
