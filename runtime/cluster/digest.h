// Digests, which are the same on every rank and in every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace narabi::cluster {

uint64_t digestOf(const void* data, size_t bytes, uint64_t soFar = 0);

inline uint64_t digestOf(const std::vector<int64_t>& words, uint64_t soFar = 0) {
  return digestOf(words.data(), words.size() * sizeof(int64_t), soFar);
}

} // namespace narabi::cluster
