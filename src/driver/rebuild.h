// Takes the units of a program through the pipeline and the back end, in parallel and through the cache.
#pragma once

#include "driver/back_end.h"
#include "driver/cache.h"
#include "driver/recompile.h"
#include "driver/record.h"

namespace narabi::driver {

struct Rebuilt {
  PipelineOutput output;
  std::string object; ///< To link in place of the serial object. Empty if that one will do.
  std::vector<std::string> kernelObjects;
  std::string faultLog; ///< If a fault of narabi's left the unit serial, what the failing program printed.
  std::string failedBecause; ///< A sentence, if the unit could not be analysed or compiled again.
};

inline auto fieldsOf(Rebuilt& value) {
  auto& [output, object, kernelObjects, faultLog, failedBecause] = value;
  return std::tie(output, object, kernelObjects, faultLog, failedBecause);
}

/// For a link, units that must stay serial are not even analysed.
enum class Purpose { Linking, Explaining };

using Stage = PipelineInput::Stage;

class Rebuilder {
public:
  Rebuilder(BackEnd backEnd, const std::string& scratchFolder);

  bool hasCache() const { return cache.isUsable(); }

  /// One result for each unit. `programFacts` are for the stage Cluster.
  std::vector<Rebuilt> rebuild(const std::vector<Record>& units, Purpose purpose,
                               Stage stage = Stage::Threads,
                               const std::vector<std::string>& programFacts = {}) const;

private:
  struct Job;
  Rebuilt rebuildThroughCache(const Job& job, Purpose purpose) const;
  Rebuilt rebuildAfresh(const Job& job, bool& repeatable) const;

  BackEnd backEnd;
  std::string scratchFolder;
  Cache cache;
};

bool hasDirectives(const Record& record);

/// Under NARABI_DEBUG, prints the first fault and throws Failure.
void reportFaults(const std::vector<Record>& units, const std::vector<Rebuilt>& rebuilt);

/// The decision that a whole file stays as it is.
ir::Decision fileStaysSerial(const std::string& file, const std::string& reason);

/// Corrects the decisions about a unit whose serial object is linked after all.
void withdrawTransformations(std::vector<ir::Decision>& decisions, const Record& record,
                             const std::string& reason);

} // namespace narabi::driver
