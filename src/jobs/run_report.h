// A run as JSON, for --report and `ladle runs`. docs/runs.md promises its keys.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "fs/file_system.h"
#include "jobs/history.h"

namespace ladle {

using Report = nlohmann::ordered_json;

inline Report OrNull(const std::string& text) { return text.empty() ? Report() : Report(text); }

template <typename T>
Report OrNull(const std::optional<T>& value) {
  return value ? Report(*value) : Report();
}

// Bytes that are not UTF-8, as an error may quote them, are replaced.
std::string TextOf(const Report& report, int indent = 2);

Result<Report> ReportOf(Store& store, const PastRun& run);

// Refuses a `file` that holds something other than a report.
Status WriteReport(Store& store, int64_t run_id, const Location& file);

}  // namespace ladle
