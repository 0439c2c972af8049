// User-defined derived-type I/O. The library calls the user's procedures only where it runs, so the leader
// tells its followers of each call, and they make it too.
#pragma once

#include "gfortran.h"

#include <span>

namespace narabi::outside {

/// A variable with defined I/O.
struct DefinedObject {
  char* address; ///< Of a ClassObject, except for a namelist object that is not polymorphic.
  void* procedure;
  void* typeTable; ///< If `address` is not that of a ClassObject.
};

/// What to give the library in place of the objects' own procedures.
void* relayingProcedure(const Transfer& parent);

/// While one exists, the relaying procedure serves its objects.
class DefinedIo {
public:
  DefinedIo(Transfer& parent, std::span<const DefinedObject> objects);
  DefinedIo(const DefinedIo&) = delete;
  ~DefinedIo();

  /// Calls `real` if the statement runs here, and otherwise makes the calls that the leader's library makes.
  template <class Real> void run(Real real) {
    if (follows()) {
      followCalls();
    } else {
      real();
      endCalls();
    }
  }

  struct Call;
  void relay(Call& call);

private:
  bool follows() const;
  void followCalls();
  void endCalls();
  size_t indexOf(const ClassObject& argument) const;

  Transfer& parent_;
  std::span<const DefinedObject> objects_;
  DefinedIo* enclosing_;
};

} // namespace narabi::outside
