// The BLOCK, in the user's own scope, that tries an outline.
#pragma once

#include "emit/writer.h"
#include "ir/kernel.h"

namespace narabi::emit {

struct SiteNames {
  std::string prefix; ///< Of every name that the block declares.
  std::string block;  ///< Unique in the procedure.
  std::string result; ///< Of the variable that stands for a part of the statement.
  std::string skip;   ///< The statement that passes over the original.
};

void writeCallSite(const ir::Outline& outline, const SiteNames& site, Writer& out);

} // namespace narabi::emit
