// From the values of one column to its fields, as they will be written.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "files/format.h"
#include "files/text/bytes.h"
#include "files/text/syntax.h"
#include "values/batch.h"
#include "values/conversion.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle::text {

// Prints a whole column, and then hands the few values that need care to its dialect.
class ColumnEncoder {
 public:
  virtual ~ColumnEncoder() = default;

  // Fills a cell for each row. NULL becomes its marker.
  Status Encode(const ColumnData& data, Cells cells, Scratch& scratch);

 protected:
  enum class Forms { kSqoop, kHive, kMySql };

  ColumnEncoder(Column column, Rules rules, Forms forms, std::string_view marker);

  // Sends the values that have one of these bytes to Protect(), as those that equal the marker are.
  void WatchFor(std::string_view bytes);
  void WatchAll() { watches_all_ = true; }
  bool IsWatched(char byte) const { return is_watched_[static_cast<uint8_t>(byte)]; }

  // Fills the cells, with NULL for NULL. Returns padded text that holds them all, in order.
  virtual Result<std::string_view> Print(const ColumnData& data, Cells cells, Scratch& scratch);
  // Both return padded text. Protect() may also get a value that needs no care.
  virtual Result<std::string_view> Protect(int64_t row, std::string_view value,
                                           Scratch& scratch) = 0;
  virtual Result<std::string_view> NullField(int64_t row, Scratch& scratch) = 0;

  // Rejects a value that would not read back, unless `loss` is allowed.
  Status Object(Loss loss, int64_t row, std::optional<std::string_view> value,
                std::string_view problem, std::string_view remedy);

  const Column& column() const { return column_; }
  const Marker& marker() const { return marker_; }

 private:
  Status ProtectAll(std::string_view all, bool has_watched, Cells cells, Scratch& scratch);
  Status MarkNulls(Cells cells, Scratch& scratch);
  Result<ColumnData> ToWallClock(const ColumnData& data);
  std::string_view PrintBytes(const ColumnView& view, Cells cells, Scratch& scratch) const;

  Column column_;
  Rules rules_;
  Forms forms_;
  Marker marker_;
  bool may_equal_marker_;
  bool watches_all_ = false;
  std::string watched_;
  std::array<bool, 256> is_watched_{};
  Finds finds_;
  std::optional<Conversion> conversion_;
  std::map<Loss, int64_t> allowed_;
  int64_t objections_ = 0;
};

// For the column of `schema` at `position`.
Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const SqoopText& format, const Rules& rules);
Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const HiveText& format, const Rules& rules);
// For a field that any of the bytes `endings` would end.
Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Column& column, std::string endings,
                                                   const HiveText& format, const Rules& rules);
Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const Sqoop2Text& format, const Rules& rules);

}  // namespace ladle::text
