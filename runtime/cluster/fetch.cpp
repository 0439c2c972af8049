#include "fetch.h"

namespace narabi::cluster {

void Transfers::add(Messages& messages, std::map<int, Boxes> Copies::* direction, int peer, const Box& box) {
  if (box.empty() || geometry.elementBytes == 0)
    return;
  Boxes missing{box};
  if (const Copies* known = updated ? updated.get() : earlier.get())
    if (const auto passed = (known->*direction).find(peer); passed != (known->*direction).end())
      for (const Box& copy : passed->second)
        subtract(missing, copy);
  if (missing.empty())
    return;
  for (const Box& part : missing)
    messages.add(peer, geometry.patchOf(array, part));

  if (!updated) {
    updated = earlier ? std::make_shared<Copies>(*earlier) : std::make_shared<Copies>();
    updated->identity = newIdentity();
  }
  // A forgotten box is merely sent again.
  constexpr size_t MostRemembered = 32;
  Boxes& passed = ((*updated).*direction)[peer];
  std::erase_if(passed, [&](const Box& copy) { return box.contains(copy); });
  if (passed.size() == MostRemembered)
    passed.erase(passed.begin());
  passed.push_back(box);
}

} // namespace narabi::cluster
