// REDISTRIBUTE and REALIGN. What is aligned with what, and how that is distributed, is taken from the latest
// directives above in the text.
#include "fortran/flang/mappings.h"

#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using semantics::Scope;

std::vector<Mappings::Key> Mappings::chainOf(const Key& key) const {
  std::vector<Key> chain = {key};
  for (auto next = alignments.find(key); next != alignments.end() && chain.size() <= longestAlignmentChain;
       next = alignments.find(chain.back()))
    chain.push_back(resolve(*next->second.scope, next->second.what.target));
  return chain;
}

void Mappings::follow(const std::vector<std::pair<const hpf::Directive*, const Scope*>>& directives) {
  const Table<hpf::Distribute> declaredDistributions = distributions;
  const Table<hpf::Align> declaredAlignments = alignments;
  for (const auto& [directive, scope] : directives) {
    const auto* distribute = std::get_if<hpf::Distribute>(&directive->kind);
    const auto* align = std::get_if<hpf::Align>(&directive->kind);
    if ((!distribute && !align) || !extrinsicKindOf(*scope).empty())
      continue;
    const std::string& name = distribute ? distribute->name : align->name;
    const Key key = resolve(*scope, name);
    if (templates.count(key) == 0 && !find(*scope, name)) {
      complain(directive->offset, "`" + name + "` is not declared in this file, so it is not remapped");
      continue;
    }
    distributions.erase(key);
    alignments.erase(key);
    if (distribute)
      distributions[key] = {*distribute, directive->offset, scope};
    else
      alignments[key] = {*align, directive->offset, scope};
    noteRemap(key, *scope, directive->offset);
    for (const auto& [other, entry] : distribute ? alignments : Table<hpf::Align>{})
      if (chainOf(other).back() == key)
        noteRemap(other, *scope, directive->offset);
  }
  distributions = declaredDistributions;
  alignments = declaredAlignments;
}

void Mappings::noteRemap(const Key& key, const Scope& scope, std::size_t offset) {
  const Symbol* array = templates.count(key) == 0 ? find(*key.first, key.second) : nullptr;
  const Symbol* seen = array ? scope.FindSymbol(parser::CharBlock(trueName(*array))) : nullptr;
  if (!seen || &seen->GetUltimate() != array || array->Rank() == 0)
    return;
  Axes axes =
      hpf::restricted(axesOf(key, 0), [&](const std::string& text) { return !folded(text, scope).empty(); });
  for (ir::Placement::Axis& axis : axes)
    axis.table = asTable(axis.table, scope);
  remaps.push_back({offset, &scope, seen, axes});
  if (key.first->IsModuleFile())
    view.facts.push_back(
        hpf::moduleArrayFact(trueName(*array), array->Rank(), hpf::withoutNames(axes), true));
  else
    dynamic.emplace(key, offset);
}

Mappings::Axes Mappings::otherAxesOf(const Symbol& array, const Key& key, const Axes& declared) const {
  Axes axes;
  for (const Remap& remap : remaps)
    if (&remap.array->GetUltimate() == &array)
      axes.insert(axes.begin(), remap.axes.begin(), remap.axes.end());
  const std::vector<Key> chain = chainOf(key);
  const bool isDynamic =
      std::any_of(chain.begin(), chain.end(), [&](const Key& one) { return dynamic.count(one) != 0; });
  // Other procedures may have remapped these in ways that no fact tells of.
  if (isDynamic && (semantics::IsDummy(array) || semantics::FindCommonBlockContaining(array))) {
    const Axes each = hpf::blocksOfEach(array.Rank());
    axes.insert(axes.begin(), each.begin(), each.end());
  } else if (isDynamic && axes.empty() && array.owner().IsModule() && declared.empty()) {
    axes = {{array.Rank() - 1}};
  }
  if (isDynamic ||
      std::any_of(declared.begin(), declared.end(), [](const auto& axis) { return !axis.table.empty(); }))
    axes.insert(axes.begin(), declared.begin(), declared.end());
  return axes;
}

} // namespace narabi::fortran
