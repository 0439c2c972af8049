// Where arrays lie among the ranks of a cluster, and what statements that every rank runs need of them.
#pragma once

#include <string>
#include <vector>

namespace narabi::ir {

/// Of an array that may be spread over the ranks.
struct Placement {
  /// As NarabiLifetime.
  enum class Lifetime { Lasting, Own, Borrowed };
  /// As NarabiAxis, in integer expressions of the user's scope. Empty bounds stand for those of `dimension`.
  struct Axis {
    /// As NarabiFormat.
    enum class Format { Block, Cyclic, GenBlock, Indirect };
    int dimension = -1;
    std::string stride = "1";
    std::string offset = "0";
    std::string lower;
    std::string upper;
    std::string blockSize = "0";
    std::string ranks = "0";
    Format format = Format::Block;
    std::string table; ///< The array that GEN_BLOCK or INDIRECT names.

    bool operator==(const Axis& other) const {
      return dimension == other.dimension && stride == other.stride && offset == other.offset &&
             lower == other.lower && upper == other.upper && blockSize == other.blockSize &&
             format == other.format && table == other.table;
    }
  };

  Lifetime lifetime = Lifetime::Lasting;
  std::vector<Axis> axes; ///< Empty if only other scopes know the mapping.
  /// The axes of the other mappings that it may have, if it is DYNAMIC or inherits its mapping. `axes` then
  /// holds only for want of another.
  std::vector<Axis> otherAxes;
  bool isAlias = false; ///< It is another name for part of a mapped array.
};

/// What the directives before it say of a loop, in the user's names.
struct Assertion {
  bool independent = false;
  std::vector<std::string> fresh;
  std::vector<std::string> reductions;
  std::string home;
  /// INDEX_REUSE: where `reuseCondition` holds, these are subscripted as they were the last time.
  std::vector<std::string> reused;
  std::string reuseCondition;
};

} // namespace narabi::ir
