#include "passes.h"

#include "narabi_cluster.h"
#include "stored_plan.h"

#include <vector>

namespace narabi::cluster {
namespace {

int64_t loopsBegun = 0;

/// For each loop that is running, outermost first.
std::vector<int64_t>& passesBegun() {
  static auto* const counts = new std::vector<int64_t>;
  return *counts;
}

} // namespace

Pass currentPass() {
  return passesBegun().empty() ? Pass{} : Pass{loopsBegun, passesBegun().front() <= 1};
}

} // namespace narabi::cluster

using namespace narabi::cluster;

void narabi_begin_passes() {
  loopsBegun += passesBegun().empty() ? 1 : 0;
  passesBegun().push_back(0);
}

void narabi_next_pass(int64_t* ends) {
  *ends = ++passesBegun().back() > 1 && onlyInspects();
}

void narabi_end_passes() {
  passesBegun().pop_back();
}
