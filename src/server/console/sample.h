// The first rows or lines of something, as JSON. Each value is text, so it keeps all its digits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "engine/connector.h"
#include "files/description.h"

namespace ladle::server {

inline constexpr size_t kPreviewRows = 100;
inline constexpr size_t kQueryRows = 1000;
// Of one answer, and of one value or line in it.
inline constexpr size_t kSampleBytes = size_t{4} << 20;
inline constexpr size_t kValueBytes = 4000;

class RowSample {
 public:
  // `room` is how many bytes are left, and may be shared by samples. With `hive_constants`, which
  // are those of hive::PrintRows(), values are spelt as Hive does.
  RowSample(Schema columns, size_t most_rows, size_t& room,
            std::optional<std::vector<bool>> hive_constants = {});

  void Add(const arrow::RecordBatch& batch);
  // Reads no further than it must.
  Status AddFrom(Reader& reader);
  // Whether it has had to leave out a row.
  bool is_full() const { return is_full_; }

  // {"columns": [{"name", "type", "numeric"}], "rows": [[text or null]], "more"}
  nlohmann::json Json() const;

 private:
  nlohmann::json Cell(const arrow::RecordBatch& batch, int column, int64_t row) const;

  Schema columns_;
  size_t most_rows_;
  size_t& room_;
  std::optional<std::vector<bool>> hive_constants_;
  nlohmann::json rows_ = nlohmann::json::array();
  bool is_full_ = false;
};

// `description` must have the columns.
Result<nlohmann::json> SampleColumns(const DataFile& file, const Description& description);

// Rows if the file names its columns, and otherwise {"lines", "more"}. Either has a "format".
Result<nlohmann::json> SampleFile(const DataFile& file);

}  // namespace ladle::server
