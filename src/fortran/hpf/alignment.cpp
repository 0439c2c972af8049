#include "fortran/hpf/alignment.h"

#include <algorithm>
#include <charconv>

namespace narabi::fortran::hpf {
namespace {

// Arithmetic on the texts of expressions, which folds small numbers.

std::optional<std::int64_t> number(const std::string& text) {
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string operand(const std::string& text) {
  return std::ranges::all_of(text, isNameCharacter) ? text : "(" + text + ")";
}

std::string product(const std::string& left, const std::string& right) {
  if (number(left) && number(right))
    return std::to_string(*number(left) * *number(right));
  if (left == "0" || right == "0")
    return "0";
  if (left == "1" || right == "1")
    return left == "1" ? right : left;
  if (left == "-1" || right == "-1")
    return "-" + operand(left == "-1" ? right : left);
  return operand(left) + "*" + operand(right);
}

std::string sum(const std::string& left, const std::string& right) {
  if (number(left) && number(right))
    return std::to_string(*number(left) + *number(right));
  if (left == "0" || right == "0")
    return left == "0" ? right : left;
  return left + (right[0] == '-' || right[0] == '+' ? "" : "+") + right;
}

struct Linear {
  std::string stride = "1";
  std::string offset = "0";

  Linear times(const std::string& factor) const { return {product(stride, factor), product(offset, factor)}; }
};

/// The operator that is applied last, among `operators`.
std::optional<std::size_t> lastOf(const Cursor& text, std::string_view operators) {
  std::optional<std::size_t> last;
  for (const char& sign : operators)
    for (const std::size_t place : text.find({&sign, 1})) {
      const bool followsStar = place > 0 && text.rest()[place - 1] == '*';
      if (!followsStar && !text.rest().substr(place).starts_with("**"))
        last = std::max(last.value_or(0), place);
    }
  return last;
}

/// `text` as a function of the only dummy in it, which is `name` and stands at `dummy`.
Linear linearIn(Cursor text, const Cursor& dummy, const std::string& name) {
  if (text.rest() == name)
    return {};
  std::optional<std::size_t> place = lastOf(text, "+-");
  if (!place)
    place = lastOf(text, "*/");
  if (place && text.rest()[*place] != '/') {
    const char sign = text.rest()[*place];
    Cursor left = text.slice(0, *place);
    Cursor right = text.slice(*place + 1);
    const bool isOnRight = dummy.offset() >= right.offset();
    const Linear inner = linearIn(isOnRight ? right : left, dummy, name);
    const std::string other = left.atEnd() && sign != '*' ? "0" : (isOnRight ? left : right).expression();
    if (sign == '*')
      return inner.times(other);
    const std::string factor = sign == '-' ? "-1" : "1";
    if (isOnRight)
      return {product(inner.stride, factor), sum(other, product(inner.offset, factor))};
    return {inner.stride, sum(inner.offset, product(other, factor))};
  }
  if (const std::optional<Cursor> inside = text.parenthesised(); inside && text.atEnd())
    return linearIn(*inside, dummy, name);
  dummy.fail("an alignment must be linear in '" + name + "', as in 2*" + name + "-1");
}

class AlignmentReader {
public:
  Align read(std::string name, const std::optional<Cursor>& source, Cursor target) {
    align.name = std::move(name);
    if (source)
      readSource(*source);
    target.accept("*");
    const Cursor targetName = target;
    align.target = target.name("the array or template to align with");
    if (align.target == align.name)
      targetName.fail("'" + align.name + "' is aligned with itself");
    const std::optional<Cursor> subscripts = target.parenthesised();
    target.expectEnd();

    if (!subscripts) {
      align.colons = colons;
      // `ALIGN a(i,j) WITH t` can only mean `t(i,j)`.
      for (int dimension = 0; dimension < align.rank && colons.empty(); ++dimension)
        if (!dummies[dimension].empty())
          align.colons.push_back(dimension);
      return align;
    }
    for (const Cursor& subscript : subscripts->split())
      align.subscripts.push_back(readSubscript(subscript));
    if (triplets < colons.size())
      targetName.fail("'" + align.name + "' has more colons than '" + align.target + "' has triplets");
    return align;
  }

private:
  void readSource(const Cursor& source) {
    for (Cursor item : source.split()) {
      const Cursor start = item;
      std::string dummy;
      if (item.accept(":"))
        colons.push_back(align.rank);
      else if (!item.accept("*"))
        dummy = item.name("':', '*' or an align dummy");
      item.expectEnd();
      if (!dummy.empty() && std::ranges::count(dummies, dummy))
        start.fail("the align dummy '" + dummy + "' names two dimensions");
      dummies.push_back(dummy);
      ++align.rank;
    }
    isUsed.resize(dummies.size());
  }

  struct Use {
    int dimension;
    Cursor place;
  };

  std::optional<Use> dummyIn(const Cursor& subscript) {
    std::optional<Use> use;
    const std::string_view text = subscript.rest();
    for (std::size_t index = 0; index < text.size(); ++index) {
      if (!isLetter(text[index]) ||
          (index > 0 && (isNameCharacter(text[index - 1]) || text[index - 1] == '%')))
        continue;
      const Cursor place = subscript.slice(index);
      const auto found = std::ranges::find(dummies, Cursor(place).name());
      if (found == dummies.end())
        continue;
      const int dimension = static_cast<int>(found - dummies.begin());
      if (isUsed[dimension])
        place.fail("the align dummy '" + *found + "' is used twice");
      if (use)
        place.fail("a subscript may hold only one align dummy");
      isUsed[dimension] = true;
      use = Use{dimension, place};
    }
    return use;
  }

  AlignSubscript readSubscript(Cursor subscript) {
    using Kind = AlignSubscript::Kind;
    if (subscript.rest() == "*")
      return {.kind = Kind::Replicated};
    const std::optional<Use> use = dummyIn(subscript);
    if (!subscript.find(":").empty()) {
      if (use)
        use->place.fail("a triplet may not hold an align dummy");
      return readTriplet(subscript);
    }
    const std::string text = Cursor(subscript).expression();
    if (!use)
      return {.kind = Kind::Fixed, .offset = text};
    const Linear linear = linearIn(subscript, use->place, dummies[use->dimension]);
    if (linear.stride == "0")
      return {.kind = Kind::Fixed, .offset = linear.offset};
    return {Kind::Dummy, use->dimension, linear.stride, linear.offset};
  }

  AlignSubscript readTriplet(const Cursor& subscript) {
    if (align.rank > 0 && triplets == colons.size())
      subscript.fail("'" + align.name + "' has no colon for this triplet");
    AlignSubscript triplet{.dimension = align.rank > 0 ? colons[triplets] : static_cast<int>(triplets)};
    ++triplets;
    std::vector<Cursor> parts = subscript.split(":");
    if (parts.size() > 3)
      parts[3].fail("a triplet has at most two colons");
    if (!parts[0].atEnd())
      triplet.offset = parts[0].expression();
    if (!parts[1].atEnd())
      parts[1].expression();
    if (parts.size() == 3)
      triplet.stride = Cursor(parts[2]).expression();
    if (triplet.stride == "0")
      parts[2].fail("a stride may not be zero");
    return triplet;
  }

  Align align;
  std::vector<std::string> dummies; ///< For each dimension; empty for `:` and `*`.
  std::vector<bool> isUsed;
  std::vector<int> colons;
  std::size_t triplets = 0;
};

} // namespace

Align readAlignment(std::string name, const std::optional<Cursor>& source, Cursor target) {
  return AlignmentReader().read(std::move(name), source, target);
}

} // namespace narabi::fortran::hpf
