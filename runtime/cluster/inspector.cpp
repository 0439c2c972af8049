#include "inspector.h"

#include "digest.h"
#include "routing.h"
#include "stored_plan.h"
#include "world.h"

namespace narabi::cluster {
namespace {

int64_t lastStageOf(const Plan& plan) {
  return std::ranges::max_element(plan.noted, {}, &NotedAccess::stage)->stage;
}

uint64_t keyOf(const BoundPlan& bound, const Steering& steering) {
  const std::array digests{bound.digest(), bound.plan().homeDigest, steering.digest()};
  uint64_t key = digestOf(digests.data(), sizeof digests);
  for (const NotedAccess& access : bound.plan().noted)
    key = access.owners ? digestOf(&access.owners->digest, sizeof key, key) : key;
  return key;
}

/// Whether to move all of the arrays costs less than to find out which elements are needed.
bool boxesPay(const Nest& nest) {
  int64_t elements = 0;
  for (const NotedAccess& access : nest.noted) {
    if (access.mode == NarabiWrite)
      return false;
    elements += access.elements;
  }
  return elements <= nest.allIterations.count() / size() * std::ssize(nest.noted);
}

int64_t contentsOf(const BoundPlan& bound, int array) {
  return bound.entryOf(array) ? bound.entryOf(array)->contents : 0;
}

} // namespace

void Inspector::begin(const int64_t* words, const int64_t* steeringWords) {
  const int64_t* header = words;
  const NarabiNest& nest = take<NarabiNest>(header).front();
  auto known = sites.find(nest.site);
  site =
      &(known != sites.end() ? known : sites.emplace(nest.site, Site{PatternCache(nest.site)}).first)->second;
  bound = &plans.find(words);
  request = bound->words();
  task = Task::None;
  current = nullptr;
  if (site->runsWithBoxes > 0 && boxesPay(bound->decoded())) {
    --site->runsWithBoxes;
    site->patterns.passOver();
    return adopt(withBoxes);
  }

  const Steering steering(steeringWords);
  current = &site->patterns.find(keyOf(*bound, steering), steering);
  adopt(current->variant);
  constexpr int64_t MostDoublings = 6;
  const int64_t changes = site->patterns.changesInRow;
  site->runsWithBoxes = changes < 2 || onlyInspects() ? 0 : int64_t{1} << std::min(changes, MostDoublings);
  if (++current->uses == 1 && !current->isStored) {
    for (int array = 0; array < nest.arrays; ++array)
      current->firstContents.push_back(contentsOf(*bound, array));
    return beginInspection();
  }
  inspections.fromPlan += current->uses == 1 ? 1 : 0;
  current->executor.gather(*current, *bound);
  // By the second use it is known that the pattern lasts, and which arrays change.
  if (current->uses == 2 && !current->isStored && !onlyInspects())
    considerBalance();
}

void Inspector::adopt(const std::shared_ptr<const Variant>& variant) {
  if (variant)
    bound = &plans.find(request.data(), variant);
  execute(bound->plan().fetch, bound->addresses());
}

void Inspector::beginInspection() {
  const std::vector<NotedAccess>& noted = bound->plan().noted;
  ++inspections.made;
  task = Task::Inspecting;
  current->executor = {};
  current->routes.assign(noted.size(), {});
  notes.resize(std::max(notes.size(), noted.size()));
  for (size_t access = 0; access < noted.size(); ++access)
    notes[access].makeRoom(noted[access].owners ? noted[access].owners->geometry.bounds.count() : 0);
}

void Inspector::endInspection() {
  task = Task::None;
  if (!settleStores(bound->plan(), notes.front(), current->routes)) {
    Variant alone{.iterations = std::vector<Span>(size())};
    alone.iterations[0] = bound->decoded().allIterations[0];
    adopt(current->variant = std::make_shared<const Variant>(std::move(alone)));
    beginInspection();
  } else if (onlyInspects()) {
    considerBalance();
  }
}

void Inspector::considerBalance() {
  if (current->variant)
    return;
  const Nest nest = bound->decoded();
  std::vector<bool> changes;
  changes.reserve(nest.arrays.size());
  for (int array = 0; array < std::ssize(nest.arrays); ++array)
    changes.push_back(nest.arrays[array].isWritten ||
                      contentsOf(*bound, array) != current->firstContents[array]);
  // With no second pass to go by, what the earlier stages read is taken to be a constant, such as a matrix.
  for (const NotedAccess& access : nest.noted)
    if (onlyInspects() && access.stage == lastStageOf(bound->plan()))
      changes[access.array] = true;
  balance = Balance::consider(*bound, *current, std::move(changes));
  task = balance ? Task::Measuring : Task::None;
}

void Inspector::endMeasuring() {
  task = Task::None;
  current->variant = balance->choose();
  balance.reset();
  if (current->variant) {
    adopt(current->variant);
    beginInspection();
  }
}

int64_t Inspector::nextStage(int64_t* strips, int64_t* own) {
  if (stage != 0 && task == Task::Inspecting) {
    routeStage(bound->plan(), stage, notes, current->routes);
    current->executor.gather(*current, *bound, stage);
  }
  if (stage != 0 && stage == lastStageOf(bound->plan())) {
    stage = 0;
    task == Task::Inspecting ? endInspection() : endMeasuring();
    constexpr int64_t MostStored = 32;
    if (task == Task::None && onlyInspects() && current->isCheckable && ++site->stored <= MostStored)
      storePattern(request.front(), *current);
  }
  if (task == Task::None)
    return 0;
  strip = 0;
  *strips = task == Task::Measuring ? std::ssize(balance->samples) : bound->plan().stripCount();
  giveOwn(own);
  return ++stage;
}

void Inspector::giveOwn(int64_t* own) const {
  const Plan& plan = bound->plan();
  for (size_t access = 0; access < plan.noted.size(); ++access) {
    const auto& owners = plan.noted[access].owners;
    Span needless = owners ? Span{} : Span{-Unbounded, Unbounded};
    if (owners && task == Task::Inspecting && !plan.noted[access].isContested &&
        !owners->parts[rank()].empty()) {
      const Box& part = owners->parts[rank()];
      for (size_t d = part.rank(); d-- > 0;)
        needless.first = needless.first * owners->geometry.bounds[d].count() + part[d].first;
      needless.last = owners->stretchFrom(needless.first).last;
    }
    *own++ = needless.first - plan.noted[access].offset;
    *own++ = needless.last - plan.noted[access].offset;
  }
}

void Inspector::nextStrip(int64_t* ranges) {
  if (task == Task::Measuring)
    giveRange(balance->samples[strip++], ranges);
  else
    bound->plan().giveStrip(strip++, ranges);
}

void Inspector::note(int64_t access, std::span<const int64_t> elements) {
  const NotedAccess& noted = bound->plan().noted[access];
  if (task == Task::Measuring)
    balance->note(strip - 1, access, elements);
  else if (noted.owners)
    notes[access].add(elements, noted.offset, noted.elements);
}

} // namespace narabi::cluster
