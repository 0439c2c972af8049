// A run for `narabi inspect` computes nonsense, so it must leave the user's files alone. Each file that it
// names gets a stand-in inside the folder NARABI_INSPECT: a link while it is only read, and else a copy.
#pragma once

#include "gfortran.h"

namespace narabi::outside {

extern const bool isDryRun;

enum class FileUse {
  Query,   ///< Asks about the file.
  Refer,   ///< Reads it, or changes only which names it has.
  Change,  ///< May write to it.
  Replace, ///< The same, with no need of what it holds.
};

/// In a dry run, points a path at its stand-in.
void redirect(char*& path, size_t& length, FileUse use);

/// In a dry run, makes a shell command one that does nothing.
void disarm(char*& command, size_t& length);

// The library's statements, as a dry run needs them.
void openStandIn(Open* open);
void closeStandIn(Statement* close);
void endStandIn(Statement* endfile);
void inquireOfStandIn(Inquire* inquire);

/// Opens the stand-in for `fort.N`, where the library would otherwise open that file unasked.
void connectStandIn(const Statement& statement, bool isFormatted);

} // namespace narabi::outside
