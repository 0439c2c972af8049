// The linker's command line: which of its inputs carry records, and which archive members it takes.
#pragma once

#include "driver/object_file.h"

namespace narabi::driver {

struct LinkInput {
  std::string path;
  size_t position = 0; ///< Of the word that names it.
  bool wholeArchive = false;
  ObjectFile file;
};

/// Joins "-l" and "-L" to their values, so that each input is one word.
Arguments normaliseLinkLine(const Arguments& words);

/// The inputs that carry records and, if there are any, those that may start MPI. A file that is named twice
/// is listed once.
std::vector<LinkInput> findInputsOfInterest(const Arguments& linkLine);

/// Given what a linker printed under `-t -t`, says for each object in the input whether it was loaded. Of
/// members that share a name, none counts as loaded unless all were.
std::vector<bool> loadedObjects(const LinkInput& input, llvm::StringRef trace);

} // namespace narabi::driver
