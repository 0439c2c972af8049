// The I/O statements that transfer no data.
#include "asynchronous.h"
#include "dry_run.h"
#include "local_io.h"
#include "results.h"

#include <cstring>
#include <vector>

namespace narabi::outside {
namespace {

template <class Block, class Real>
void runOnLeader(Block* statement, Real real, std::span<const Place> results) {
  const bool awaited = statement->survivesFailure() || !results.empty();
  if (awaited)
    promiseResults();
  if (!isFollower())
    real(statement);
  if (awaited)
    shareOutcome(*statement, results);
}

void runPlain(Statement* statement, void (*real)(Statement*)) {
  isAlone() ? real(statement) : runOnLeader(statement, real, {});
}

void runOnOpenUnit(Statement* statement, void (*real)(Statement*)) {
  requireOwnUnit(statement->unit);
  runPlain(statement, real);
}

void openOnLeader(Open* open, void (*real)(Open*)) {
  const bool asynchronous = makeSynchronous(*open);
  const bool choosesUnit = open->has(Open::HasNewunit);
  // Always waiting for OPEN, which fails most often, lets the ranks then end in good order.
  runOnLeader(open, real, {{choosesUnit ? open->newunit : nullptr}});
  if (asynchronous && !open->failed())
    noteAsynchronous(choosesUnit ? *open->newunit : open->unit);
}

void runOpen(Open* open, void (*real)(Open*)) {
  const UnitReservation reservation(*open);
  isAlone() ? real(open) : openOnLeader(open, real);
  recordOpen(*open);
}

void runClose(Statement* close, void (*real)(Statement*)) {
  refuseGlobalUnit(close->unit);
  runPlain(close, real);
  recordClose(*close);
  if (!isAlone() && !close->failed())
    noteClosed(close->unit);
}

constexpr int firstSpecifierBit = 7;
constexpr uint32_t hasNumber = 1U << 9, hasMoreFlags = 1U << 31, hasAsynchronous = 1U << 0;

/// `specifiers` are in the order of their bits in `flags`. Those that are not given hold rubbish.
void appendGiven(std::vector<Place>& results, uint32_t flags, std::initializer_list<Place> specifiers) {
  for (const Place& specifier : specifiers) {
    if ((flags & 1) != 0)
      results.push_back(specifier);
    flags >>= 1;
  }
}

std::vector<Place> resultsOf(const Inquire& in) {
  const Place input;
  std::vector<Place> results;
  appendGiven(results, in.flags >> firstSpecifierBit,
              {in.exist,     in.opened,      in.number, in.named, in.nextrec,    in.recl,
               in.pos,       input,          in.access, in.form,  in.blank,      in.position,
               in.action,    in.delim,       in.pad,    in.name,  in.sequential, in.direct,
               in.formatted, in.unformatted, in.read,   in.write, in.readwrite,  in.convert});
  if (in.has(hasMoreFlags))
    appendGiven(results, in.moreFlags,
                {in.asynchronous, in.decimal, in.encoding, in.round, in.sign, in.pending, in.size, input,
                 in.stream, in.share, in.carriagecontrol});
  return results;
}

/// The library believes that every unit is synchronous, so ASYNCHRONOUS= is answered here.
void inquireOnLeader(Inquire* inquire, void (*real)(Inquire*)) {
  if (!inquire->has(hasMoreFlags) || (inquire->moreFlags & hasAsynchronous) == 0)
    return real(inquire);
  int32_t unit = -1;
  if (!inquire->has(hasNumber)) {
    inquire->number = &unit;
    inquire->flags |= hasNumber;
  }
  real(inquire);
  if (!inquire->failed() && isAsynchronous(*inquire->number))
    std::memcpy(inquire->asynchronous.address, "YES", std::min<size_t>(3, inquire->asynchronous.bytes));
  inquire->number = nullptr;
}

void runInquire(Inquire* inquire, void (*real)(Inquire*)) {
  if (!inquire->has(Inquire::HasFile))
    refuseGlobalUnit(inquire->unit);
  if (isAlone())
    return real(inquire);
  runOnLeader(inquire, [&](Inquire*) { inquireOnLeader(inquire, real); }, resultsOf(*inquire));
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): `Block` is a type.
#define STATEMENT(name, Block, run, library)                                                                 \
  WRAPPER(void, name, (Block * statement)) {                                                                 \
    run(statement, library);                                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define HARMLESS_STATEMENT(name) STATEMENT(name, Statement, runOnOpenUnit, REAL(name))

STATEMENT(st_open, Open, runOpen, isDryRun ? openStandIn : REAL(st_open))
STATEMENT(st_close, Statement, runClose, isDryRun ? closeStandIn : REAL(st_close))
STATEMENT(st_inquire, Inquire, runInquire, isDryRun ? inquireOfStandIn : REAL(st_inquire))
STATEMENT(st_endfile, Statement, runOnOpenUnit, isDryRun ? endStandIn : REAL(st_endfile))
HARMLESS_STATEMENT(st_backspace)
HARMLESS_STATEMENT(st_flush)
HARMLESS_STATEMENT(st_rewind)
HARMLESS_STATEMENT(st_wait_async)

} // namespace narabi::outside
