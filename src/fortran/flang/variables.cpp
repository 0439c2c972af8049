// Flang's symbols as IR variables.
#include "fortran/flang/mappings.h"
#include "ir/build.h"

#include "flang/Evaluate/fold.h"
#include "flang/Semantics/scope.h"
#include "flang/Semantics/tools.h"

namespace narabi::fortran {

using semantics::Attr;
using Sharing = ir::Variable::Sharing;
using Layout = ir::Variable::Layout;

namespace {

const Symbol& symbolOf(const PartReference& part) {
  return part.name->symbol->GetUltimate();
}

bool has(const PartReference& part, Attr attribute) {
  return part.name->symbol->attrs().test(attribute) || symbolOf(part).attrs().test(attribute);
}

bool isAssociateName(const Symbol& symbol) {
  return symbol.has<semantics::AssocEntityDetails>();
}

/// Flang gives an associate name these attributes of its selector, and gfortran does not.
bool isAllocatableOrPointer(const Symbol& symbol) {
  return !isAssociateName(symbol) && semantics::IsAllocatableOrPointer(symbol);
}

bool hasSeveralResults(const semantics::Scope& scope) {
  return std::count_if(scope.begin(), scope.end(),
                       [](const auto& entry) { return semantics::IsFunctionResult(*entry.second); }) > 1;
}

void requireOrdinary(const PartReference& part) {
  const std::string name = "`" + part.name->ToString() + "`";
  if (!part.name->symbol)
    unsupported("Flang could not make sense of " + name);
  const Symbol& symbol = symbolOf(part);
  const auto* object = symbol.detailsIf<semantics::ObjectEntityDetails>();
  if (!object && !isAssociateName(symbol))
    unsupported(name + " is not an ordinary variable");
  if (has(part, Attr::VOLATILE) || has(part, Attr::ASYNCHRONOUS) || symbol.Corank() > 0)
    unsupported(name + " is VOLATILE, ASYNCHRONOUS or a coarray");
  if (symbol.test(Symbol::Flag::CrayPointer))
    unsupported(name + " is a Cray pointer");
  const auto* associate = symbol.detailsIf<semantics::AssocEntityDetails>();
  if ((object && object->IsAssumedRank()) ||
      (associate && (associate->IsAssumedRank() || associate->IsAssumedSize())))
    unsupported(name + " has an assumed rank");
  if (semantics::IsFunctionResult(symbol) && symbol.Rank() > 0 && hasSeveralResults(symbol.owner()))
    unsupported(name + " is one of the results of a function with ENTRY statements");
}

std::string identify(const ir::VarSet& variables) {
  std::string text;
  for (const ir::Var variable : variables)
    text += "#" + std::to_string(variable->id);
  return text;
}

/// An equivalence can stretch an array over the members that follow it.
bool inCommonWithEquivalence(const Symbol& symbol) {
  const Symbol* block = semantics::FindCommonBlockContaining(symbol);
  if (!block)
    return false;
  const auto& members = block->get<semantics::CommonBlockDetails>().objects();
  return std::any_of(members.begin(), members.end(),
                     [](const auto& member) { return semantics::FindEquivalenceSet(*member) != nullptr; });
}

/// A parent component also has its components' own names, and a DEC structure may hold unions.
bool hasOtherPaths(const PartReference& part) {
  const Symbol* type = symbolOf(part).owner().symbol();
  const auto* details = type ? type->detailsIf<semantics::DerivedTypeDetails>() : nullptr;
  return symbolOf(part).test(Symbol::Flag::ParentComp) || (details && details->isDECStructure());
}

Sharing sharingOf(const std::vector<PartReference>& parts, std::size_t anchor) {
  const Symbol& base = symbolOf(parts.front());
  // A COMMON block seen through a module or a host may be declared here too, under other names.
  const bool inDistantCommon = semantics::FindCommonBlockContaining(base) &&
                               (&base != parts.front().name->symbol || !base.owner().parent().IsGlobal());
  if (isAssociateName(base) || base.test(Symbol::Flag::CrayPointee) || inDistantCommon ||
      std::any_of(parts.begin(), parts.end(), hasOtherPaths))
    return Sharing::Anything;
  // `u(new)%a` may be `u(old)%a`.
  for (std::size_t i = 0; i < parts.size(); ++i)
    if (has(parts[i], Attr::POINTER) || has(parts[i], Attr::TARGET) || (i < anchor && parts[i].subscripts))
      return Sharing::Target;
  if (semantics::FindEquivalenceSet(base) || inCommonWithEquivalence(base) ||
      (semantics::IsFunctionResult(base) && hasSeveralResults(base.owner())))
    return Sharing::Target;
  return semantics::IsDummy(base) ? Sharing::Argument : Sharing::None;
}

Layout layoutOf(const std::vector<PartReference>& parts, std::size_t anchor) {
  const Symbol& last = symbolOf(parts.back());
  if (last.Rank() == 0)
    return Layout::Interleaved;
  for (std::size_t i = anchor; i + 1 < parts.size(); ++i)
    if (symbolOf(parts[i]).Rank() > 0)
      return Layout::Strided;
  const bool strided = isAssociateName(last) || semantics::IsPointer(last) ||
                       (semantics::IsAssumedShape(last) && !last.attrs().test(Attr::CONTIGUOUS));
  return strided ? Layout::Strided : Layout::Contiguous;
}

std::string subscriptText(const PartReference& part) {
  std::string text;
  if (part.subscripts)
    for (const parser::SectionSubscript& subscript : *part.subscripts)
      text += (text.empty() ? "(" : ",") + inner(std::get<parser::IntExpr>(subscript.u)).source.ToString();
  return part.subscripts ? text + ")" : text;
}

std::optional<std::int64_t> constantBound(const semantics::Bound& bound) {
  return bound.GetExplicit() ? evaluate::ToInt64(*bound.GetExplicit()) : std::nullopt;
}

} // namespace

bool hidesIntrinsic(const std::string& name) {
  static const std::set<std::string> needed = {
      "abs",           "aimag",   "allocated", "associated", "cmplx", "cos",      "exp",   "huge",  "int",
      "is_contiguous", "kind",    "lbound",    "loc",        "log",   "logical",  "max",   "merge", "min",
      "modulo",        "present", "real",      "sin",        "sqrt",  "transfer", "ubound"};
  return needed.count(name) != 0;
}

void requireDistinctName(const parser::Name& name) {
  const std::string text = name.ToString();
  if (hidesIntrinsic(text) && name.symbol && !name.symbol->GetUltimate().attrs().test(Attr::INTRINSIC))
    unsupported("`" + text + "` hides an intrinsic that the call of a kernel needs",
                "Rename `" + text + "`.");
}

bool hasEntries(const semantics::Scope& scope) {
  const auto& siblings = scope.IsTopLevel() ? scope : scope.parent();
  return std::any_of(siblings.begin(), siblings.end(), [&](const auto& entry) {
    const auto* details = entry.second->template detailsIf<semantics::SubprogramDetails>();
    return details && details->entryScope() == &scope;
  });
}

std::optional<ir::Type> lowerType(const std::optional<evaluate::DynamicType>& type) {
  using Fortran::common::TypeCategory;
  if (!type || type->IsTypelessIntrinsicArgument())
    return std::nullopt;
  switch (type->category()) {
  case TypeCategory::Integer: return ir::Type{ir::Category::Integer, type->kind()};
  case TypeCategory::Real: return ir::Type{ir::Category::Real, type->kind()};
  case TypeCategory::Complex: return ir::Type{ir::Category::Complex, type->kind()};
  case TypeCategory::Logical: return ir::Type{ir::Category::Logical, type->kind()};
  default: return std::nullopt;
  }
}

std::set<std::string> implicitScalarsAmong(const std::vector<const parser::Name*>& names) {
  std::set<std::string> implicit;
  for (const parser::Name* name : names) {
    const Symbol* symbol = name->symbol;
    const auto* object = symbol ? symbol->detailsIf<semantics::ObjectEntityDetails>() : nullptr;
    if (object && !object->isDummy() && !object->IsArray() && symbol->test(Symbol::Flag::Implicit) &&
        symbol->attrs().none() && symbol->owner().kind() != semantics::Scope::Kind::Forall)
      implicit.insert(name->ToString());
  }
  return implicit;
}

std::size_t Variables::anchorOf(const std::vector<PartReference>& parts) {
  std::size_t anchor = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    requireOrdinary(parts[i]);
    if (isAllocatableOrPointer(symbolOf(parts[i])))
      anchor = i;
  }
  return anchor;
}

ir::Variable Variables::reach(const std::vector<PartReference>& parts, const ir::VarSet& selectors) {
  const std::size_t anchor = anchorOf(parts);
  // A scalar can go by another name while a kernel is called, but bounds and components are spelled out.
  if (parts.size() > 1 || symbolOf(parts.front()).Rank() > 0)
    requireDistinctName(*parts.front().name);
  ir::Variable variable;
  variable.origin = ir::Variable::Origin::User;
  variable.selectors = selectors;
  variable.isDummy = parts.size() == 1 && semantics::IsDummy(symbolOf(parts.front()));
  // It may belong to another entry than the one that was called.
  variable.fragile =
      semantics::IsDummy(symbolOf(parts.front())) && hasEntries(symbolOf(parts.front()).owner());
  std::string path;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string name = (i > 0 ? "%" : "") + parts[i].name->ToString();
    const std::string selection = i < anchor ? subscriptText(parts[i]) : "";
    path += name;
    if (has(parts[i], Attr::OPTIONAL))
      variable.availability.push_back("present(" + path + ")");
    if (isAllocatableOrPointer(symbolOf(parts[i])))
      variable.availability.push_back((has(parts[i], Attr::POINTER) ? "associated(" : "allocated(") + path +
                                      ")");
    // An undefined pointer can look associated. Only an array that is never dereferenced here is safe.
    const bool followed = i < anchor || symbolOf(parts[i]).Rank() == 0;
    variable.fragile = variable.fragile || !selection.empty() || (has(parts[i], Attr::POINTER) && followed);
    path += selection;
    variable.spelling.push_back({name + selection, i < anchor ? 0 : symbolOf(parts[i]).Rank()});
    if (i == anchor && parts.size() > anchor + 1)
      variable.object = path;
  }
  return variable;
}

ir::Var Variables::variable(const std::vector<PartReference>& parts, const ir::VarSet& selectors) {
  ir::Variable variable = reach(parts, selectors);
  // One text may select with different variables, and one symbol may go by several names.
  std::string key;
  for (const ir::Variable::Part& part : variable.spelling)
    key += part.text;
  const auto identity = std::make_pair(&symbolOf(parts.front()), key + identify(selectors));
  const auto firstName = firstNames.emplace(identity.first, parts.front().name->ToString()).first;
  if (known.count(identity) == 0) {
    variable.sharing = firstName->second == parts.front().name->ToString() ? sharingOf(parts, anchorOf(parts))
                                                                           : Sharing::Anything;
    if (variable.sharing == Sharing::Anything)
      variable.object.clear();
    known[identity] = describe(parts, std::move(variable));
  }
  return known[identity];
}

ir::Var Variables::describe(const std::vector<PartReference>& parts, ir::Variable variable) {
  const Symbol& last = symbolOf(parts.back());
  variable.name = parts.back().name->ToString();
  const auto type = lowerType(evaluate::DynamicType::From(last));
  if (!type)
    unsupported("`" + variable.name + "` is not numeric or logical");
  variable.type = *type;
  if (const ir::Placement* placement = mappings.placementOf(*parts.front().name->symbol, *scope))
    variable.placement = *placement;
  if (const Symbol& base = symbolOf(parts.front()); mappings.distributes) {
    variable.programName = variable.sharing == Sharing::Target ? "" : programNameOf(base);
    if (parts.size() == 1 && mappings.isGuarded(base))
      variable.guarded = lifetimeOf(base);
  }
  variable.local = parts.size() == 1 && isLocal(*parts.front().name->symbol);
  const std::size_t anchor = anchorOf(parts);
  variable.layout = layoutOf(parts, anchor);
  if (symbolOf(parts.front()).attrs().test(Attr::PARAMETER) && variable.layout != Layout::Contiguous)
    unsupported("`" + variable.name + "` is part of a named constant");

  std::vector<std::string> assumed;
  std::string path;
  bool subscripted = false;
  const ir::Var about = ir::makeVariable(variable);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    path += variable.spelling[i].text;
    const auto* object = symbolOf(parts[i]).detailsIf<semantics::ObjectEntityDetails>();
    std::vector<ir::Dimension> dimensions;
    for (int d = 0; d < variable.spelling[i].rank; ++d) {
      auto bound = [&](bool upper) -> ir::Expr {
        const std::string inquiry = (upper ? "ubound(" : "lbound(") + path + "," + std::to_string(d + 1);
        const semantics::Bound* declared =
            object ? &(upper ? object->shape()[d].ubound() : object->shape()[d].lbound()) : nullptr;
        if (declared && declared->isStar())
          return nullptr;
        if (declared && !upper && declared->isColon() && semantics::IsAssumedShape(symbolOf(parts[i])))
          return ir::integer(1);
        if (const auto constant = declared ? constantBound(*declared) : std::nullopt) {
          if (!subscripted && (upper ? d + 1 < variable.spelling[i].rank : *constant != 1 && *constant != 0))
            assumed.push_back(inquiry + ") == " + std::to_string(*constant));
          return ir::integer(*constant);
        }
        if (subscripted)
          unsupported("the shape of `" + variable.name + "` depends on a type parameter");
        const std::string name = parts[i].name->ToString() + (upper ? "_hi" : "_lo") + std::to_string(d + 1);
        return capture(inquiry + ",8)", name, ir::indexType, about);
      };
      dimensions.push_back({bound(false), bound(true)});
    }
    subscripted = subscripted || !dimensions.empty();
    variable.dimensions.insert(variable.dimensions.begin(), dimensions.begin(), dimensions.end());
  }
  if (checkKinds && !subscripted)
    assumed.push_back("kind(" + path + ") == " + std::to_string(type->kind));
  const ir::Var result = ir::makeVariable(std::move(variable));
  assumptions[result] = assumed;
  return result;
}

bool Variables::isLocal(const Symbol& symbol) const {
  if (symbol.owner().kind() == semantics::Scope::Kind::Forall)
    return true;
  const bool recurs = scope->symbol() && scope->symbol()->attrs().test(Attr::RECURSIVE);
  return &symbol == &symbol.GetUltimate() && !(recurs && semantics::IsSaved(symbol)) &&
         scope->Contains(symbol.owner()) && shared.count(&symbol) == 0 && !isAssociateName(symbol) &&
         !semantics::IsDummy(symbol) && !semantics::IsFunctionResult(symbol) &&
         !semantics::IsPointer(symbol) && !symbol.attrs().test(Attr::TARGET) &&
         !symbol.test(Symbol::Flag::InNamelist) && !symbol.test(Symbol::Flag::CrayPointee) &&
         !semantics::FindCommonBlockContaining(symbol) && !semantics::FindEquivalenceSet(symbol);
}

ir::Expr Variables::capture(const std::string& text, const std::string& name, ir::Type type, ir::Var about) {
  // The same words can mean different things in different constructs. Each is evaluated in place, but what
  // must hold first may differ.
  std::string key = text + "/" + std::to_string(type.kind) + std::to_string(int(type.category));
  if (about) {
    key += identify(about->selectors) + (about->fragile ? "?" : "");
    for (const std::string& test : about->availability)
      key += test;
  }
  ir::Var& variable = captures[key];
  if (!variable) {
    ir::Variable captured;
    captured.name = name;
    captured.type = type;
    captured.origin = ir::Variable::Origin::Captured;
    captured.spelling = {{text, 0}};
    if (about) {
      captured.availability = about->availability;
      captured.selectors = about->selectors;
      captured.fragile = about->fragile;
    }
    variable = ir::makeVariable(std::move(captured));
  }
  return ir::read(variable);
}

ir::VarSet Variables::scalarsAmong(const std::vector<const parser::Name*>& names, bool onlyLocal) {
  ir::VarSet scalars;
  for (const parser::Name* name : names) {
    if (!name->symbol)
      continue;
    // OpenMP constructs give their variables symbols of their own.
    const Symbol& symbol = name->symbol->GetUltimate();
    if ((symbol.Rank() != 0 && !(mappings.distributes && isLocal(symbol))) ||
        !symbol.has<semantics::ObjectEntityDetails>() ||
        (onlyLocal ? !isLocal(symbol) : semantics::IsNamedConstant(symbol)))
      continue;
    try {
      scalars.insert(variable({{name}}, {}));
    } catch (const Unsupported&) {
      continue;
    }
  }
  return scalars;
}

} // namespace narabi::fortran
