// Takes a nest whose accesses have stages from its request to the point where it may run.
#pragma once

#include "balance.h"
#include "pattern_cache.h"

#include <unordered_map>

namespace narabi::cluster {

class Inspector {
public:
  explicit Inspector(PlanCache& plans) : plans(plans) {}

  void begin(const int64_t* request, const int64_t* steering);

  /// As narabi_next_stage. When it gives 0, all that the nest reads has been fetched.
  int64_t nextStage(int64_t* strips, int64_t* own);

  bool isNoting() const { return stage != 0; }
  void nextStrip(int64_t* ranges);
  void note(int64_t access, std::span<const int64_t> elements);

  BoundPlan& plan() const { return *bound; }
  /// Null if the nest runs as one without stages would.
  KeptPattern* pattern() const { return current; }

private:
  struct Site {
    PatternCache patterns;
    int64_t runsWithBoxes = 0; ///< Still to come, before the next look at its pattern.
    int64_t stored = 0;
  };

  /// Turns to another way to run the nest, and fetches what that needs without stages.
  void adopt(const std::shared_ptr<const Variant>& variant);
  void beginInspection();
  /// These decide what comes after the last stage.
  void endInspection();
  void endMeasuring();
  void considerBalance();
  void giveOwn(int64_t* own) const;

  PlanCache& plans;
  std::unordered_map<int64_t, Site> sites;
  const std::shared_ptr<const Variant> withBoxes =
      std::make_shared<const Variant>(Variant{.takesBoxes = true});
  std::vector<Marks> notes; ///< By access.

  // Of the nest in hand.
  enum class Task { None, Inspecting, Measuring };
  Task task = Task::None;
  Words request;
  Site* site = nullptr;
  BoundPlan* bound = nullptr;
  KeptPattern* current = nullptr;
  std::optional<Balance> balance;
  int64_t stage = 0, strip = 0;
};

} // namespace narabi::cluster
