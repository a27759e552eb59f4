// The columns and rows of HiveServer2's results.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "net/thrift_value.h"
#include "values/type.h"

namespace ladle::hive {

// Values as Hive prints them. Binary ones are their bytes.
struct TextColumn {
  thrift::Texts texts;
  std::string nulls;  // A bit for each row, from the lowest. It may end early.

  size_t size() const { return texts.size(); }
  bool IsNull(size_t row) const {
    return row / 8 < nulls.size() && (nulls[row / 8] >> row % 8 & 1) != 0;
  }
  void Add(std::optional<std::string_view> value);
};

// Some rows of a result, by column.
using TextRows = std::vector<TextColumn>;

inline size_t CountRows(const TextRows& rows) { return rows.empty() ? 0 : rows[0].size(); }

// Of a TTableSchema. The server does not tell what nested values hold, so they count as strings.
Schema ColumnsOf(const thrift::Value& schema);

// Of a TRowSet.
Result<TextRows> RowsOf(thrift::Value row_set, size_t columns);

}  // namespace ladle::hive
