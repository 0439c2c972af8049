// What compiled Fortran passes to libgfortran 5, on 64-bit targets, and the means to stand between the two.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` brings its own.
/// Starts the definition of what the program calls in place of `_gfortran_<name>`. link_flags names each.
#define WRAPPER(Result, name, parameters)                                                                    \
  extern "C" Result REAL(name) parameters;                                                                   \
  extern "C" __attribute__((visibility("default"))) Result __wrap__gfortran_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

/// The library's own `_gfortran_<name>`.
#define REAL(name) __real__gfortran_##name

namespace narabi::outside {

enum class TypeCode : int8_t { Integer = 1, Derived = 5, Character = 6, Class = 7 };

struct ElementType {
  size_t bytes;
  int32_t version;
  int8_t rank;
  TypeCode code;
  int16_t attribute;
};

constexpr ElementType defaultInteger{.bytes = sizeof(int32_t), .code = TypeCode::Integer};

constexpr int maxRank = 15;

/// Compiled code allocates only the dimensions that the array has.
struct Descriptor {
  char* address;
  ptrdiff_t offset;
  ElementType type;
  ptrdiff_t span;
  struct {
    ptrdiff_t stride, lower, upper;
  } dimensions[maxRank];
};

/// A polymorphic scalar.
struct ClassObject {
  char* address;
  void* typeTable;
  size_t length;
};

/// The two orders in which the blocks below hold a character variable.
struct AddressFirst {
  char* address;
  size_t bytes;
};
struct LengthFirst {
  size_t bytes;
  char* address;
};

/// The start of every I/O statement's block.
struct Statement {
  enum : uint32_t {
    OutcomeBits = 3,
    HasErr = 1 << 2,
    HasEnd = 1 << 3,
    HasEor = 1 << 4,
    HasIostat = 1 << 5,
    HasIomsg = 1 << 6,
  };
  enum class Outcome : uint32_t { Success, Error, EndOfFile, EndOfRecord };

  uint32_t flags;
  int32_t unit;
  const char* sourceFile;
  int32_t sourceLine;
  LengthFirst iomsg;
  int32_t* iostat;

  bool has(uint32_t anyOf) const { return (flags & anyOf) != 0; }
  Outcome outcome() const { return Outcome{flags & OutcomeBits}; }
  bool failed() const { return has(OutcomeBits); }
  /// Otherwise the library ends the program when the statement fails.
  bool survivesFailure() const { return has(HasErr | HasEnd | HasEor | HasIostat); }
};

/// READ, WRITE, PRINT and INQUIRE by output list. The block goes on beyond these members.
struct Transfer : Statement {
  enum : uint32_t {
    ListDirected = 1 << 7,
    HasSize = 1 << 10,
    HasIolength = 1 << 11,
    HasFormat = 1 << 12,
    HasInternalUnit = 1 << 14,
    HasNamelist = 1 << 15,
    HasId = 1 << 16,
    HasAsynchronous = 1 << 18,
  };

  int64_t record;
  int64_t *size, *iolength;
  Descriptor* internalArray;
  AddressFirst format;
  LengthFirst advance;
  AddressFirst internalUnit;
  LengthFirst namelistName;
  int32_t* id;
  int64_t position;
  AddressFirst asynchronous;
};

struct Open : Statement {
  enum : uint32_t {
    HasFile = 1 << 8,
    HasStatus = 1 << 9,
    HasForm = 1 << 11,
    HasAction = 1 << 14,
    HasAsynchronous = 1 << 22,
    HasNewunit = 1 << 23,
  };

  int64_t recordLength;
  LengthFirst file;
  AddressFirst status;
  LengthFirst access;
  AddressFirst form;
  LengthFirst blank;
  AddressFirst position;
  LengthFirst action;
  AddressFirst otherSpecifiers[7]; ///< DELIM, PAD, CONVERT, DECIMAL, ENCODING, ROUND, SIGN.
  LengthFirst asynchronous;
  int32_t* newunit;
};

/// units.cpp has the other bits that say which members are set.
struct Inquire : Statement {
  enum : uint32_t { HasOpened = 1 << 8, HasFile = 1 << 14, HasName = 1 << 22 };

  int32_t *exist, *opened, *number, *named;
  int64_t *nextrec, *recl, *pos;
  AddressFirst file;
  LengthFirst access;
  AddressFirst form;
  LengthFirst blank;
  AddressFirst position;
  LengthFirst action;
  AddressFirst delim;
  LengthFirst pad;
  AddressFirst name;
  LengthFirst sequential;
  AddressFirst direct;
  LengthFirst formatted;
  AddressFirst unformatted;
  LengthFirst read;
  AddressFirst write;
  LengthFirst readwrite;
  AddressFirst convert;
  uint32_t moreFlags;
  AddressFirst asynchronous;
  LengthFirst decimal;
  AddressFirst encoding;
  LengthFirst round;
  AddressFirst sign;
  int32_t* pending;
  int64_t* size;
  int32_t* id;
  AddressFirst stream;
  LengthFirst share;
  AddressFirst carriagecontrol;
};

} // namespace narabi::outside
