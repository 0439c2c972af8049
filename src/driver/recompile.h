// Compiles one unit's texts in an empty folder, where no file of the user's can interfere.
#pragma once

#include "driver/back_end.h"
#include "driver/process.h"
#include "driver/record.h"

namespace narabi::driver {

/// "entries", "kernels", "kernels-avx2" or "kernels-avx512".
std::string nameOf(GeneratedFile::Role role);

struct Compiled {
  std::string object;   ///< Its bytes.
  std::string faultLog; ///< Not empty if the compile failed.
};

/// One of gfortran's errors, in English.
struct Complaint {
  size_t offset = 0; ///< In the text.
  std::string message;

  bool operator==(const Complaint&) const = default;
};

/// Several threads may use one at once.
class Recompiler {
public:
  Recompiler(const BackEnd& backEnd, const Record& record, bool strict, std::string folder)
      : backEnd(backEnd), record(record), strict(strict), folder(std::move(folder)) {}

  Compiled compileUnchanged() const;
  Compiled compileSpliced(const std::string& text, PipelineInput::Stage stage) const;
  /// `job` names a folder, and differs for each call.
  Compiled compileGenerated(const GeneratedFile& file, const std::string& job) const;

  /// Whether gfortran finds no error in `text`, given the unit's flags and modules. One thread at a time.
  bool accepts(const std::string& text) const;
  /// The errors that it finds. One thread at a time.
  std::vector<Complaint> complaintsAbout(std::string text) const;

  /// Under -std=f95 and the like, a name such as ERF is the user's own, while Flang and a later standard take
  /// it for an intrinsic.
  bool hasNameOfLaterIntrinsic() const;

private:
  std::string folderWithModules(const std::string& job) const;
  Ending runBackEnd(const std::string& jobFolder, const std::string& name, const std::string& text,
                    Arguments flags) const;

  const BackEnd& backEnd;
  const Record& record;
  bool strict;
  std::string folder;
};

} // namespace narabi::driver
