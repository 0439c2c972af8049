#include "fetch.h"

#include "digest.h"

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

  if (!updated)
    updated = earlier ? std::make_shared<Copies>(*earlier) : std::make_shared<Copies>();
  std::vector<int64_t> words{updated->identity, direction == &Copies::sent ? 1 : 0, peer};
  for (size_t d = 0; d < box.rank(); ++d)
    for (const Span& piece : box[d].pieces())
      words.insert(words.end(), {static_cast<int64_t>(d), piece.first, piece.last, piece.step});
  updated->identity = static_cast<int64_t>(digestOf(words));
  // A forgotten box is merely sent again.
  constexpr size_t MostRemembered = 32;
  Boxes& passed = ((*updated).*direction)[peer];
  std::erase_if(passed, [&](const Box& copy) { return box.contains(copy); });
  if (passed.size() == MostRemembered)
    passed.erase(passed.begin());
  passed.push_back(box);
}

} // namespace narabi::cluster
