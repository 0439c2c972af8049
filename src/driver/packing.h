// Values as bytes, for records in objects, cache entries, and messages to and from the analyser.
#pragma once

#include "driver/pipeline.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace narabi::driver {

// A struct can be packed once it has a `fieldsOf`. Structured bindings make a forgotten field a compile
// error.

inline auto fieldsOf(fortran::ModuleFile& value) {
  auto& [name, bytes] = value;
  return std::tie(name, bytes);
}

inline auto fieldsOf(fortran::Dialect& value) {
  auto& [form, columns, integerKind, realKind, doubleKind, openmp, backslash, suffix] = value;
  return std::tie(form, columns, integerKind, realKind, doubleKind, openmp, backslash, suffix);
}

inline auto fieldsOf(optimize::Settings& value) {
  auto& [floatingPoint, ignoreCost, vectorises, namedCpu, disabledBecause, without] = value;
  return std::tie(floatingPoint, ignoreCost, vectorises, namedCpu, disabledBecause, without);
}

inline auto fieldsOf(ir::Decision& value) {
  auto& [place, procedure, subject, depth, techniques, actions, guards, obstacles, advice] = value;
  return std::tie(place.file, place.line, procedure, subject, depth, techniques, actions, guards, obstacles,
                  advice);
}

inline auto fieldsOf(PipelineInput& value) {
  auto& [text, dialect, modules, settings, tag, scratchFolder, intrinsicModuleDir, stage, programFacts] =
      value;
  return std::tie(text, dialect, modules, settings, tag, scratchFolder, intrinsicModuleDir, stage,
                  programFacts);
}

inline auto fieldsOf(GeneratedFile& value) {
  auto& [role, text] = value;
  return std::tie(role, text);
}

inline auto fieldsOf(PipelineOutput& value) {
  auto& [splicedText, files, decisions, facts, diagnostics, hasErrors, whyNotDistributable] = value;
  return std::tie(splicedText, files, decisions, facts, diagnostics, hasErrors, whyNotDistributable);
}

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

class Packer {
public:
  template <Scalar T> void put(const T& value) {
    char word[sizeof(uint64_t)];
    llvm::support::endian::write64le(word, static_cast<uint64_t>(value));
    bytes.append(word, sizeof word);
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class T> void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items)
      put(item);
  }
  template <class T> void put(const T& value) {
    std::apply([&](const auto&... fields) { (put(fields), ...); }, fieldsOf(const_cast<T&>(value)));
  }

  std::string bytes;
};

class Unpacker {
public:
  explicit Unpacker(llvm::StringRef bytes) : rest(bytes) {}

  template <Scalar T> bool get(T& value) {
    if (rest.size() < sizeof(uint64_t))
      return false;
    value = static_cast<T>(llvm::support::endian::read64le(rest.data()));
    rest = rest.drop_front(sizeof(uint64_t));
    return true;
  }
  bool get(std::string& text) {
    size_t size = 0;
    if (!get(size) || size > rest.size())
      return false;
    text = rest.take_front(size);
    rest = rest.drop_front(size);
    return true;
  }
  template <class T> bool get(std::vector<T>& items) {
    size_t count = 0;
    bool good = get(count);
    while (good && items.size() < count)
      good = get(items.emplace_back());
    return good;
  }
  template <class T> bool get(T& value) {
    return std::apply([&](auto&... fields) { return (get(fields) && ...); }, fieldsOf(value));
  }

  llvm::StringRef rest;
};

/// The fields of the values, one after another.
template <class... T> std::string flatten(const T&... values) {
  Packer packer;
  (packer.put(values), ...);
  return std::move(packer.bytes);
}

/// Compresses bytes behind a header with the format's version, their length and a checksum.
std::string seal(llvm::StringRef bytes);

/// Nothing unless `sealed` is exactly one undamaged result of `seal`, in this version of the format.
std::optional<std::string> unseal(llvm::StringRef sealed);

/// 32 lower-case hexadecimal digits.
std::string digest(llvm::StringRef bytes);

template <class T> std::string pack(const T& value) {
  return seal(flatten(value));
}

template <class T> std::optional<T> unpack(llvm::StringRef sealed) {
  const std::optional<std::string> bytes = unseal(sealed);
  T value;
  if (!bytes || !Unpacker(*bytes).get(value))
    return std::nullopt;
  return value;
}

} // namespace narabi::driver
