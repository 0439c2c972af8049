// Makes sure that work leaves nothing behind, whether it ends, fails, crashes or is interrupted.
#pragma once

#include <functional>
#include <string>

namespace narabi::driver {

/// Runs `work` in a child process with an empty private folder, which is also its TMPDIR. Then ends whatever
/// the work left running, removes the folder, and ends this process the way the work ended. If a signal cut
/// the work short, the file `output` is removed too. Call it before starting any thread.
[[noreturn]] void supervise(const std::function<int(const std::string& scratchFolder)>& work,
                            const std::string& output = "");

} // namespace narabi::driver
