// Messages that their receivers do not expect.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace narabi::cluster {

/// By peer. None is empty, or for this rank.
using Letters = std::map<int, std::vector<int64_t>>;

/// Every rank calls this. Ranks learn who writes to them in a logarithmic number of rounds, which carry
/// nothing about pairs with no letter.
Letters exchangeLetters(const Letters& outgoing);

} // namespace narabi::cluster
