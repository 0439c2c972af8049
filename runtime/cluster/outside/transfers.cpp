// The start and end of READ, WRITE and PRINT.
#include "transfers.h"

#include "asynchronous.h"
#include "dry_run.h"
#include "ending.h"
#include "local_io.h"
#include "namelist.h"

#include <string>

namespace narabi::outside {

thread_local constinit int32_t internalParentUnit = 0;

extern "C" void REAL(generate_error)(Statement* statement, int code, const char* message);

namespace {

/// Where a follower catches the failure of internal I/O, which the leader will report.
thread_local struct {
  int32_t code;
  char message[256];
} caught;

void catchFailure(Transfer& transfer) {
  if (transfer.has(Transfer::HasIostat | Transfer::HasErr | Transfer::HasIomsg))
    return;
  transfer.flags |= Transfer::HasIostat | Transfer::HasIomsg;
  transfer.iostat = &caught.code;
  transfer.iomsg = {sizeof caught.message, caught.message};
}

void raiseCaughtFailure(Transfer& transfer) {
  using enum Statement::Outcome;
  if (!transfer.failed() || !transfer.has(Transfer::HasIostat) || transfer.iostat != &caught.code ||
      (transfer.outcome() == EndOfFile && transfer.has(Transfer::HasEnd)) ||
      (transfer.outcome() == EndOfRecord && transfer.has(Transfer::HasEor)))
    return;
  leaveFailureToLeader();
  std::string message(caught.message, sizeof caught.message);
  message.erase(message.find_last_not_of(' ') + 1);
  transfer.flags &= ~(Transfer::OutcomeBits | Transfer::HasIostat | Transfer::HasIomsg);
  transfer.unit = -1; // The library has released the number that it chose.
  REAL(generate_error)(&transfer, caught.code, message.c_str());
}

void startTogether(Transfer& transfer, Direction direction, void (*real)(Transfer*)) {
  if (!runsEverywhere(transfer)) {
    makeSynchronous(transfer);
    ++itemsAheadOfLeader;
  } else if (isFollower()) {
    catchFailure(transfer);
  }
  takeStep(transfer, direction, [&] { real(&transfer); });
}

void finishTogether(Transfer& transfer, Direction direction, void (*real)(Transfer*)) {
  if (transfer.has(Transfer::HasNamelist))
    transferNamelist(transfer, direction, real);
  else
    takeStep(
        transfer, direction, [&] { real(&transfer); },
        transfer.has(Transfer::HasSize) ? transfer.size : nullptr);
  if (isFollower())
    raiseCaughtFailure(transfer);
}

void prepareDryRun(const Transfer& transfer) {
  if (isDryRun && !isFollower() && !runsEverywhere(transfer))
    connectStandIn(transfer,
                   transfer.has(Transfer::HasFormat | Transfer::ListDirected | Transfer::HasNamelist));
}

void start(Transfer& transfer, Direction direction, void (*real)(Transfer*)) {
  recordTransferStart(transfer);
  prepareDryRun(transfer);
  isAlone() ? real(&transfer) : startTogether(transfer, direction, real);
}

void finish(Transfer& transfer, Direction direction, void (*real)(Transfer*)) {
  isAlone() ? real(&transfer) : finishTogether(transfer, direction, real);
  recordTransferEnd(transfer, direction == Direction::Write);
}

} // namespace

#define TRANSFER_STEP(name, step, direction)                                                                 \
  WRAPPER(void, name, (Transfer * transfer)) {                                                               \
    step(*transfer, Direction::direction, REAL(name));                                                       \
  }

TRANSFER_STEP(st_read, start, Read)
TRANSFER_STEP(st_write, start, Write)
TRANSFER_STEP(st_read_done, finish, Read)
TRANSFER_STEP(st_write_done, finish, Write)

} // namespace narabi::outside
