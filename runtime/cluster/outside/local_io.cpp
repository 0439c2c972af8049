#include "local_io.h"

#include "results.h"

#include <atomic>
#include <map>
#include <mutex>
#include <string>

namespace narabi::outside {

extern "C" {
void REAL(flush_i4)(const int32_t* unit);
void REAL(runtime_error)(const char* format, ...);
void REAL(st_close)(Statement* close);
void REAL(st_open)(Open* open);
}

namespace {

enum class Opener { None, GlobalProgram, LocalCode };

/// Who opened each unit. Only followers keep this.
class Openers {
public:
  Opener of(int32_t unit) {
    const std::scoped_lock guard(lock);
    const auto found = openers.find(unit);
    return found == openers.end() ? Opener::None : found->second;
  }
  void set(int32_t unit, Opener opener) {
    const std::scoped_lock guard(lock);
    openers[unit] = opener;
  }

private:
  static constexpr int32_t errorUnit = 0, inputUnit = 5, outputUnit = 6;
  std::map<int32_t, Opener> openers = {
      {errorUnit, Opener::LocalCode}, {inputUnit, Opener::GlobalProgram}, {outputUnit, Opener::LocalCode}};
  std::mutex lock;
};

/// Never freed, because exit handlers may still do I/O.
Openers& openers() {
  static auto& instance = *new Openers;
  return instance;
}

bool isLocalOnFollower() {
  return role == Role::Follower && isLocal();
}

/// A statement holds its unit's lock until it ends, so a flush from inside it would hang.
thread_local constinit int openTransfers = 0;
std::atomic<bool> hasUnflushedOutput = false;

} // namespace

void refuseGlobalUnit(int32_t unit) {
  if (isLocalOnFollower() && openers().of(unit) == Opener::GlobalProgram)
    REAL(runtime_error)("local code on rank %d uses unit %d of the global program, which only rank 0 has",
                        cluster::jobRank(), unit);
}

void requireOwnUnit(int32_t unit) {
  refuseGlobalUnit(unit);
  if (isLocalOnFollower() && openers().of(unit) == Opener::None)
    REAL(runtime_error)("local code on rank %d uses unit %d, which that rank has not opened",
                        cluster::jobRank(), unit);
}

UnitReservation::UnitReservation(const Open& open) {
  if (!open.has(Open::HasNewunit)) {
    refuseGlobalUnit(open.unit);
    return;
  }
  // The library gives out the first free number, so scratch files take those that must be skipped.
  constexpr int32_t firstNewUnit = -10;
  std::string scratch = "scratch";
  const auto isTaken = [](int32_t unit) { return openers().of(unit) != Opener::None; };
  for (int32_t unit = firstNewUnit; isLocalOnFollower() && isTaken(unit); --unit) {
    if (openers().of(unit) == Opener::LocalCode)
      continue;
    Open placeholder{{.flags = Open::HasStatus | Open::HasNewunit,
                      .sourceFile = open.sourceFile,
                      .sourceLine = open.sourceLine}};
    placeholder.status = {scratch.data(), scratch.size()};
    placeholder.newunit = &placeholders.emplace_back();
    REAL(st_open)(&placeholder);
  }
}

UnitReservation::~UnitReservation() {
  for (const int32_t unit : placeholders) {
    Statement close{.unit = unit};
    REAL(st_close)(&close);
  }
}

void recordOpen(const Open& open) {
  if (role != Role::Follower || open.failed())
    return;
  const int32_t unit = open.has(Open::HasNewunit) ? *open.newunit : open.unit;
  // With no file, OPEN only changes the modes of a unit that is connected.
  if (open.has(Open::HasFile | Open::HasStatus | Open::HasNewunit) || openers().of(unit) == Opener::None)
    openers().set(unit, isLocal() ? Opener::LocalCode : Opener::GlobalProgram);
}

void recordClose(const Statement& close) {
  if (role == Role::Follower && !close.failed())
    openers().set(close.unit, Opener::None);
}

void recordTransferStart(const Transfer& transfer) {
  // Defined I/O gets a negative number for an internal unit.
  if (!transfer.has(Transfer::HasInternalUnit) && (openTransfers == 0 || transfer.unit >= 0))
    requireOwnUnit(transfer.unit);
  ++openTransfers;
}

void recordTransferEnd(const Transfer& transfer, bool isWrite) {
  --openTransfers;
  if (!isWrite || transfer.has(Transfer::HasInternalUnit))
    return;
  if (isLocal() && openTransfers == 0)
    REAL(flush_i4)(&transfer.unit);
  else if (role == Role::Leader)
    hasUnflushedOutput.store(true, std::memory_order_relaxed);
}

void flushGlobalOutput() {
  if (openTransfers == 0 && hasUnflushedOutput.exchange(false))
    REAL(flush_i4)(nullptr);
}

} // namespace narabi::outside
