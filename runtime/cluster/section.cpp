#include "section.h"

namespace narabi::cluster {

std::optional<Section> Section::find(const ArrayWords& words, const Geometry& array, int64_t offset) {
  if (words.header->elementBytes != array.elementBytes || offset < 0 || offset >= array.bytes() ||
      offset % array.elementBytes != 0)
    return std::nullopt;
  Section section(words.geometry().bounds);
  if (offset == 0 && words.has(array))
    return section;
  section.corner = array.elementAt(offset / array.elementBytes);
  for (size_t d = 0; d < words.rank(); ++d) {
    Direction found;
    int64_t strideBytes = array.elementBytes;
    for (int along = 0; words.extent(d) > 1 && along < static_cast<int>(array.bounds.rank()); ++along) {
      const int64_t step = words.stride(d) / strideBytes;
      const int64_t end = section.corner[along].first + step * (words.extent(d) - 1);
      if (words.stride(d) % strideBytes == 0 && end >= 0 && end <= array.bounds[along].last &&
          std::ranges::count(section.directions, along, &Direction::dimension) == 0)
        found = {along, step};
      strideBytes *= array.bounds[along].count();
    }
    if (words.extent(d) > 1 && found.dimension < 0)
      return std::nullopt;
    section.directions.push_back(found);
  }
  return section;
}

Box Section::inArray(const Box& ofSection) const {
  if (directions.empty())
    return ofSection;
  if (ofSection.empty())
    return Box(corner.rank());
  Box box = corner;
  for (size_t d = 0; d < directions.size(); ++d)
    if (const auto [along, step] = directions[d]; along >= 0)
      box[along] = ofSection[d].image(step, corner[along].first, corner[along].first);
  return box;
}

Box Section::inSection(const Box& ofArray) const {
  if (directions.empty())
    return ofArray;
  const Box common = inArray(bounds).within(ofArray);
  if (common.empty())
    return Box(bounds.rank());
  Box box = bounds;
  for (size_t d = 0; d < directions.size(); ++d)
    if (const auto [along, step] = directions[d]; along >= 0)
      box[d] = common[along].preimage(step, corner[along].first);
  return box;
}

} // namespace narabi::cluster
