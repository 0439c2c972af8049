#include "fortran/flang/mappings.h"

#include "ir/local_call.h"

#include "flang/Evaluate/fold.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"

#include <algorithm>

namespace narabi::fortran {

using semantics::Attr;
using semantics::Scope;
using Axis = ir::Placement::Axis;
using Lifetime = ir::Placement::Lifetime;
using hpf::minus;
using hpf::plus;
using hpf::times;

namespace {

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

/// Whether it shares storage with one of `places`, other than as that very array.
bool straddles(const Symbol& symbol, const std::set<std::string>& places) {
  const std::string own = placeInCommon(symbol);
  return std::any_of(places.begin(), places.end(), [&](const std::string& place) {
    return ir::namesOverlap(own, place) && (own != place || symbol.Rank() == 0);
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

/// In the terms of hpf/local_dummies.h. What cannot be evaluated stays empty, for calls to refuse.
hpf::Axes forCallers(hpf::Axes axes, const Scope& scope) {
  for (Axis& axis : axes) {
    axis.ranks = axis.ranks.empty() ? "0" : axis.ranks;
    for (std::string* text :
         {&axis.stride, &axis.offset, &axis.lower, &axis.upper, &axis.blockSize, &axis.ranks, &axis.table})
      *text = hpf::withNames(*text, [&](const std::string& name, bool) {
        const Symbol* symbol = find(scope, name);
        return symbol && positionOf(*symbol) >= 0 ? "@" + std::to_string(positionOf(*symbol)) : name;
      });
  }
  return axes;
}

} // namespace

std::string folded(const std::string& text, const Scope& scope) {
  static const std::set<std::string> functions = {"size", "lbound", "ubound", "min", "max", "mod"};
  bool inquires = false;
  return hpf::withNames(text, [&](const std::string& name, bool isCall) -> std::string {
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

std::string asTable(const std::string& text, const Scope& scope) {
  const bool isConstructor = text.rfind("(/", 0) == 0 || text.rfind('[', 0) == 0;
  if (isConstructor)
    return text.find('.') == std::string::npos ? folded(text, scope) : "";
  const Symbol* table = find(scope, text);
  const auto type = table && table->has<semantics::ObjectEntityDetails>()
                        ? lowerType(evaluate::DynamicType::From(*table))
                        : std::nullopt;
  return type && type->isInteger() && table->Rank() == 1 && !semantics::IsAssumedSizeArray(*table) ? text
                                                                                                   : "";
}

Mappings::Mappings(const hpf::Directives& directives, const Scope& global, const SourceMap& map,
                   const hpf::Facts& facts, bool distributes, ir::ClusterView& view)
    : facts(facts), distributes(distributes), source(map), view(view) {
  std::vector<std::pair<const hpf::Directive*, const Scope*>> executable;
  for (const hpf::Directive& directive : directives.directives) {
    const Scope* scope = unitAround(global, directive.offset, map);
    if (!scope)
      complain(directive.offset, "this directive is outside any program unit, and is ignored");
    else if (directive.remaps)
      executable.emplace_back(&directive, scope);
    else
      attach(directive, *scope);
  }
  follow(executable);
  std::map<Key, std::size_t> named;
  const auto name = [&](const auto& table) {
    for (const auto& [key, entry] : table)
      named.emplace(key, entry.offset);
  };
  name(distributions);
  name(alignments);
  named.insert(dynamic.begin(), dynamic.end());
  for (const auto& [key, offset] : named)
    this->map(key, offset);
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
    table[key] = {what, offset, &scope};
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
  else if (const auto* hint = std::get_if<hpf::Hint>(&directive.kind))
    attachHint(*hint, directive.offset, scope);
  else
    attachToLoop(directive, scope);
}

void Mappings::attachHint(const hpf::Hint& hint, std::size_t offset, const Scope& scope) {
  if (hint.keyword == "execute")
    repeating.insert(lineAfter(offset));
  for (const std::string& name : hint.names) {
    if (hint.keyword == "dynamic" || hint.keyword == "inherit")
      dynamic.emplace(Key{&scope, name}, offset);
    else if (hint.keyword == "extrinsic")
      extrinsics[&scope] = name;
  }
  if (hint.keyword != "extrinsic" || extrinsicKindOf(scope) != "hpf_local")
    return;
  if (scope.kind() == Scope::Kind::Subprogram && scope.symbol())
    view.facts.push_back(hpf::fact({"local", trueName(*scope.symbol())}));
  for (const Scope& child : scope.children())
    if (scope.IsModule() && child.kind() == Scope::Kind::Subprogram && child.symbol())
      view.facts.push_back(hpf::fact({"local", trueName(*child.symbol())}));
}

std::string Mappings::extrinsicKindOf(const Scope& scope) const {
  const auto found = extrinsics.find(&scope);
  return found != extrinsics.end() ? found->second
         : scope.IsTopLevel()      ? ""
                                   : extrinsicKindOf(scope.parent());
}

std::size_t Mappings::lineAfter(std::size_t offset) const {
  const std::string_view text = source.text;
  // In free form too, a directive that starts in column 1 starts with `!`.
  const auto isComment = [&](std::size_t line) {
    const std::size_t first = text.find_first_not_of(" \t", line);
    return std::string_view("!#\n").find(text[first]) != std::string_view::npos ||
           (source.fixedForm && first == line && !std::isdigit(text[first]));
  };
  std::size_t line = text.find('\n', offset) + 1;
  while (line < text.size() && isComment(line))
    line = text.find('\n', line) + 1;
  return line;
}

void Mappings::attachToLoop(const hpf::Directive& directive, const Scope& scope) {
  auto& assertion = assertions[lineAfter(directive.offset)];
  if (!assertion)
    assertion = std::make_shared<ir::Assertion>();
  if (const auto* independent = std::get_if<hpf::Independent>(&directive.kind)) {
    assertion->independent = true;
    assertion->fresh = independent->fresh;
    assertion->reductions = independent->reductions;
    assertion->home = independent->home ? independent->home->name : assertion->home;
  } else if (const auto* reuse = std::get_if<hpf::IndexReuse>(&directive.kind)) {
    assertion->reused = reuse->names;
    assertion->reuseCondition = hpf::withNames(reuse->condition, [&](const std::string& name, bool) {
      const Symbol* symbol = find(scope, name);
      namedByConditions.insert(symbol);
      const bool isOperator = reuse->condition.find("." + name + ".") != std::string::npos;
      const bool isScalar = symbol && symbol->Rank() == 0 && symbol->has<semantics::ObjectEntityDetails>();
      return isScalar || isOperator || name == "mod" ? name : "";
    });
    if (assertion->reuseCondition.empty())
      complain(directive.offset, "INDEX_REUSE is ignored, since its condition names more than scalars");
  } else {
    assertion->home = std::get<hpf::OnHome>(directive.kind).home.name;
  }
}

std::size_t Mappings::lineStartedAt(std::size_t offset) const {
  const std::size_t line = source.text.rfind('\n', offset) + 1;
  return source.text.find_first_not_of(" \t", line) == offset ? line : 0;
}

std::shared_ptr<const ir::Assertion> Mappings::assertionAt(std::size_t offset) const {
  const auto found = assertions.find(lineStartedAt(offset));
  return found != assertions.end() ? found->second : nullptr;
}

bool Mappings::repeatsPatternsAt(std::size_t offset) const {
  return repeating.count(lineStartedAt(offset)) != 0;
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
    for (const hpf::Bounds& bounds : found->second.what.shape)
      shape.push_back({folded(bounds.lower, *scope), folded(bounds.upper, *scope)});
    return shape;
  }
  const Symbol* symbol = find(*scope, name);
  const auto* object = symbol ? symbol->detailsIf<semantics::ObjectEntityDetails>() : nullptr;
  for (int d = 0; object && d < symbol->Rank(); ++d) {
    const auto bound = [&](const semantics::Bound& declared, const char* inquiry) {
      const auto value = declared.GetExplicit() ? evaluate::ToInt64(*declared.GetExplicit()) : std::nullopt;
      const std::string text = inquiry + ("(" + key.second + "," + std::to_string(d + 1) + ")");
      // Callers evaluate a local procedure's mappings, and only for the arguments that are present.
      return extrinsicKindOf(*key.first) == "hpf_local" && positionOf(*symbol) >= 0 ? text
             : value                                                                ? std::to_string(*value)
                     : folded(text, *key.first);
    };
    shape.push_back(
        {bound(object->shape()[d].lbound(), "lbound"), bound(object->shape()[d].ubound(), "ubound")});
  }
  return shape;
}

Mappings::Axes Mappings::axesOf(const Key& key, int depth) {
  const Symbol* symbol = find(*key.first, key.second);
  const bool isLocalDummy = symbol && positionOf(*symbol) >= 0 && extrinsicKindOf(*key.first) == "hpf_local";
  if (const auto found = distributions.find(key);
      found != distributions.end() && !(isLocalDummy && found->second.what.formats.empty()))
    return distributed(key, found->second);
  if (const auto found = alignments.find(key); found != alignments.end())
    return aligned(key, found->second, depth);
  if (isLocalDummy) { // It inherits its mapping.
    Axes axes;
    for (const hpf::Bounds& bounds : shapeOf(key))
      axes.emplace_back(Axis{static_cast<int>(axes.size()), "1", "0", bounds.lower, bounds.upper}).table =
          key.second;
    return axes;
  }
  const auto fact = symbol && symbol->owner().IsModule()
                        ? facts.moduleArrays.find({trueName(*symbol), symbol->Rank()})
                        : facts.moduleArrays.end();
  return fact == facts.moduleArrays.end() ? Axes{} : fact->second.axes;
}

Mappings::Axes Mappings::distributed(const Key& key, const Entry<hpf::Distribute>& entry) {
  const auto& [distribute, offset, scope] = entry;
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
  for (std::size_t d = 0; d < formats.size(); ++d) {
    const auto& [kind, argument] = formats[d];
    if (kind == hpf::Format::Kind::Collapsed)
      continue;
    Axis& axis = axes.emplace_back(Axis{static_cast<int>(d), "1", "0", shape[d].lower, shape[d].upper});
    axis.format = static_cast<Axis::Format>(static_cast<int>(kind) - 1);
    if (axis.format <= Axis::Format::Cyclic) {
      axis.blockSize = argument.empty() ? "0" : folded(argument, *scope);
    } else if (axis.table = asTable(argument, *scope); axis.table.empty()) {
      axis.format = Axis::Format::Block;
      complain(offset,
               "`" + argument +
                   "` is not the name of a vector of integers, so BLOCK is used; results are unaffected");
    }
  }
  const auto grid = processors.find(resolve(*scope, distribute.onto));
  if (grid == processors.end())
    return axes;
  const std::vector<hpf::Bounds>& extents = grid->second.what.shape;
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

Mappings::Axes Mappings::aligned(const Key& key, const Entry<hpf::Align>& entry, int depth) {
  const hpf::Align& align = entry.what;
  const std::size_t offset = entry.offset;
  using Kind = hpf::AlignSubscript::Kind;
  const Scope& scope = *entry.scope;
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
    if (subscript.kind == Kind::Replicated && extrinsicKindOf(scope) == "hpf_local")
      axis.dimension = ir::LocalPart::Replicated;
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
  const Axes declared = hpf::restricted(axesOf(key, 0), [](const std::string&) { return true; });
  const Symbol* unit = key.first->symbol();
  const auto* subprogram = unit ? unit->detailsIf<semantics::SubprogramDetails>() : nullptr;
  const std::string extrinsic = extrinsicKindOf(*key.first);
  // What a local procedure says of a dummy is for its callers to bring about.
  if (symbol && extrinsic == "hpf_local" && positionOf(*symbol) >= 0)
    view.facts.push_back(hpf::moduleArrayFact(programNameOf(*symbol), symbol->Rank(),
                                              forCallers(axesOf(key, 0), *key.first), false));
  if (!symbol || (subprogram && subprogram->isInterface()) || !extrinsic.empty())
    return;
  const char* obstacle =
      &symbol->owner() != key.first ? "it is declared in another scope" : whyUnmappable(*symbol);
  ir::Placement placement{lifetimeOf(*symbol), declared, otherAxesOf(*symbol, key, declared)};
  if (!hpf::spreads(declared) && hpf::spreads(placement.otherAxes))
    placement.axes = {{placement.otherAxes.back().dimension < 0 ? symbol->Rank() - 1
                                                                : placement.otherAxes.back().dimension}};
  ir::Decision decision{source.lines.locate(offset), unit ? unit->name().ToString() : "",
                        "mapping of " + key.second};
  if (hpf::spreads(placement.axes) && obstacle) {
    complain(offset, "every rank keeps all of `" + key.second + "`, because " + obstacle);
    decision.obstacles = {std::string("Every rank keeps all of it, because ") + obstacle + "."};
  } else if (hpf::spreads(placement.axes)) {
    mapped[symbol] = placement;
    publish(*symbol, placement);
    decision.techniques = {"mapped"};
    decision.actions = {hpf::describe(placement.axes)};
    if (!placement.otherAxes.empty() && !(placement.otherAxes == placement.axes))
      decision.actions.emplace_back("Its loops follow whatever mapping it has at run time.");
  } else {
    decision.obstacles = {"None of its dimensions is distributed, so every rank keeps all of it."};
  }
  view.mappings.push_back(decision);
}

void Mappings::publish(const Symbol& array, const ir::Placement& placement) {
  view.facts.push_back(hpf::fact({"mapped", programNameOf(array)}));
  if (!array.owner().IsModule())
    return;
  view.facts.push_back(
      hpf::moduleArrayFact(trueName(array), array.Rank(), hpf::withoutNames(placement.axes), false));
  view.facts.push_back(
      hpf::moduleArrayFact(trueName(array), array.Rank(), hpf::withoutNames(placement.otherAxes), true));
}

bool Mappings::isGuarded(const Symbol& array) const {
  return distributes && !facts.guarded.empty() && facts.guarded.count(programNameOf(array)) != 0 &&
         isGuardable(array);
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
      placement = {placement.lifetime, fact->second.axes, fact->second.otherAxes};
  } else if (const auto found = mapped.find(&array); found != mapped.end()) {
    placement.otherAxes = found->second.otherAxes;
    placement.axes = hpf::restricted(found->second.axes, [&](const std::string& text) {
      return hpf::withNames(text, [&](const std::string& name, bool) {
               return find(scope, name) == find(array.owner(), name) ? name : "";
             }) == text;
    });
  }
  // A scope that cannot see a table takes the mapping that another has set.
  for (Axis& axis : placement.axes) {
    const Symbol* table = find(scope, axis.table);
    const bool isSame = !table || (array.owner().IsModule() ? table->owner().IsModule()
                                                            : table == find(array.owner(), axis.table));
    if (!isSame || asTable(axis.table, scope).empty())
      axis.table.clear();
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
    placements[key] = root == &array ? place(array, scope) : ir::Placement{Lifetime::Lasting, {}, {}, true};
  return &placements[key];
}

bool Mappings::takesSpread(const Symbol& procedure, int position) const {
  const Symbol& ultimate = procedure.GetUltimate();
  return !semantics::IsDummy(ultimate) && !semantics::IsPointer(ultimate) &&
         !ultimate.has<semantics::GenericDetails>() &&
         facts.dummies.count({trueName(ultimate), position}) != 0;
}

bool Mappings::needsFrame(const Scope& scope) {
  return distributes && std::any_of(scope.begin(), scope.end(), [&](const auto& entry) {
           const Symbol& array = *entry.second;
           const bool isKnown = mapped.count(&array) != 0 || (!semantics::IsDummy(array) && isGuarded(array));
           return isKnown && lifetimeOf(array) != Lifetime::Lasting;
         });
}

} // namespace narabi::fortran
