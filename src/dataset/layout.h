// How a CSV file is written, and where its table starts.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "dataset/records.h"
#include "dataset/spec.h"

namespace ladle::dataset {

// How a database starts, which is easily named in the place of a file of rows.
inline constexpr std::string_view kSqliteMark = "SQLite format 3";

// Those that are looked for.
inline constexpr std::string_view kUsualSeparators = ",;\t|\001";

struct Layout {
  std::string url;
  Dialect dialect;
  std::vector<std::string> names;  // One for each field. A field with an empty one holds nothing.
  int64_t top_line = 1;            // Of the header, or else of the first row.
  int64_t first_line = 1;          // Of the rows.
  std::string title;               // The first line above the header, if Ladle passed over any.
  bool is_utf8 = true;
  bool has_crlf = false;
  // Whether every value has quotes, so that "" is all that can stand for NULL.
  bool is_all_quoted = false;
  std::optional<std::string> null_marker;
  bool keeps_empty_rows = false;

  // Whether a record, as ScanRecord() gives it, has no value.
  bool IsEmpty(std::string_view record) const;
};

// Looks at the start of the file. Where that can be read in two ways, it fails and names the flag.
// `known` are the columns of the target, if that exists.
Result<Layout> FindLayout(const DataFile& file, const SourceSpec& spec,
                          std::span<const std::string> known, bool passes_faults = false);

}  // namespace ladle::dataset
