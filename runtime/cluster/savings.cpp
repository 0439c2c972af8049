#include "savings.h"

#include "world.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace narabi::cluster {
namespace {

/// In the order of Saving.
constexpr std::array<std::string_view, 3> Names{"fusion", "reuse", "placement"};
using Savings = std::bitset<Names.size()>;

[[noreturn]] void refuse(std::string_view word) {
  std::fprintf(stderr,
               "narabi: error: NARABI_RUN_WITHOUT names '%.*s'; it takes fusion, reuse and placement, "
               "separated by commas\n",
               static_cast<int>(word.size()), word.data());
  abortJob(1);
}

Savings savingsTurnedOff() {
  const char* setting = std::getenv("NARABI_RUN_WITHOUT");
  Savings off;
  for (std::string_view rest = setting ? setting : ""; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    if (word.empty())
      continue;
    const size_t saving = std::ranges::find(Names, word) - Names.begin();
    if (saving == Names.size())
      refuse(word);
    off[saving] = true;
  }
  return off;
}

} // namespace

bool uses(Saving saving) {
  static const Savings off = savingsTurnedOff();
  return !off[static_cast<size_t>(saving)];
}

} // namespace narabi::cluster
