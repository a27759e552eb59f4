// Rows as the lines that a program of TRANSFORM reads and prints.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "files/format.h"
#include "files/text/decoder.h"
#include "files/text/encoder.h"
#include "files/text/splitter.h"
#include "values/rules.h"

namespace ladle::hive::embedded {

class LineEncoder {
 public:
  // With no `format` the values are as a query prints them, with tabs between and \N for NULL.
  static Result<LineEncoder> For(const Schema& schema, std::vector<bool> constants,
                                 const std::optional<HiveText>& format, const Rules& rules);

  // The text lasts until the next call.
  Result<std::string_view> Encode(const arrow::RecordBatch& batch);

 private:
  void Print(size_t column, const arrow::ArrayData& data, text::Cells cells);

  Schema schema_;
  std::vector<bool> constants_;
  char delimiter_ = '\t';
  std::vector<std::unique_ptr<text::ColumnEncoder>> encoders_;  // None without a format.
  std::shared_ptr<Summary> summary_;
  text::Scratch scratch_;
  std::vector<std::string_view> cells_;
  std::string lines_;
};

class LineDecoder {
 public:
  // Gives the columns whose indexes are `wanted`. With `last_takes_rest`, the last column of
  // `schema` runs to the end of the line.
  static Result<LineDecoder> For(const Schema& schema, std::vector<int> wanted,
                                 const HiveText& format, bool last_takes_rest, const Rules& rules);

  // Takes what the program has printed since, which is nothing only at the end.
  Status Add(std::string_view printed);
  // Null once no whole line is left.
  Result<Batch> Next();

 private:
  explicit LineDecoder(text::Syntax syntax) : splitter_(std::move(syntax)) {}

  text::Splitter splitter_;
  size_t width_ = 0;
  std::vector<int> wanted_;
  bool last_takes_rest_ = false;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<text::ColumnDecoder>> decoders_;
  std::string text_ = std::string(text::kPadding, '\0');
  size_t position_ = 0;
  bool is_loaded_ = false;
  std::vector<std::string_view> cells_;
  text::Scratch scratch_;
};

}  // namespace ladle::hive::embedded
