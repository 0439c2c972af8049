#pragma once

namespace narabi::ir {

enum class Category { Integer, Real, Complex, Logical };

struct Type {
  Category category = Category::Integer;
  int kind = 8;

  bool isInteger() const { return category == Category::Integer; }
  bool isReal() const { return category == Category::Real; }
  bool isComplex() const { return category == Category::Complex; }
  bool isLogical() const { return category == Category::Logical; }
  bool isFloating() const { return isReal() || isComplex(); }
  Type realPart() const { return {Category::Real, kind}; }
  int bytes() const { return (kind == 10 ? 16 : kind) * (isComplex() ? 2 : 1); }

  bool operator==(const Type& other) const { return category == other.category && kind == other.kind; }
  bool operator!=(const Type& other) const { return !(*this == other); }
};

inline constexpr Type indexType{Category::Integer, 8};
inline constexpr Type int4Type{Category::Integer, 4};
inline constexpr Type real8Type{Category::Real, 8};
inline constexpr Type logicalType{Category::Logical, 4};

} // namespace narabi::ir
