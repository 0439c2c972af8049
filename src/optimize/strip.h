// A run of iterations whose values are staged in buffers, so that each part of a loop can run at its own
// pace.
#pragma once

#include "analysis/dataflow.h"
#include "ir/traverse.h"

namespace narabi::optimize {

class Strip {
public:
  /// `ticket` is null if one thread always runs the whole loop.
  Strip(const analysis::Dataflow& flow, ir::Var ticket);

  /// `value`, read from buffers where earlier stages have left it or its parts.
  ir::Expr staged(ir::Expr value) const;
  analysis::Store staged(const analysis::Store& store) const;
  void provide(ir::Expr value, ir::Expr place) { available[value] = place; }

  /// A new buffer of `streams` streams, `pitch()` apart.
  ir::Var buffer(const std::string& name, ir::Type type, int streams = 1);
  std::int64_t pitch() const;
  /// The element for iteration `iteration` in a stream of `buffer`.
  ir::Expr slot(ir::Var buffer, ir::Expr iteration, int stream = 0) const;
  ir::Expr slot(ir::Var buffer, int stream = 0) const;

  /// Whether `place` moves through memory as buffers do, so that the runtime can use it in place.
  bool isStream(ir::Expr place) const;
  /// The lowest element of a stream in this strip.
  ir::Expr address(ir::Expr place) const;
  /// A stream that holds `value`, which the next flush computes if need be.
  ir::Expr stream(ir::Expr value);
  void fill(ir::Expr place, ir::Expr value);
  /// Emits the loop that fills buffers. It also keeps the costly values that `later` shares with them.
  void flush(const std::vector<ir::Expr>& later);

  /// A loop over the strip. If `inAnyOrder`, it may run through memory upwards.
  ir::Stmt sweep(const std::vector<analysis::Store>& stores, bool inAnyOrder) const;
  ir::Block evaluated(const std::vector<analysis::Store>& stores) const;

  /// `code` for each strip of iterations `from` to `to` - 1. A single pass that needs no buffer takes them
  /// all.
  ir::Block forEachStrip(ir::Expr from, ir::Expr to, bool onePass) const;

  ir::Expr first() const;
  ir::Expr end() const;
  ir::Expr length() const;
  ir::Expr ticket() const;
  bool isShared() const { return ticketVariable != nullptr; }

  const ir::Var counter;
  const bool backward;
  ir::Block code;
  std::int64_t bufferBytes = 0;

private:
  const analysis::Dataflow& flow;
  ir::Var ticketVariable;
  ir::Var base;
  ir::Var count;
  ir::Substitution available;
  std::vector<analysis::Store> pending;
  ir::Substitution promised;
};

} // namespace narabi::optimize
