// Rewrites the parts of HPF that are not comments as Fortran, with every line and column where it was.
#pragma once

#include "driver/statements.h"

namespace narabi::driver {

/// A quick test. If it fails, there is nothing for HpfSyntax to find.
bool mayHaveHpfSyntax(llvm::StringRef text);

class HpfSyntax {
public:
  HpfSyntax(llvm::StringRef text, const fortran::Dialect& dialect);

  bool hasExtrinsics() const { return extrinsics; }

  /// A reference to NUMBER_OF_PROCESSORS or PROCESSORS_SHAPE.
  struct Inquiry {
    size_t offset;
    bool isShape;
  };
  const std::vector<Inquiry>& inquiries() const { return found; }

  /// A USE of HPF_LIBRARY or HPF_LOCAL_LIBRARY.
  struct LibraryUse {
    std::string module;
    bool passesAllOn; ///< The users of the module that holds it may see any routine.
  };
  const std::vector<LibraryUse>& libraryUses() const { return uses; }

  const std::vector<Statement>& statements() const { return all; }

  /// The first `variable` inquiries give the number of ranks at run time, and the others are constant.
  std::string lowered(size_t variable) const;
  /// With constant inquiries, and every letter at its old offset.
  std::string loweredInPlace() const;

private:
  void blankExtrinsic(const Statement& statement);
  void blankInquiries(llvm::StringRef name, bool isShape);
  void findLibraryUse(size_t index);
  void blank(const Statement& statement, size_t start, size_t end);

  std::string text; ///< Without EXTRINSIC prefixes, and with empty parentheses for each inquiry.
  fortran::Dialect dialect;
  std::vector<Statement> all;
  bool extrinsics = false;
  std::vector<Inquiry> found;
  std::vector<LibraryUse> uses;
};

} // namespace narabi::driver
