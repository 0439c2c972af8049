// Whether the arrays that steer a nest's subscripts have changed.
#pragma once

#include "places.h"
#include "request.h"

#include <optional>

namespace narabi::cluster {

/// Reads a NarabiSteering in place.
class Steering {
public:
  explicit Steering(const int64_t* words);

  /// Of the scalars, and the arrays' shapes.
  uint64_t digest() const { return shapeDigest; }
  bool isAsserted() const { return asserted; }

  /// Names an array's contents if it is guarded, alike on all ranks.
  struct Stamp {
    int64_t guard = 0, offset = 0;
    bool operator==(const Stamp&) const = default;
  };
  std::vector<Stamp> stamps;

  /// Of this rank's share of an array. The shares cover it. Nothing if its end is not known.
  std::optional<uint64_t> digestOfShare(size_t array) const;

private:
  std::vector<std::pair<NarabiTrust, ArrayWords>> arrays;
  uint64_t shapeDigest;
  bool asserted;
};

} // namespace narabi::cluster
