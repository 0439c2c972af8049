// The BLOCK, in the user's own scope, that tries an outline.
#pragma once

#include "emit/user_scope.h"
#include "ir/kernel.h"

namespace narabi::emit {

void writeCallSite(const ir::Outline& outline, const SiteNames& site, Writer& out);

} // namespace narabi::emit
