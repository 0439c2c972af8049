// Savings that NARABI_RUN_WITHOUT turns off, so that their worth can be measured.
#pragma once

namespace narabi::cluster {

enum class Saving {
  Fusion,    ///< All that a schedule has for one peer travels as one message.
  Reuse,     ///< Schedules and transfers are set up once, and then only fired.
  Placement, ///< Iterations run on the rank that makes them cheapest.
};

/// The variable must be the same on all ranks. An unknown word in it ends the job.
bool uses(Saving saving);

} // namespace narabi::cluster
