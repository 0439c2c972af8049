// A call of an EXTRINSIC(HPF_LOCAL) procedure, to which each rank passes its own part of each mapped array.
#pragma once

#include "ir/cluster.h"

namespace narabi::distribute {

/// `statement` is a Group with the subject localCallSubject.
ir::Preamble callLocally(const ir::Stmt& statement);

} // namespace narabi::distribute
