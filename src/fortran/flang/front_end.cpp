// Runs Flang's parser and semantics, and lowers each procedure.
#include "fortran/front_end.h"
#include "fortran/flang/mappings.h"

#include "flang/Common/default-kinds.h"
#include "flang/Parser/parsing.h"
#include "flang/Semantics/scope.h"
#include "flang/Semantics/semantics.h"

#include <algorithm>
#include <fstream>

namespace narabi::fortran {
namespace {

using Fortran::common::LanguageFeature;
using Fortran::common::TypeCategory;

void writeFile(const std::string& path, const std::string& bytes) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << bytes;
  file.close();
}

/// Flang cannot read every file name in a line marker, and LineMap reads the markers anyway.
std::string withMarkersAsComments(std::string text) {
  for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1)
    if (text[at] == '#')
      text[at] = '!';
  return text;
}

/// Walks program units, passing down what their hosts hold.
class UnitLowering {
public:
  UnitLowering(const SourceMap& map, semantics::SemanticsContext& context, Mappings& mappings,
               ir::Program& program, ir::ClusterView* view, bool summarises)
      : map(map), context(context), mappings(mappings), program(program), view(view), summarises(summarises) {
  }

  void lower(const parser::ProgramUnit& unit) {
    if (const auto* main = alternative<parser::MainProgram>(unit.u)) {
      const auto& header = std::get<0>(main->t);
      procedure(*main, header ? header->statement.v.ToString() : "main program", {});
    } else if (const auto* module = alternative<parser::Module>(unit.u)) {
      const Host host = moduleProcedures(*module, {});
      if (host.obstacle)
        spoiledModules.emplace(std::get<0>(module->t).statement.v.ToString(), *host.obstacle);
    } else if (const auto* submodule = alternative<parser::Submodule>(unit.u)) {
      const auto& parent = std::get<parser::ParentIdentifier>(std::get<0>(submodule->t).statement.t).t;
      Host host{obstacleIn(std::get<0>(parent))};
      if (std::get<1>(parent) && !std::get<1>(parent)->symbol)
        host.obstacle = ir::Obstacle{"its parent submodule could not be read", ""};
      moduleProcedures(*submodule, host);
    } else {
      subprogram(unit.u, {});
    }
  }

private:
  struct Host {
    std::optional<ir::Obstacle> obstacle;
    StatementFunctions functions;
  };

  std::optional<ir::Obstacle> obstacleIn(const parser::Name& module) const {
    const std::string name = module.ToString();
    if (const auto spoiled = spoiledModules.find(name); spoiled != spoiledModules.end())
      return spoiled->second;
    if (!module.symbol || !module.symbol->scope())
      return ir::Obstacle{"module `" + name + "` could not be read, so the types of names are in doubt", ""};
    const auto& scope = *module.symbol->scope();
    const bool seesIeee = std::any_of(scope.begin(), scope.end(), [](const auto& entry) {
      // A module that only passes the IEEE modules on has this marker in its stub.
      return entry.first.ToString().rfind("ieee_", 0) == 0 || entry.first == "__ieee";
    });
    if (seesIeee)
      return ir::Obstacle{"it can test IEEE flags and modes, through module `" + name + "`",
                          "Move the loop to a procedure that does not use that module."};
    return std::nullopt;
  }

  void enter(const Contents& contents, Host& host) const {
    for (const parser::UseStmt* use : contents.uses)
      if (view && (!use->moduleName.symbol || !use->moduleName.symbol->scope()))
        view->whyNotDistributable = "module `" + use->moduleName.ToString() + "` could not be read";
      else if (!host.obstacle)
        host.obstacle = obstacleIn(use->moduleName);
    for (const parser::StmtFunctionStmt* function : contents.statementFunctions)
      host.functions[std::get<parser::Name>(function->t).symbol] = function;
  }

  template <class Module> Host moduleProcedures(const Module& module, Host host) {
    enter(contentsOf(std::get<parser::SpecificationPart>(module.t)), host);
    if (const auto& part = std::get<std::optional<parser::ModuleSubprogramPart>>(module.t))
      for (const parser::ModuleSubprogram& item : std::get<1>(part->t)) {
        if (const auto* separate = alternative<parser::SeparateModuleSubprogram>(item.u))
          separateProcedure(*separate, host);
        else
          subprogram(item.u, host);
      }
    return host;
  }

  void separateProcedure(const parser::SeparateModuleSubprogram& unit, Host host) {
    const parser::Name& name = std::get<0>(unit.t).statement.v;
    const auto* details = name.symbol ? name.symbol->detailsIf<semantics::SubprogramDetails>() : nullptr;
    if (!details || !details->moduleInterface())
      host.obstacle = ir::Obstacle{"the interface of `" + name.ToString() + "` could not be read", ""};
    procedure(unit, name.ToString(), host);
  }

  template <class Variant> void subprogram(const Variant& variant, const Host& host) {
    if (const auto* function = alternative<parser::FunctionSubprogram>(variant))
      procedure(*function, std::get<parser::Name>(std::get<0>(function->t).statement.t).ToString(), host);
    if (const auto* subroutine = alternative<parser::SubroutineSubprogram>(variant))
      procedure(*subroutine, std::get<parser::Name>(std::get<0>(subroutine->t).statement.t).ToString(), host);
  }

  template <class Unit> void procedure(const Unit& unit, const std::string& name, Host host) {
    const auto& [header, specification, execution, internals, footer] = unit.t;
    const Contents declarations = contentsOf(specification);
    const Contents statements = contentsOf(execution.v);
    enter(declarations, host);
    enter(statements, host);
    program.labels.insert(declarations.labels.begin(), declarations.labels.end());
    program.labels.insert(statements.labels.begin(), statements.labels.end());
    if (footer.label)
      program.labels.insert(static_cast<std::int64_t>(*footer.label));

    std::set<const Symbol*> shared;
    auto share = [&](const std::vector<const parser::Name*>& names) {
      for (const parser::Name* mention : names)
        if (mention->symbol)
          shared.insert(&mention->symbol->GetUltimate());
    };
    share(statements.selected);
    shared.insert(mappings.namedByConditions.begin(), mappings.namedByConditions.end());
    if (internals)
      share(contentsOf(*internals).names);
    for (const parser::StmtFunctionStmt* function : declarations.statementFunctions)
      share(contentsOf(inner(std::get<2>(function->t))).names);

    const semantics::Scope& scope = context.FindScope(footer.source);
    if (view && summarises && !scope.IsTopLevel())
      summarise(execution.v, scope, host.functions, context.IsEnabled(LanguageFeature::OpenMP), view->facts);
    if (!statements.statements.empty()) {
      Variables variables(&scope, shared, map.hasErrors, mappings);
      if (view)
        findNeeds(execution.v, internals ? std::get<0>(internals->t).source : footer.source, name, scope, map,
                  mappings, variables, host.functions, *view);
      program.procedures.push_back({name, map.locate(statements.statements.front()),
                                    lowerBody(execution.v, map, variables, host.functions), host.obstacle});
    }
    if (internals)
      for (const parser::InternalSubprogram& item : std::get<1>(internals->t))
        subprogram(item.u, host);
  }

  const SourceMap& map;
  semantics::SemanticsContext& context;
  Mappings& mappings;
  ir::Program& program;
  ir::ClusterView* view; ///< Null unless it is for a cluster.
  const bool summarises;
  std::map<std::string, ir::Obstacle> spoiledModules;
};

parser::Options optionsFor(const Dialect& dialect, const std::string& intrinsicModuleDir) {
  parser::Options options;
  options.isFixedForm = dialect.fixedForm;
  options.fixedFormColumns = dialect.fixedFormColumns > 0 ? dialect.fixedFormColumns : 1000000;
  options.encoding = parser::Encoding::LATIN_1;
  options.intrinsicModuleDirectories = {intrinsicModuleDir};
  options.features.Enable(LanguageFeature::OpenMP, dialect.openmp);
  options.features.Enable(LanguageFeature::BackslashEscapes, dialect.backslashEscapes);
  options.features.Enable(LanguageFeature::XOROperator);
  return options;
}

ir::Obstacle parseFailure(parser::Parsing& parsing, const SourceMap& map) {
  std::string where;
  for (const parser::Message& message : parsing.messages().messages()) {
    const auto range = message.GetProvenanceRange(map.cooked);
    std::size_t offset = 0;
    if (message.IsFatal() && range && map.cooked.allSources().GetSourceFile(range->start(), &offset)) {
      where = " at line " + std::to_string(map.lines.locate(offset).line) + " (" + message.ToString() + ")";
      break;
    }
  }
  return {"Flang cannot parse it" + where,
          "Write that statement in standard Fortran, or move it to another file."};
}

std::string unusedPrefix(const parser::CookedSource& cooked) {
  const std::string text = cooked.AsCharBlock().ToString();
  std::string prefix = "nb_";
  while (text.find(prefix) != std::string::npos)
    prefix.insert(2, "x");
  return prefix;
}

} // namespace

std::size_t SourceMap::offset(const char* character) const {
  std::size_t result = 0;
  const auto range = cooked.GetProvenanceRange(parser::CharBlock(character));
  if (!range || !cooked.allSources().GetSourceFile(range->start(), &result))
    throw std::runtime_error("a statement has no place in the source");
  return result;
}

namespace {

ir::Program read(const Source& source, const std::vector<std::string>& facts, ir::ClusterView* view) {
  const auto& [text, dialect, modules, scratchFolder, intrinsicModuleDir] = source;
  ir::Program program;
  program.text = text;
  program.text.erase(std::remove(program.text.begin(), program.text.end(), '\r'), program.text.end());
  if (program.text.empty() || program.text.back() != '\n')
    program.text += '\n';
  const std::string path = scratchFolder + "/source";
  writeFile(path, withMarkersAsComments(program.text));
  for (const ModuleFile& stub : makeModuleStubs(modules))
    writeFile(scratchFolder + "/" + stub.name, stub.bytes);

  // Never freed: taking the trees down costs a tenth of the time spent building them.
  auto& sources = *new parser::AllSources;
  auto& cooked = *new parser::AllCookedSources(sources);
  auto& parsing = *new parser::Parsing(cooked);
  const parser::Options options = optionsFor(dialect, intrinsicModuleDir);
  sources.set_encoding(options.encoding);
  const parser::SourceFile* file = parsing.Prescan(path, options);
  if (!parsing.messages().AnyFatalError())
    parsing.Parse(llvm::nulls());
  SourceMap map{cooked, program.text, ir::LineMap(program.text), false, dialect.fixedForm};
  program.location = map.lines.locate(program.text.find('\n') + 1);
  if (!file || file->bytes() != program.text.size() || parsing.messages().AnyFatalError() ||
      !parsing.parseTree() || !parsing.consumedWholeFile()) {
    program.obstacle = parseFailure(parsing, map);
    return program;
  }

  Fortran::common::IntrinsicTypeDefaultKinds kinds;
  kinds.set_defaultIntegerKind(dialect.defaultIntegerKind).set_defaultLogicalKind(dialect.defaultIntegerKind);
  kinds.set_sizeIntegerKind(dialect.defaultIntegerKind);
  kinds.set_defaultRealKind(dialect.defaultRealKind).set_doublePrecisionKind(dialect.doublePrecisionKind);
  auto& context = *new semantics::SemanticsContext(kinds, options.features, cooked);
  context.set_intrinsicModuleDirectories({intrinsicModuleDir});
  context.set_searchDirectories({scratchFolder}).set_moduleDirectory(scratchFolder);
  for (const TypeCategory category : {TypeCategory::Real, TypeCategory::Complex})
    for (const int kind : {2, 3})
      context.targetCharacteristics().DisableType(category, kind);
  map.hasErrors = !semantics::Semantics(context, *parsing.parseTree()).Perform();
  // An error in labels stops Flang before it resolves any name.
  if (map.hasErrors &&
      std::none_of(context.globalScope().children().begin(), context.globalScope().children().end(),
                   [](const semantics::Scope& scope) { return !scope.IsTopLevel(); })) {
    program.obstacle = ir::Obstacle{"Flang rejects its use of labels", ""};
    return program;
  }

  program.freePrefix = unusedPrefix(parsing.cooked());
  ir::ClusterView unused;
  const hpf::Facts known = hpf::readFacts(facts);
  Mappings mappings(hpf::readDirectives(program.text, dialect), context.globalScope(), map, known,
                    view != nullptr, view ? *view : unused);
  UnitLowering units(map, context, mappings, program, view, facts.empty());
  for (const parser::ProgramUnit& unit : parsing.parseTree()->v)
    units.lower(unit);
  return program;
}

} // namespace

ir::Program readFortran(const Source& source) {
  return read(source, {}, nullptr);
}

ir::Program readForCluster(const Source& source, const std::vector<std::string>& facts,
                           ir::ClusterView& view) {
  ir::Program program = read(source, facts, &view);
  if (program.obstacle)
    view.whyNotDistributable = program.obstacle->reason;
  return program;
}

} // namespace narabi::fortran
