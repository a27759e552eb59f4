#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "store/store.h"

namespace ladle {

// A job in the store. Unlike its name, the key stays with it, and is never used again.
struct JobKey {
  enum class Kind { kSaved, kSqoop2 };

  Kind kind = Kind::kSaved;
  int64_t id = 0;

  // Nothing if there is no such job.
  static Result<std::optional<JobKey>> Find(Store& store, Kind kind, std::string_view name);
  // From the columns job_id and sqoop2_job_id, which `runs` and `schedules` have.
  static std::optional<JobKey> OfColumns(std::string_view saved, std::string_view sqoop2);

  // Which of those two columns holds it.
  std::string_view column() const { return kind == Kind::kSaved ? "job_id" : "sqoop2_job_id"; }
  // What it is called now.
  Result<std::string> Name(Store& store) const;

  bool operator==(const JobKey& other) const = default;
};

}  // namespace ladle
