// Puts generated lines among the user's own, which keep their columns and their line numbers.
#pragma once

#include "emit/user_scope.h"
#include "ir/cluster.h"
#include "ir/line_map.h"

namespace narabi::emit {

class Splicer {
public:
  Splicer(const ir::Program& program, bool fixedForm);

  /// `write` puts a block before the statement at `extent`. If `maySkip`, the block can pass over the
  /// statement.
  void precede(const ir::Extent& extent, const ir::Location& location, bool maySkip, bool takesLabel,
               const std::function<void(const SiteNames&, Writer&)>& write);
  /// `write` puts a block after the statement at `extent`.
  void follow(const ir::Extent& extent, const ir::Location& location,
              const std::function<void(const SiteNames&, Writer&)>& write);
  void unfold(const ir::Unfolding& unfolding);
  /// Whole program units, ahead of the user's.
  void prepend(const std::function<void(Writer&)>& write);

  std::string finish() const;

private:
  struct Insertion {
    std::string sameLine; ///< Goes on with the statement that is cut here.
    std::string closing;  ///< What ends earlier statements.
    std::string opening;
  };

  Writer writerAt(const ir::Location& location) const;
  std::size_t lineStart(std::size_t offset) const;
  std::string freshLabel();
  void moveLabel(std::size_t offset, Writer& out);
  std::string takePart(const ir::Extent& extent, std::string name);
  void declareImplicit(const std::set<std::string>& implicit, Writer& out) const;
  bool isLoopDirective(std::size_t line) const;
  void insertBefore(std::size_t offset, const std::string& code);
  void insertAfter(std::size_t offset, const std::string& code);

  const ir::Program& program;
  std::string text; ///< Edited in place, without moving anything.
  ir::LineMap lines;
  Form form;
  std::map<std::size_t, Insertion> insertions;
  std::map<std::size_t, int> partsAt;
  std::int64_t lastLabel = 100000;
  int count = 0;
};

} // namespace narabi::emit
