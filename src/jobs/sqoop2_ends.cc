#include "jobs/ends.h"

namespace ladle {

Result<std::unique_ptr<Source>> Open(const sqoop2_files::SourceSpec& /*source*/,
                                     Attempt& /*attempt*/) {
  return Error("Sqoop 2's files cannot be read yet");
}

Result<std::unique_ptr<Sink>> Open(const sqoop2_files::TargetSpec& /*target*/,
                                   Attempt& /*attempt*/) {
  return Error("Sqoop 2's files cannot be written yet");
}

}  // namespace ladle
