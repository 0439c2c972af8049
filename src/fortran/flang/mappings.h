// HPF's directives, resolved against Flang's symbols.
#pragma once

#include "fortran/flang/lowering.h"
#include "fortran/hpf/directives.h"
#include "fortran/hpf/facts.h"
#include "ir/cluster.h"

#include "flang/Semantics/scope.h"

namespace narabi::fortran {

class Mappings {
public:
  /// Notes the file's facts, mappings and warnings in `view`. Unless `distributes`, no array has a placement.
  Mappings(const hpf::Directives& directives, const semantics::Scope& global, const SourceMap& map,
           const hpf::Facts& facts, bool distributes, ir::ClusterView& view);

  /// Null unless `symbol`, as `scope` sees it, is an array that may be spread.
  const ir::Placement* placementOf(const Symbol& symbol, const semantics::Scope& scope);
  /// Whether `procedure` takes its argument number `position`, counted from 0, spread.
  bool takesSpread(const Symbol& procedure, int position) const;
  /// Whether a procedure has mapped arrays that must not stay spread, or known, after it returns.
  bool needsFrame(const semantics::Scope& scope);
  /// For the statement that starts at `offset`; or null.
  std::shared_ptr<const ir::Assertion> assertionAt(std::size_t offset) const;

private:
  /// A directive's name in the scope that holds it.
  using Key = std::pair<const semantics::Scope*, std::string>;
  template <class T> using Table = std::map<Key, std::pair<T, std::size_t>>;
  using Axes = std::vector<ir::Placement::Axis>;

  void attach(const hpf::Directive& directive, const semantics::Scope& scope);
  void attachToLoop(const hpf::Directive& directive);
  template <class T>
  void declare(Table<T>& table, const T& what, const semantics::Scope& scope, std::size_t offset);
  /// The scope that declares what `name` means in `scope`, and its name there.
  Key resolve(const semantics::Scope& scope, const std::string& name) const;
  Axes axesOf(const Key& key, int depth);
  Axes distributed(const Key& key, const hpf::Distribute& distribute, std::size_t offset);
  Axes aligned(const Key& key, const hpf::Align& align, std::size_t offset, int depth);
  std::vector<hpf::Bounds> shapeOf(const Key& key) const;
  void map(const Key& key, std::size_t offset);
  void publish(const Symbol& array, const Axes& axes);
  ir::Placement place(const Symbol& array, const semantics::Scope& scope) const;
  bool isWatched(const Symbol& array) const;
  void complain(std::size_t offset, std::string message, bool isError = false);

  const SourceMap& source;
  const hpf::Facts& facts;
  bool distributes;
  ir::ClusterView& view;
  Table<hpf::Template> templates;
  Table<hpf::Processors> processors;
  Table<hpf::Distribute> distributions;
  Table<hpf::Align> alignments;
  std::map<const Symbol*, Axes> mapped;
  std::map<std::pair<const Symbol*, const semantics::Scope*>, ir::Placement> placements;
  std::map<std::size_t, std::shared_ptr<ir::Assertion>> assertions; ///< By the start of the line they govern.
};

/// Adds the needs, boundaries and unfoldings of one procedure to `view`. `end` is its CONTAINS or END
/// statement.
void findNeeds(const parser::Block& body, parser::CharBlock end, const std::string& procedure,
               const semantics::Scope& scope, const SourceMap& map, Mappings& mappings, Variables& variables,
               const StatementFunctions& functions, ir::ClusterView& view);

} // namespace narabi::fortran
