// Every rank runs the library's generator, from the same state.
#pragma once

namespace narabi::outside {

/// Gives all ranks the leader's state.
void agreeOnSeed();

} // namespace narabi::outside
