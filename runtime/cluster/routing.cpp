#include "routing.h"

#include "letters.h"
#include "savings.h"
#include "world.h"

#include <ranges>
#include <utility>

namespace narabi::cluster {
namespace {

/// For each access that `wants`, sends the places on one side of its route to the other side of each peer's.
template <class Wants>
void post(std::vector<Route>& routes, std::map<int, Places> Route::* from, std::map<int, Places> Route::* to,
          Wants wants) {
  Letters letters;
  for (size_t access = 0; access < routes.size(); ++access)
    for (const auto& [peer, places] : routes[access].*from) {
      if (!wants(access) || peer == rank())
        continue;
      Words& letter = letters[peer];
      letter.insert(letter.end(), {static_cast<int64_t>(access), std::ssize(places.words)});
      letter.insert(letter.end(), places.words.begin(), places.words.end());
    }
  for (const auto& [peer, letter] : exchangeLetters(letters))
    for (auto next = letter.begin(); next != letter.end(); next += 2 + next[1])
      (routes[next[0]].*to)[peer].words.assign(next + 2, next + 2 + next[1]);
}

std::map<int, Words> byOwner(const Words& elements, const Ownership& owners) {
  std::map<int, Words> parts;
  for (auto next = elements.begin(); next != elements.end();) {
    const auto [owner, last] = owners.stretchFrom(*next);
    const auto end = std::find_if(next, elements.end(), [last](int64_t element) { return element > last; });
    Words& part = parts[owner];
    part.insert(part.end(), std::exchange(next, end), end);
  }
  return parts;
}

/// One plain copy is faster than picking out most of what it covers.
bool isNearlyWhole(const Words& elements, const Ownership& owners) {
  return 2 * (elements.back() - elements.front()) < 3 * std::ssize(elements) &&
         owners.stretchFrom(elements.front()).last >= elements.back() && uses(Saving::Fusion);
}

bool isReadAfterStore(const Plan& plan, size_t store, Marks& stored, const std::vector<Route>& routes) {
  bool found = false;
  for (const int runner : plan.active) {
    const auto touchedBy = [&](size_t access) {
      const auto places = routes[access].served.find(runner);
      return places == routes[access].served.end() ? Words{} : places->second.elements();
    };
    for (size_t load = 0; load < routes.size(); ++load)
      if (load != store && plan.noted[load].array == plan.noted[store].array)
        found = found || std::ranges::any_of(touchedBy(load), [&](int64_t at) { return stored.holds(at); });
    stored.add(touchedBy(store));
  }
  stored.take();
  return found;
}

void keepLastStores(const Plan& plan, Route& route, Marks& storedLater) {
  for (const int runner : std::views::reverse(plan.active)) {
    const auto places = route.served.find(runner);
    if (places == route.served.end())
      continue;
    Words elements = places->second.elements();
    std::erase_if(elements, [&](int64_t element) { return storedLater.holds(element); });
    storedLater.add(elements);
    places->second = Places::of(elements);
  }
  storedLater.take();
}

} // namespace

void routeStage(const Plan& plan, int64_t stage, std::span<Marks> notes, std::vector<Route>& routes) {
  const auto isOfStage = [&](size_t access) { return plan.noted[access].stage == stage; };
  for (size_t access = 0; access < routes.size(); ++access) {
    if (!isOfStage(access) || !plan.noted[access].owners)
      continue;
    const Ownership& owners = *plan.noted[access].owners;
    const bool isContested = plan.noted[access].isContested;
    const bool isExact = isContested || plan.noted[access].mode == NarabiWrite;
    for (const auto& [owner, elements] : byOwner(notes[access].take(), owners)) {
      if (owner != rank())
        routes[access].remote[owner] = !isExact && isNearlyWhole(elements, owners)
                                           ? Places::between(elements.front(), elements.back())
                                           : Places::of(elements);
      else if (isContested)
        routes[access].served[owner] = Places::of(elements);
    }
  }
  post(routes, &Route::remote, &Route::served, isOfStage);
}

bool settleStores(const Plan& plan, Marks& marks, std::vector<Route>& routes) {
  const auto isStore = [&](size_t access) {
    return plan.noted[access].mode == NarabiWrite && plan.noted[access].isContested;
  };
  bool stores = false, loadsToo = false, conflicts = false;
  for (size_t access = 0; access < routes.size(); ++access) {
    if (!isStore(access))
      continue;
    stores = true;
    marks.makeRoom(plan.noted[access].owners->geometry.bounds.count());
    if (std::ranges::count(plan.noted, plan.noted[access].array, &NotedAccess::array) > 1) {
      loadsToo = true;
      conflicts = conflicts || isReadAfterStore(plan, access, marks, routes);
    }
    keepLastStores(plan, routes[access], marks);
  }
  if (loadsToo && std::ranges::max(gatherWords({conflicts ? 1 : 0})) != 0)
    return false;
  for (Route& route : routes)
    route.served.erase(rank());
  if (stores)
    post(routes, &Route::served, &Route::remote, isStore);
  return true;
}

} // namespace narabi::cluster
