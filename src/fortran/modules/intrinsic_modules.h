// Which entities of gfortran's intrinsic modules are the same in Flang's.
#pragma once

#include "fortran/modules/gfortran_module.h"

#include <optional>
#include <string>

namespace narabi::fortran::modules {

struct IntrinsicEntity {
  std::string module, name;

  /// The USE statement that makes it visible as localName.
  std::string importAs(const std::string& localName) const;
};

/// Flang's entity for a symbol. A stub that re-exports it can then be used beside the intrinsic module.
/// There is none where Flang lacks it or gives it another value: gfortran's own is translated instead.
std::optional<IntrinsicEntity> flangEntity(const Symbol& symbol);

/// Flang's generic of that name, if it stands in for this specific procedure of gfortran's.
std::optional<IntrinsicEntity> flangGeneric(const std::string& name, const Symbol& specific);

bool isIeeeModule(std::string_view module);

} // namespace narabi::fortran::modules
