#include "ir/expr.h"

#include <deque>
#include <unordered_set>

namespace narabi::ir {
namespace {

struct StructuralHash {
  std::size_t operator()(const Node& node) const {
    std::size_t hash = std::hash<std::string>{}(node.text);
    auto mix = [&](std::size_t value) { hash = (hash ^ value) * 0x100000001b3U; };
    mix(static_cast<std::size_t>(node.op));
    mix(node.integer);
    mix(node.variable ? node.variable->id : 0);
    for (Expr operand : node.operands)
      mix(operand->id);
    return hash;
  }
};

struct StructuralEqual {
  bool operator()(const Node& a, const Node& b) const {
    return a.op == b.op && a.type == b.type && a.operands == b.operands && a.variable == b.variable &&
           a.integer == b.integer && a.text == b.text;
  }
};

} // namespace

Expr intern(Node node) {
  static auto& nodes = *new std::unordered_set<Node, StructuralHash, StructuralEqual>;
  node.id = static_cast<int>(nodes.size()) + 1;
  return &*nodes.insert(std::move(node)).first;
}

Var makeVariable(Variable variable) {
  static auto& variables = *new std::deque<Variable>;
  variable.id = static_cast<int>(variables.size()) + 1;
  return &variables.emplace_back(std::move(variable));
}

Var temporary(std::string name, Type type) {
  return makeVariable({.name = std::move(name), .type = type, .local = true});
}

Var temporaryArray(std::string name, Type type, std::int64_t lower, std::int64_t upper) {
  auto bound = [](std::int64_t value) { return intern({.type = indexType, .integer = value}); };
  return makeVariable({.name = std::move(name), .type = type, .dimensions = {{bound(lower), bound(upper)}}});
}

} // namespace narabi::ir
