#include "stored_plan.h"

#include "world.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string>
#include <utility>

/// The number of ranks, where each rank's words start and the last one's end, and those words.
extern "C" [[gnu::weak]] const int64_t narabi_stored_plan[];

namespace narabi::cluster {
namespace {

// A rank's words are records: this version, a site, a length, and a pattern.
constexpr int64_t Version = 1;

const char* folder() {
  static const char* const name = std::getenv("NARABI_INSPECT");
  return name;
}

void appendToFile(const Words& words) {
  const std::string path = std::string(folder()) + "/" + std::to_string(jobRank());
  std::FILE* file = std::fopen(path.c_str(), "ab");
  if (file && std::fwrite(words.data(), WordBytes, words.size(), file) == words.size() &&
      std::fclose(file) == 0)
    return;
  std::fprintf(stderr, "narabi: error: cannot write '%s': %s\n", path.c_str(), std::strerror(errno));
  abortJob(1);
}

void put(Words& words, const std::map<int, Places>& byPeer) {
  words.push_back(std::ssize(byPeer));
  for (const auto& [peer, places] : byPeer) {
    words.insert(words.end(), {peer, std::ssize(places.words)});
    words.insert(words.end(), places.words.begin(), places.words.end());
  }
}

void get(const int64_t*& words, std::map<int, Places>& byPeer) {
  for (int64_t peers = *words++; peers > 0; --peers) {
    Places& places = byPeer[static_cast<int>(*words++)];
    const int64_t count = *words++;
    const std::span given = take<int64_t>(words, count);
    places.words.assign(given.begin(), given.end());
  }
}

Words wordsOf(const Pattern& pattern) {
  Words words{static_cast<int64_t>(pattern.key), std::ssize(pattern.digests)};
  words.insert(words.end(), pattern.digests.begin(), pattern.digests.end());
  words.push_back(pattern.variant ? 1 : 0);
  for (int runner = 0; pattern.variant && runner < size(); ++runner) {
    const std::span pieces = pattern.variant->iterations[runner].pieces();
    words.push_back(std::ssize(pieces));
    for (const Span& piece : pieces)
      words.insert(words.end(), {piece.first, piece.last, piece.step});
  }
  words.push_back(std::ssize(pattern.routes));
  for (const Route& route : pattern.routes) {
    put(words, route.remote);
    put(words, route.served);
  }
  return words;
}

Pattern patternAt(const int64_t* words) {
  Pattern pattern{static_cast<uint64_t>(*words++)};
  pattern.digests.resize(*words++);
  for (uint64_t& digest : pattern.digests)
    digest = *words++;
  if (*words++ != 0) {
    Variant variant;
    for (int runner = 0; runner < size(); ++runner) {
      SpanBuilder own;
      for (int64_t pieces = *words++; pieces > 0; --pieces, words += 3)
        own.add({words[0], words[1], words[2]});
      variant.iterations.push_back(own.take());
    }
    pattern.variant = std::make_shared<const Variant>(std::move(variant));
  }
  pattern.routes.resize(*words++);
  for (Route& route : pattern.routes) {
    get(words, route.remote);
    get(words, route.served);
  }
  return pattern;
}

} // namespace

bool onlyInspects() {
  return folder() != nullptr;
}

void beginPlanFile() {
  if (onlyInspects())
    appendToFile({});
}

void storePattern(int64_t site, const Pattern& pattern) {
  Words words = wordsOf(pattern);
  words.insert(words.begin(), {Version, site, std::ssize(words)});
  appendToFile(words);
}

std::vector<Pattern> storedPatterns(int64_t site) {
  if (narabi_stored_plan == nullptr || onlyInspects())
    return {};
  if (narabi_stored_plan[0] != size()) {
    reportMisfit();
    return {};
  }
  const int64_t* const starts = narabi_stored_plan + 1;
  const int64_t* const all = starts + size() + 1;
  std::vector<Pattern> patterns;
  const int64_t* const end = all + starts[rank() + 1];
  for (const int64_t* record = all + starts[rank()]; end - record > 3 && end - record >= 3 + record[2];
       record += 3 + record[2])
    if (record[0] == Version && record[1] == site)
      patterns.push_back(patternAt(record + 3));
  // A rank may have been stopped before it wrote its last.
  patterns.resize(std::ranges::min(gatherWords({std::ssize(patterns)})));
  return patterns;
}

void reportMisfit() {
  static bool isReported = false;
  if (std::exchange(isReported, true) || rank() != 0)
    return;
  if (narabi_stored_plan[0] != size())
    std::fprintf(stderr,
                 "narabi: note: the plan is for %" PRId64 " ranks, so this run on %d inspects for itself\n",
                 narabi_stored_plan[0], size());
  else
    std::fputs("narabi: note: the plan does not fit this run's data, so the run inspects for itself\n",
               stderr);
}

} // namespace narabi::cluster
