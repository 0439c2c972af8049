// Rebuilds a program's units together: distributed if it asks for that and all of them allow it.
#pragma once

#include "driver/object_file.h"
#include "driver/rebuild.h"

#include <set>

namespace narabi::driver {

inline constexpr const char* whyUnreadable =
    "it joins several objects, is damaged, or was built by another version of narabi";
inline constexpr const char* whyIrreplaceable =
    "its object was joined with other code, or its symbols were changed";

struct Program {
  std::vector<Record> units;
  std::vector<llvm::StringRef> serialObjects; ///< One for each unit; empty if there is only its source.
  std::vector<std::string> unreadable;        ///< Objects whose records cannot be used.
  std::set<size_t> amended; ///< Units whose records the link has changed, so that their objects will not do.
  bool startsMpi = false;   ///< By its own calls.
  bool isSharedLibrary = false;

  /// Whether the object became a unit.
  bool add(const Object& object);
  bool wantsMpi() const;
  bool showsHpf() const;
};

/// One result for each unit. Prints their diagnostics and serves --emit. Throws Failure if there are errors.
std::vector<Rebuilt> rebuildProgram(const Program& program, const Rebuilder& rebuilder, Purpose purpose);

} // namespace narabi::driver
