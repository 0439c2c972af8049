#include "pattern.h"

#include "world.h"

#include <ranges>
#include <utility>

namespace narabi::cluster {
namespace {

void addTo(Messages& messages, const std::map<int, Places>& byPeer, const NotedAccess& access) {
  for (const auto& [peer, places] : byPeer)
    for (Patch& patch : peer == rank() ? std::vector<Patch>{}
                                       : places.patches(access.array, access.owners->geometry.elementBytes))
      messages.add(peer, std::move(patch));
}

} // namespace

void Executor::gather(const Pattern& pattern, const BoundPlan& bound, int64_t lastStage) {
  const std::vector<NotedAccess>& noted = bound.plan().noted;
  gathered.resize(noted.size());
  stale.assign(noted.size(), 0);
  for (size_t route = 0; route < noted.size(); ++route)
    if (const SpreadArray* entry = bound.entryOf(noted[route].array);
        entry && noted[route].mode == NarabiRead && noted[route].stage <= lastStage)
      stale[route] = static_cast<char>(std::exchange(gathered[route], entry->contents) != entry->contents);
  const auto [found, isNew] = gathers.try_emplace(stale);
  for (size_t route = 0; isNew && route < noted.size(); ++route)
    if (stale[route] != 0) {
      addTo(found->second.receives, pattern.routes[route].remote, noted[route]);
      addTo(found->second.sends, pattern.routes[route].served, noted[route]);
    }
  execute(found->second, bound.addresses());
}

void Executor::prepare(const Pattern& pattern, const BoundPlan& bound) {
  const std::vector<NotedAccess>& noted = bound.plan().noted;
  for (size_t route = 0; !isPrepared && route < noted.size(); ++route) {
    const NotedAccess& access = noted[route];
    if (access.mode == NarabiRead)
      continue;
    Schedule& delivery = deliveries[access.merge];
    delivery.merge = access.merge;
    addTo(delivery.sends, pattern.routes[route].remote, access);
    addTo(delivery.receives, pattern.routes[route].served, access);
  }
  for (const auto& [merge, delivery] : deliveries)
    for (const Message& message : delivery.sends)
      for (size_t at = 0; !isPrepared && merge != Merge::Replace && at < message.patches.size(); ++at)
        zeroings.push_back({message.patches[at], merge});
  isPrepared = true;
  for (const auto& [patch, merge] : zeroings)
    fillWithIdentity(patch, bound.addresses(), merge);
}

void Executor::deliver(const BoundPlan& bound) const {
  for (const Schedule& delivery : std::views::values(deliveries))
    execute(delivery, bound.addresses());
}

} // namespace narabi::cluster
