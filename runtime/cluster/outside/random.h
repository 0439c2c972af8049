// Every rank runs the library's generator, from the same state.
#pragma once

namespace narabi::outside {

/// Gives all ranks the leader's state.
void agreeOnSeed();

/// Between these, the rank draws numbers of its own, which the global program's state determines.
void beginOwnSequence();
void resumeCommonSequence();

} // namespace narabi::outside
