#include "fortran/hpf/mappings.h"

#include "fortran/hpf/alignment.h"

#include <algorithm>
#include <map>
#include <utility>

namespace narabi::fortran::hpf {
namespace {

constexpr std::string_view keywords[] = {"processors", "template", "dimension", "distribute", "align",
                                         "dynamic",    "inherit",  "shadow",    "range",      "subset"};

std::optional<std::string_view> acceptAttribute(Cursor& cursor) {
  for (const std::string_view keyword : keywords)
    if (cursor.acceptKeyword(keyword))
      return keyword;
  return std::nullopt;
}

std::vector<Bounds> readShape(const Cursor& list) {
  std::vector<Bounds> shape;
  if (list.atEnd())
    return shape;
  for (const Cursor& item : list.split()) {
    std::vector<Cursor> parts = item.split(":");
    if (parts.size() > 2)
      parts[2].fail("bounds have at most one colon");
    if (item.rest() == ":")
      shape.emplace_back();
    else
      shape.push_back({parts.size() == 2 ? parts[0].expression() : "1", parts.back().expression()});
  }
  return shape;
}

/// A name, and the parentheses that follow it.
struct Entity {
  std::string name;
  Cursor place;
  bool isStarred;
  std::optional<Cursor> list;
};

Entity readEntity(Cursor item) {
  const Cursor place = item;
  Entity entity{item.name(), place, item.accept("*"), item.parenthesised()};
  item.expectEnd();
  return entity;
}

class MappingReader {
public:
  explicit MappingReader(Directives& found) : found(found) {}

  void readCombined(const Cursor& attributeList, const Cursor& entityList) {
    for (Cursor item : attributeList.split()) {
      const Cursor start = item;
      const std::optional<std::string_view> keyword = acceptAttribute(item);
      if (!keyword)
        start.fail("expected an attribute, such as TEMPLATE, DISTRIBUTE or ALIGN");
      if (attributes.contains(*keyword))
        start.fail("this attribute is given twice");
      cutTarget(*keyword, item);
      attributes.emplace(*keyword, Attribute{start, item.accept("*"), item.parenthesised()});
      item.expectEnd();
    }
    forbidTogether("distribute", "align", "an array may be distributed or aligned, but not both");
    forbidTogether("template", "align", "a template may not be aligned");
    for (const char* other : {"template", "distribute", "align"})
      forbidTogether("processors", other, "processors may not be a template, distributed or aligned");
    readEntities(entityList);
  }

  void readStatement(std::string_view keyword, const Cursor& start, Cursor rest) {
    cutTarget(keyword, rest);
    attributes.emplace(keyword, Attribute{start});
    readEntities(rest);
  }

private:
  struct Attribute {
    Cursor place;
    bool isStarred = false;
    std::optional<Cursor> list;
  };

  const Attribute* attribute(std::string_view keyword) const {
    const auto entry = attributes.find(keyword);
    return entry == attributes.end() ? nullptr : &entry->second;
  }

  void forbidTogether(std::string_view first, std::string_view second, const char* message) const {
    if (attribute(first) && attribute(second))
      attribute(second)->place.fail(message);
  }

  /// Takes the WITH or ONTO clause off the end of `text`.
  void cutTarget(std::string_view keyword, Cursor& text) {
    if (keyword == "align") {
      alignTarget = text.cutAt("with");
      if (!alignTarget)
        text.slice(text.rest().size()).fail("ALIGN needs WITH and an array or template");
    }
    if (keyword != "distribute")
      return;
    std::optional<Cursor> target = text.cutAt("onto");
    if (!target || (target->accept("*") && target->atEnd()))
      return;
    onto = target->name("the name of the processors");
    if (const std::optional<Cursor> section = target->parenthesised())
      warn(*section, "a section of the processors is treated as all of them; results are unaffected");
    target->expectEnd();
  }

  void readEntities(const Cursor& list) {
    std::vector<std::string> names;
    for (const Cursor& item : list.split()) {
      const Entity entity = readEntity(item);
      if (std::ranges::count(names, entity.name))
        item.fail("'" + entity.name + "' is named twice");
      names.push_back(entity.name);
      declare(entity);
    }
  }

  void declare(Entity entity) {
    auto add = [&](auto kind) { found.directives.push_back({std::move(kind), entity.place.offset()}); };
    // An entity's own parentheses belong to the first attribute that can use them.
    auto listFor = [&](std::string_view keyword) {
      const std::optional<Cursor> shared = attribute(keyword) ? attribute(keyword)->list : std::nullopt;
      const std::optional<Cursor> own = std::exchange(entity.list, std::nullopt);
      return own && (!shared || keyword == "dimension") ? own : shared;
    };
    auto shape = [&] {
      const std::optional<Cursor> list = listFor("dimension");
      return list ? readShape(*list) : std::vector<Bounds>();
    };

    std::optional<std::size_t> rank;
    if (attribute("processors"))
      add(Processors{entity.name, shape()});
    if (attribute("template")) {
      const Template declared{entity.name, shape()};
      rank = declared.shape.size();
      add(declared);
    }
    if (const Attribute* distribute = attribute("distribute")) {
      const std::optional<Cursor> list = listFor("distribute");
      if (list && rank && *rank != list->split().size())
        list->fail("'" + entity.name + "' needs one format for each dimension");
      if (!list && (distribute->isStarred || entity.isStarred))
        add(Hint{"inherit", {entity.name}});
      else
        add(Distribute{entity.name, list ? readFormats(*list) : std::vector<Format>(), onto});
    }
    if (attribute("align"))
      add(readAlignment(entity.name, listFor("align"), *alignTarget));
    for (const char* keyword : {"dynamic", "inherit", "shadow", "range", "subset"})
      if (attribute(keyword))
        add(Hint{keyword, {entity.name}});
  }

  std::vector<Format> readFormats(const Cursor& list) {
    std::vector<Format> formats;
    for (const Cursor& item : list.split())
      formats.push_back(readFormat(item));
    return formats;
  }

  Format readFormat(Cursor item) {
    using Kind = Format::Kind;
    static const std::map<std::string, std::pair<Kind, std::string>> kinds{
        {"block", {Kind::Block, "BLOCK"}},
        {"cyclic", {Kind::Cyclic, "CYCLIC"}},
        {"gen_block", {Kind::GenBlock, "GEN_BLOCK"}},
        {"indirect", {Kind::Indirect, "INDIRECT"}}};
    if (item.rest() == "*")
      return {Kind::Collapsed};
    const Cursor start = item;
    const char* expected = "BLOCK, CYCLIC, GEN_BLOCK, INDIRECT or '*'";
    const auto entry = kinds.find(item.name(expected));
    if (entry == kinds.end())
      start.fail(std::string("expected ") + expected);
    const auto& [kind, spelling] = entry->second;

    Format format{kind};
    if (const std::optional<Cursor> argument = item.parenthesised()) {
      format.argument = Cursor(*argument).expression();
      const std::string_view digits = std::string_view(format.argument).substr(format.argument[0] == '-');
      if (format.argument == "0" || (format.argument[0] == '-' && std::ranges::all_of(digits, isDigit)))
        argument->fail("a block size must be positive");
    } else if (kind == Kind::GenBlock || kind == Kind::Indirect) {
      item.fail(spelling + " needs an array in parentheses");
    }
    item.expectEnd();
    return format;
  }

  /// Once, however many names share the attribute.
  void warn(const Cursor& place, const std::string& message) {
    if (!std::ranges::count(found.diagnostics, place.offset(), &Diagnostic::offset))
      found.diagnostics.push_back({place.offset(), false, message});
  }

  Directives& found;
  std::map<std::string_view, Attribute> attributes;
  std::optional<Cursor> alignTarget;
  std::string onto;
};

} // namespace

bool readMapping(const Cursor& directive, Directives& found) {
  Cursor rest = directive;
  if (rest.acceptKeyword("redistribute") || rest.acceptKeyword("realign")) {
    // Past the first two letters, they are written as DISTRIBUTE and ALIGN are.
    readMapping(directive.slice(2), found);
    for (Directive& each : found.directives)
      each.remaps = true;
    return true;
  }
  const std::optional<std::string_view> keyword = acceptAttribute(rest);
  if (!keyword)
    return false;
  checkParentheses(directive);
  const std::vector<Cursor> halves = directive.split("::");
  if (halves.size() > 2)
    halves[2].fail("a directive has at most one '::'");
  if (halves.size() == 2)
    MappingReader(found).readCombined(halves[0], halves[1]);
  else
    MappingReader(found).readStatement(*keyword, directive, rest);
  return true;
}

} // namespace narabi::fortran::hpf
