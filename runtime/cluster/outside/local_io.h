// In local code each rank does its own I/O, but only the leader has the units of the global program.
#pragma once

#include "gfortran.h"

#include <vector>

namespace narabi::outside {

/// These stop the job if local code on this rank names a unit that is the leader's.
void refuseGlobalUnit(int32_t unit);
/// Also one that is not open, since all ranks would connect it to the same `fort.N`.
void requireOwnUnit(int32_t unit);

/// Before an OPEN. Local code's NEWUNIT gets no number that the global program has, while this exists.
class UnitReservation {
public:
  explicit UnitReservation(const Open& open);
  UnitReservation(const UnitReservation&) = delete;
  ~UnitReservation();

private:
  std::vector<int32_t> placeholders;
};

// After these statements, in global or local code.
void recordOpen(const Open& open);
void recordClose(const Statement& close);

// Any rank in local code may end the job, which would lose what the others have buffered. So the global
// program's output is flushed before local code, and that of local code after each statement.
void recordTransferStart(const Transfer& transfer);
void recordTransferEnd(const Transfer& transfer, bool isWrite);
void flushGlobalOutput();

} // namespace narabi::outside
