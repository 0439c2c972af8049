// HPF's directives, resolved against Flang's symbols.
#pragma once

#include "fortran/flang/symbols.h"
#include "fortran/hpf/axis_text.h"
#include "fortran/hpf/directives.h"
#include "fortran/hpf/facts.h"
#include "ir/cluster.h"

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

  bool isGuarded(const Symbol& array) const;

  /// Whether a procedure has arrays that must not stay spread, or known, after it returns.
  bool needsFrame(const semantics::Scope& scope);

  /// For the statement that starts at `offset`; or null.
  std::shared_ptr<const ir::Assertion> assertionAt(std::size_t offset) const;
  /// Whether EXECUTE stands before it.
  bool repeatsPatternsAt(std::size_t offset) const;

  void complain(std::size_t offset, std::string message, bool isError = false);

  /// What a REDISTRIBUTE or REALIGN directive does to one array.
  struct Remap {
    std::size_t offset;
    const semantics::Scope* scope;
    const Symbol* array; ///< As that scope names it.
    hpf::Axes axes;
  };
  std::vector<Remap> remaps;
  std::set<const Symbol*> namedByConditions; ///< Those of INDEX_REUSE.

  const hpf::Facts& facts;
  const bool distributes;

private:
  /// A directive's name in the scope that holds it.
  using Key = std::pair<const semantics::Scope*, std::string>;
  template <class T> struct Entry {
    T what;
    std::size_t offset;
    const semantics::Scope* scope; ///< Where its expressions stand.
  };
  template <class T> using Table = std::map<Key, Entry<T>>;
  using Axes = hpf::Axes;

  void attach(const hpf::Directive& directive, const semantics::Scope& scope);
  void attachHint(const hpf::Hint& hint, std::size_t offset, const semantics::Scope& scope);
  void attachToLoop(const hpf::Directive& directive, const semantics::Scope& scope);
  /// The start of the next line with a statement.
  std::size_t lineAfter(std::size_t offset) const;
  /// That of its line, if the statement at `offset` is the first there.
  std::size_t lineStartedAt(std::size_t offset) const;
  template <class T>
  void declare(Table<T>& table, const T& what, const semantics::Scope& scope, std::size_t offset);
  /// The scope that declares what `name` means in `scope`, and its name there.
  Key resolve(const semantics::Scope& scope, const std::string& name) const;
  Axes axesOf(const Key& key, int depth);
  Axes distributed(const Key& key, const Entry<hpf::Distribute>& entry);
  Axes aligned(const Key& key, const Entry<hpf::Align>& entry, int depth);
  std::vector<hpf::Bounds> shapeOf(const Key& key) const;
  void map(const Key& key, std::size_t offset);
  void publish(const Symbol& array, const ir::Placement& placement);
  ir::Placement place(const Symbol& array, const semantics::Scope& scope) const;
  bool isWatched(const Symbol& array) const;
  /// "hpf_local", "hpf_serial", or empty.
  std::string extrinsicKindOf(const semantics::Scope& scope) const;

  // In remaps.cpp.
  /// `key`, and then what it is aligned with, up to what is distributed.
  std::vector<Key> chainOf(const Key& key) const;
  /// Works through the directives in the order of the text.
  void follow(const std::vector<std::pair<const hpf::Directive*, const semantics::Scope*>>& directives);
  void noteRemap(const Key& key, const semantics::Scope& scope, std::size_t offset);
  /// The axes of the mappings that `array` may have at run time, if that is not just `declared`.
  Axes otherAxesOf(const Symbol& array, const Key& key, const Axes& declared) const;

  const SourceMap& source;
  ir::ClusterView& view;
  Table<hpf::Template> templates;
  Table<hpf::Processors> processors;
  Table<hpf::Distribute> distributions;
  Table<hpf::Align> alignments;
  std::map<Key, std::size_t> dynamic; ///< Those that are DYNAMIC, are remapped, or inherit their mapping.
  std::map<const semantics::Scope*, std::string> extrinsics;
  std::map<const Symbol*, ir::Placement> mapped;
  std::map<std::pair<const Symbol*, const semantics::Scope*>, ir::Placement> placements;
  // By the start of the line that they govern.
  std::map<std::size_t, std::shared_ptr<ir::Assertion>> assertions;
  std::set<std::size_t> repeating;
};

/// With named constants replaced by their values; empty if it is not an integer expression that is safe to
/// evaluate at any time.
std::string folded(const std::string& text, const semantics::Scope& scope);

/// `text` if it is a vector of integers that GEN_BLOCK or INDIRECT can take; otherwise empty.
std::string asTable(const std::string& text, const semantics::Scope& scope);

constexpr int longestAlignmentChain = 16;

/// Adds the needs, boundaries and unfoldings of one procedure to `view`. `end` is its CONTAINS or END
/// statement.
void findNeeds(const parser::Block& body, parser::CharBlock end, const std::string& procedure,
               const semantics::Scope& scope, const SourceMap& map, Mappings& mappings, Variables& variables,
               const StatementFunctions& functions, ir::ClusterView& view);

/// Adds the facts of hpf/call_graph.h about one procedure. In `isThreaded` code, no array can be guarded.
void summarise(const parser::Block& body, const semantics::Scope& scope, const StatementFunctions& functions,
               bool isThreaded, std::vector<std::string>& facts);

} // namespace narabi::fortran
