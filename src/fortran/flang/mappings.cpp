#include "fortran/flang/mappings.h"

#include "ir/print.h"

#include "flang/Evaluate/fold.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

#include <algorithm>
#include <sstream>

namespace narabi::fortran {

using semantics::Attr;
using semantics::Scope;
using Axis = ir::Placement::Axis;
using Lifetime = ir::Placement::Lifetime;

namespace {

constexpr int longestAlignmentChain = 16;

bool isUnit(const Scope& scope) {
  return scope.kind() == Scope::Kind::Module || scope.kind() == Scope::Kind::MainProgram ||
         scope.kind() == Scope::Kind::Subprogram || scope.kind() == Scope::Kind::BlockData ||
         scope.kind() == Scope::Kind::DerivedType;
}

const Scope* unitAround(const Scope& scope, std::size_t offset, const SourceMap& map) {
  for (const Scope& child : scope.children()) {
    const parser::CharBlock range = child.sourceRange();
    if (isUnit(child) && !child.IsModuleFile() && !range.empty() && map.begin(range) <= offset &&
        offset < map.end(range)) {
      const Scope* inner = unitAround(child, offset, map);
      return inner ? inner : &child;
    }
  }
  return nullptr;
}

const Symbol* find(const Scope& scope, const std::string& name) {
  const Symbol* symbol = scope.FindSymbol(parser::CharBlock(name));
  return symbol ? &symbol->GetUltimate() : nullptr;
}

/// A module stub may put `__12_` before a name.
std::string trueName(const Symbol& symbol) {
  const std::string name = symbol.name().ToString();
  return name.rfind("__", 0) == 0 ? name.substr(name.find('_', 2) + 1) : name;
}

const Scope& unitOf(const Symbol& symbol) {
  return semantics::GetProgramUnitContaining(symbol.owner());
}

int positionOf(const Symbol& dummy) {
  const Symbol* procedure = dummy.owner().symbol();
  const auto* details = procedure ? procedure->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (!details)
    return -1;
  const auto& dummies = details->dummyArgs();
  const auto found = std::find(dummies.begin(), dummies.end(), &dummy);
  return found == dummies.end() ? -1 : static_cast<int>(found - dummies.begin());
}

Lifetime lifetimeOf(const Symbol& array) {
  if (semantics::IsDummy(array) || semantics::IsFunctionResult(array))
    return Lifetime::Borrowed;
  const bool lasts = unitOf(array).kind() != Scope::Kind::Subprogram || semantics::IsSaved(array) ||
                     semantics::IsAllocatable(array) || semantics::FindCommonBlockContaining(array);
  return lasts ? Lifetime::Lasting : Lifetime::Own;
}

/// "/name/ offset size", or empty.
std::string placeInCommon(const Symbol& symbol) {
  const Symbol* block = semantics::FindCommonBlockContaining(symbol);
  return block ? "/" + block->name().ToString() + "/ " + std::to_string(symbol.offset()) + " " +
                     std::to_string(symbol.size())
               : "";
}

/// Whether it shares storage with one of `places`, other than as that very array.
bool straddles(const Symbol& symbol, const std::set<std::string>& places) {
  const std::string own = placeInCommon(symbol);
  return std::any_of(places.begin(), places.end(), [&](const std::string& place) {
    std::string block;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::istringstream(place) >> block >> offset >> size;
    return own.rfind(block, 0) == 0 && (own != place || symbol.Rank() == 0) &&
           offset < symbol.offset() + symbol.size() && symbol.offset() < offset + size;
  });
}

/// Null if it can be mapped.
const char* whyUnmappable(const Symbol& array) {
  if (array.owner().IsDerivedType())
    return "it is a component";
  if (!array.has<semantics::ObjectEntityDetails>() || !lowerType(evaluate::DynamicType::From(array)))
    return "it is not numeric or logical";
  if (array.attrs().HasAny({Attr::POINTER, Attr::TARGET}) || semantics::FindEquivalenceSet(array) ||
      array.test(Symbol::Flag::CrayPointee))
    return "other names may reach it";
  if (array.attrs().HasAny({Attr::PARAMETER, Attr::VOLATILE, Attr::ASYNCHRONOUS, Attr::BIND_C}) ||
      array.Corank() > 0)
    return "of its attributes";
  if (semantics::IsAssumedSizeArray(array) || array.get<semantics::ObjectEntityDetails>().IsAssumedRank())
    return "its size is not known";
  if (lifetimeOf(array) != Lifetime::Lasting && hasEntries(array.owner()))
    return "its procedure has ENTRY statements";
  return nullptr;
}

/// `text` with each name replaced by what `change` makes of it; empty if that is empty for any.
template <class Change> std::string withNames(const std::string& text, const Change& change) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() && (std::isalnum(text[end]) || text[end] == '_' || text[end] == '$'))
      ++end;
    end = std::max(end, at + 1);
    const std::string word = text.substr(at, end - at);
    const std::string changed =
        std::isalpha(word[0]) ? change(word, end < text.size() && text[end] == '(') : word;
    if (changed.empty())
      return "";
    result += changed;
    at = end;
  }
  return result;
}

/// With named constants replaced by their values; empty if it is not an integer expression that is safe to
/// evaluate at any time.
std::string folded(const std::string& text, const Scope& scope) {
  static const std::set<std::string> functions = {"size", "lbound", "ubound", "min", "max", "mod"};
  bool inquires = false;
  return withNames(text, [&](const std::string& name, bool isCall) -> std::string {
    const Symbol* symbol = find(scope, name);
    const bool isInquired = std::exchange(inquires, isCall && (name == "size" || name.find("bound") == 1));
    if (isCall)
      return functions.count(name) != 0 && (!symbol || symbol->attrs().test(Attr::INTRINSIC)) ? name : "";
    const auto* object = symbol ? symbol->detailsIf<semantics::ObjectEntityDetails>() : nullptr;
    if (!object || symbol->attrs().HasAny({Attr::OPTIONAL, Attr::ALLOCATABLE, Attr::POINTER}))
      return "";
    if (isInquired)
      return object->IsArray() && !semantics::IsAssumedSizeArray(*symbol) ? name : "";
    const auto type = lowerType(evaluate::DynamicType::From(*symbol));
    if (!type || !type->isInteger() || object->IsArray())
      return "";
    const auto value =
        symbol->attrs().test(Attr::PARAMETER) ? evaluate::ToInt64(object->init()) : std::nullopt;
    return value ? "(" + std::to_string(*value) + ")" : name;
  });
}

std::string times(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == "1" ? b : b == "1" ? a : "(" + a + ")*(" + b + ")";
}

std::string plus(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == "0" ? b : b == "0" ? a : a + "+(" + b + ")";
}

std::string minus(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? "" : a == b ? "0" : a + "-(" + b + ")";
}

/// Keeps only the expressions for which `usable` holds. Mappings are advice, so an axis that lacks any is cut
/// by the array's own bounds.
template <class Usable> std::vector<Axis> restricted(std::vector<Axis> axes, const Usable& usable) {
  const auto isUsable = [&](const std::string& text) { return !text.empty() && usable(text); };
  for (Axis& axis : axes) {
    for (std::string* hint : {&axis.blockSize, &axis.ranks})
      *hint = isUsable(*hint) ? *hint : "0";
    if (isUsable(axis.stride) && isUsable(axis.offset) && isUsable(axis.lower) && isUsable(axis.upper))
      continue;
    const std::string bound = axis.dimension < 0 ? "0" : "";
    axis = {axis.dimension, "1", "0", bound, bound, axis.blockSize, axis.ranks};
  }
  return axes;
}

std::string describe(const std::vector<Axis>& axes) {
  std::vector<std::string> parts;
  for (const Axis& axis : axes) {
    const std::string cut = axis.lower.empty() ? "its own bounds" : "`" + axis.lower + ":" + axis.upper + "`";
    const std::string position = plus(times(axis.stride, "i"), axis.offset);
    if (axis.dimension >= 0)
      parts.push_back("dimension " + std::to_string(axis.dimension + 1) + " in blocks of " + cut +
                      (position == "i" ? "" : ", at `" + position + "`"));
  }
  return "It is spread by " + ir::join(parts, ", and ") + ".";
}

} // namespace

Mappings::Mappings(const hpf::Directives& directives, const Scope& global, const SourceMap& map,
                   const hpf::Facts& facts, bool distributes, ir::ClusterView& view)
    : source(map), facts(facts), distributes(distributes), view(view) {
  for (const hpf::Directive& directive : directives.directives) {
    if (const Scope* scope = unitAround(global, directive.offset, map))
      attach(directive, *scope);
    else
      complain(directive.offset, "this directive is outside any program unit, and is ignored");
  }
  for (const auto& [key, entry] : distributions)
    this->map(key, entry.second);
  for (const auto& [key, entry] : alignments)
    this->map(key, entry.second);
  std::sort(view.mappings.begin(), view.mappings.end(), [](const auto& a, const auto& b) {
    return std::tie(a.location.line, a.subject) < std::tie(b.location.line, b.subject);
  });
}

void Mappings::complain(std::size_t offset, std::string message, bool isError) {
  const auto same = [&](const ir::Warning& other) {
    return other.offset == offset && other.message == message;
  };
  if (std::none_of(view.warnings.begin(), view.warnings.end(), same))
    view.warnings.push_back({offset, std::move(message), isError});
}

template <class T>
void Mappings::declare(Table<T>& table, const T& what, const Scope& scope, std::size_t offset) {
  const Key key{&scope, what.name};
  const bool maps = std::is_same_v<T, hpf::Distribute> || std::is_same_v<T, hpf::Align>;
  if (table.count(key) != 0 || (maps && distributions.count(key) + alignments.count(key) != 0))
    complain(offset, "`" + what.name + "` is " + (maps ? "mapped" : "declared") + " twice", true);
  else
    table[key] = {what, offset};
}

void Mappings::attach(const hpf::Directive& directive, const Scope& scope) {
  if (const auto* what = std::get_if<hpf::Template>(&directive.kind))
    declare(templates, *what, scope, directive.offset);
  else if (const auto* grid = std::get_if<hpf::Processors>(&directive.kind))
    declare(processors, *grid, scope, directive.offset);
  else if (const auto* distribute = std::get_if<hpf::Distribute>(&directive.kind))
    declare(distributions, *distribute, scope, directive.offset);
  else if (const auto* align = std::get_if<hpf::Align>(&directive.kind))
    declare(alignments, *align, scope, directive.offset);
  else if (!std::holds_alternative<hpf::Hint>(directive.kind))
    attachToLoop(directive);
}

void Mappings::attachToLoop(const hpf::Directive& directive) {
  const std::string_view text = source.text;
  // In free form too, a directive that starts in column 1 starts with `!`.
  const auto isComment = [&](std::size_t line) {
    const std::size_t first = text.find_first_not_of(" \t", line);
    return std::string_view("!#\n").find(text[first]) != std::string_view::npos ||
           (source.fixedForm && first == line && !std::isdigit(text[first]));
  };
  std::size_t line = text.find('\n', directive.offset) + 1;
  while (line < text.size() && isComment(line))
    line = text.find('\n', line) + 1;
  auto& assertion = assertions[line];
  if (!assertion)
    assertion = std::make_shared<ir::Assertion>();
  if (const auto* independent = std::get_if<hpf::Independent>(&directive.kind))
    *assertion = {true, independent->fresh, independent->reductions,
                  independent->home ? independent->home->name : assertion->home};
  else
    assertion->home = std::get<hpf::OnHome>(directive.kind).home.name;
}

std::shared_ptr<const ir::Assertion> Mappings::assertionAt(std::size_t offset) const {
  const std::size_t line = source.text.rfind('\n', offset) + 1;
  const auto found = assertions.find(line);
  const bool isFirst = source.text.find_first_not_of(" \t", line) == offset;
  return found != assertions.end() && isFirst ? found->second : nullptr;
}

Mappings::Key Mappings::resolve(const Scope& scope, const std::string& name) const {
  const auto declares = [&](const Key& key) { return templates.count(key) + processors.count(key) != 0; };
  for (const Scope* outer = &scope; !outer->IsTopLevel(); outer = &outer->parent())
    if (declares({outer, name}))
      return {outer, name};
  if (const Symbol* symbol = find(scope, name))
    return {&symbol->owner(), symbol->name().ToString()};
  // Flang knows nothing of templates, so any module's will do.
  for (const Scope& unit : scope.context().globalScope().children())
    if (unit.IsModule() && declares({&unit, name}))
      return {&unit, name};
  return {&scope, name};
}

std::vector<hpf::Bounds> Mappings::shapeOf(const Key& key) const {
  const auto& [scope, name] = key;
  std::vector<hpf::Bounds> shape;
  if (const auto found = templates.find(key); found != templates.end()) {
    for (const hpf::Bounds& bounds : found->second.first.shape)
      shape.push_back({folded(bounds.lower, *scope), folded(bounds.upper, *scope)});
    return shape;
  }
  const Symbol* symbol = find(*scope, name);
  const auto* object = symbol ? symbol->detailsIf<semantics::ObjectEntityDetails>() : nullptr;
  for (int d = 0; object && d < symbol->Rank(); ++d) {
    const auto bound = [&](const semantics::Bound& declared, const char* inquiry) {
      const auto value = declared.GetExplicit() ? evaluate::ToInt64(*declared.GetExplicit()) : std::nullopt;
      return value ? std::to_string(*value)
                   : folded(inquiry + ("(" + key.second + "," + std::to_string(d + 1) + ")"), *key.first);
    };
    shape.push_back(
        {bound(object->shape()[d].lbound(), "lbound"), bound(object->shape()[d].ubound(), "ubound")});
  }
  return shape;
}

Mappings::Axes Mappings::axesOf(const Key& key, int depth) {
  if (const auto found = distributions.find(key); found != distributions.end())
    return distributed(key, found->second.first, found->second.second);
  if (const auto found = alignments.find(key); found != alignments.end())
    return aligned(key, found->second.first, found->second.second, depth);
  const Symbol* symbol = find(*key.first, key.second);
  const auto fact = symbol && symbol->owner().IsModule()
                        ? facts.moduleArrays.find({trueName(*symbol), symbol->Rank()})
                        : facts.moduleArrays.end();
  return fact == facts.moduleArrays.end() ? Axes{} : fact->second;
}

Mappings::Axes Mappings::distributed(const Key& key, const hpf::Distribute& distribute, std::size_t offset) {
  std::vector<hpf::Bounds> shape = shapeOf(key);
  std::vector<hpf::Format> formats = distribute.formats;
  if (formats.empty() && !shape.empty()) {
    formats.resize(shape.size(), {hpf::Format::Kind::Collapsed, ""});
    formats.back().kind = hpf::Format::Kind::Block;
  }
  if (!shape.empty() && shape.size() != formats.size()) {
    complain(offset,
             "`" + key.second + "` has " + std::to_string(shape.size()) + " dimensions, but " +
                 std::to_string(formats.size()) + " are distributed",
             true);
    return {};
  }
  shape.resize(formats.size());
  Axes axes;
  for (std::size_t d = 0; d < formats.size(); ++d)
    if (formats[d].kind != hpf::Format::Kind::Collapsed)
      axes.push_back(
          {static_cast<int>(d), "1", "0", shape[d].lower, shape[d].upper,
           formats[d].kind == hpf::Format::Kind::Block ? folded(formats[d].argument, *key.first) : ""});
  const auto grid = processors.find(resolve(*key.first, distribute.onto));
  if (grid == processors.end())
    return axes;
  const std::vector<hpf::Bounds>& extents = grid->second.first.shape;
  if (extents.size() != axes.size())
    complain(offset,
             "`" + distribute.onto + "` has " + std::to_string(extents.size()) + " dimensions, but " +
                 std::to_string(axes.size()) + " of `" + key.second + "` are distributed onto it",
             true);
  for (std::size_t i = 0; i < std::min(axes.size(), extents.size()); ++i)
    axes[i].ranks = plus(
        minus(folded(extents[i].upper, *grid->first.first), folded(extents[i].lower, *grid->first.first)),
        "1");
  return axes;
}

Mappings::Axes Mappings::aligned(const Key& key, const hpf::Align& align, std::size_t offset, int depth) {
  using Kind = hpf::AlignSubscript::Kind;
  const Scope& scope = *key.first;
  const Key target = resolve(scope, align.target);
  const std::vector<hpf::Bounds> own = shapeOf(key);
  std::vector<hpf::Bounds> theirs = shapeOf(target);
  std::vector<hpf::AlignSubscript> subscripts = align.subscripts;
  for (std::size_t d = 0; align.subscripts.empty() && d < (align.rank > 0 ? align.colons.size() : own.size());
       ++d)
    subscripts.push_back({Kind::Triplet, align.rank > 0 ? align.colons[d] : static_cast<int>(d), "1", ""});
  const bool ranksFit =
      (align.rank == 0 || align.rank == static_cast<int>(own.size())) &&
      (theirs.empty() || theirs.size() == subscripts.size()) &&
      std::all_of(subscripts.begin(), subscripts.end(), [&](const auto& subscript) {
        return subscript.kind > Kind::Triplet || subscript.dimension < static_cast<int>(own.size());
      });
  if (!ranksFit || depth > longestAlignmentChain) {
    complain(offset,
             ranksFit ? "`" + key.second + "` is aligned, in the end, with itself"
                      : "the dimensions of `" + key.second + "` and `" + align.target +
                            "` do not match this alignment",
             true);
    return {};
  }
  theirs.resize(subscripts.size());
  Axes axes = axesOf(target, depth + 1);
  if (axes.empty() && !find(scope, align.target) && distributions.count(target) == 0 && !subscripts.empty() &&
      templates.count(target) == 0) {
    complain(offset,
             "`" + align.target + "` is not declared in this file, so its last dimension is taken as BLOCK");
    axes = {{static_cast<int>(subscripts.size()) - 1}};
  }
  for (Axis& axis : axes) {
    if (axis.dimension < 0 || axis.dimension >= static_cast<int>(subscripts.size()))
      continue;
    const hpf::AlignSubscript& subscript = subscripts[axis.dimension];
    // One copy of a replicated array counts as its owner's, and the other ranks keep what they fetch.
    const std::string start =
        subscript.offset.empty() ? theirs[axis.dimension].lower : folded(subscript.offset, scope);
    const std::string stride = folded(subscript.stride, scope);
    const std::string shift =
        subscript.kind == Kind::Triplet ? minus(start, times(own[subscript.dimension].lower, stride)) : start;
    axis.offset = plus(times(axis.stride, shift), axis.offset);
    axis.stride = times(axis.stride, stride);
    axis.dimension = subscript.kind <= Kind::Triplet ? subscript.dimension : -1;
  }
  return axes;
}

void Mappings::map(const Key& key, std::size_t offset) {
  const Symbol* symbol = templates.count(key) == 0 ? find(*key.first, key.second) : nullptr;
  if (symbol && symbol->Rank() == 0)
    return;
  if (!symbol && alignments.count(key) != 0)
    return complain(offset, "`" + key.second + "` is not declared", true);
  if (!symbol && templates.count(key) == 0)
    return complain(offset, "`" + key.second + "` is not declared by this program unit, so it is not mapped");
  const Axes axes = restricted(axesOf(key, 0), [](const std::string&) { return true; });
  const Symbol* unit = key.first->symbol();
  const auto* subprogram = unit ? unit->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (!symbol || (subprogram && subprogram->isInterface()))
    return;
  const char* obstacle =
      &symbol->owner() != key.first ? "it is declared in another scope" : whyUnmappable(*symbol);
  const bool spreads =
      std::any_of(axes.begin(), axes.end(), [](const Axis& axis) { return axis.dimension >= 0; });
  ir::Decision decision{source.lines.locate(offset), unit ? unit->name().ToString() : "",
                        "mapping of " + key.second};
  if (spreads && obstacle) {
    complain(offset, "every rank keeps all of `" + key.second + "`, because " + obstacle);
    decision.obstacles = {std::string("Every rank keeps all of it, because ") + obstacle + "."};
  } else if (spreads) {
    mapped[symbol] = axes;
    publish(*symbol, axes);
    decision.techniques = {"mapped"};
    decision.actions = {describe(axes)};
  } else {
    decision.obstacles = {"None of its dimensions is distributed, so every rank keeps all of it."};
  }
  view.mappings.push_back(decision);
}

void Mappings::publish(const Symbol& array, const Axes& axes) {
  if (semantics::FindCommonBlockContaining(array))
    view.facts.push_back(hpf::commonBlockFact(placeInCommon(array)));
  if (array.owner().IsModule())
    view.facts.push_back(hpf::moduleArrayFact(
        trueName(array), array.Rank(), restricted(axes, [](const std::string& text) {
          return std::none_of(text.begin(), text.end(), [](char c) { return std::isalpha(c); });
        })));
  else if (const int position = positionOf(array); position >= 0)
    view.facts.push_back(hpf::dummyFact(array.owner().symbol()->name().ToString(), position));
  else
    view.facts.emplace_back(hpf::localArrayFact);
}

bool Mappings::isWatched(const Symbol& array) const {
  if (!array.has<semantics::ObjectEntityDetails>() || array.owner().IsDerivedType() ||
      semantics::IsNamedConstant(array) || !lowerType(evaluate::DynamicType::From(array)))
    return false;
  return mapped.count(&array) != 0 || facts.commonBlocks.count(placeInCommon(array)) != 0 ||
         (array.owner().IsModule() && facts.moduleArrays.count({trueName(array), array.Rank()}) != 0) ||
         (positionOf(array) >= 0 && takesSpread(*array.owner().symbol(), positionOf(array)));
}

ir::Placement Mappings::place(const Symbol& array, const Scope& scope) const {
  ir::Placement placement{lifetimeOf(array)};
  // Forgetting it when the frame of an internal procedure ends would lose the host's data.
  if (placement.lifetime == Lifetime::Own && &array.owner() != &scope)
    placement.lifetime = Lifetime::Borrowed;
  if (array.owner().IsModule() && !whyUnmappable(array)) {
    if (const auto fact = facts.moduleArrays.find({trueName(array), array.Rank()});
        fact != facts.moduleArrays.end())
      placement.axes = fact->second;
  } else if (const auto found = mapped.find(&array); found != mapped.end()) {
    placement.axes = restricted(found->second, [&](const std::string& text) {
      return withNames(text, [&](const std::string& name, bool) {
               return find(scope, name) == find(array.owner(), name) ? name : "";
             }) == text;
    });
  }
  return placement;
}

const ir::Placement* Mappings::placementOf(const Symbol& symbol, const Scope& scope) {
  const Symbol& array = symbol.GetUltimate();
  const Symbol* root = &array;
  while (const auto* associate = root ? root->detailsIf<semantics::AssocEntityDetails>() : nullptr) {
    root = associate->expr() && evaluate::IsVariable(*associate->expr())
               ? evaluate::GetFirstSymbol(*associate->expr())
               : nullptr;
    root = root ? &root->GetUltimate() : nullptr;
  }
  if (distributes && root && straddles(*root, facts.commonBlocks))
    view.whyNotDistributable = "`" + trueName(*root) + "` lies over a mapped array in COMMON";
  if (!distributes || !root || root->Rank() == 0 || !isWatched(*root))
    return nullptr;
  const auto key = std::make_pair(&array, &scope);
  if (placements.count(key) == 0)
    placements[key] = root == &array ? place(array, scope) : ir::Placement{Lifetime::Lasting, {}, true};
  return &placements[key];
}

bool Mappings::takesSpread(const Symbol& procedure, int position) const {
  const Symbol& ultimate = procedure.GetUltimate();
  return !semantics::IsDummy(ultimate) && !semantics::IsPointer(ultimate) &&
         !ultimate.has<semantics::GenericDetails>() &&
         facts.dummies.count({trueName(ultimate), position}) != 0;
}

bool Mappings::needsFrame(const Scope& scope) {
  return distributes && std::any_of(mapped.begin(), mapped.end(), [&](const auto& entry) {
           return &entry.first->owner() == &scope && lifetimeOf(*entry.first) != Lifetime::Lasting;
         });
}

} // namespace narabi::fortran
