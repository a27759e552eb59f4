// The JSON SerDes, writing. Flat values are printed a column at a time, and then joined.
#include <algorithm>
#include <utility>

#include <simdjson.h>

#include "base/strings.h"
#include "files/nested_columns.h"
#include "files/serde/json_syntax.h"
#include "files/serde/kinds.h"
#include "files/serde/scalars.h"
#include "files/text/offsets.h"
#include "files/text/timestamp_formats.h"
#include "values/digits.h"

namespace ladle::serde {
namespace {

using simdjson::builder::string_builder;
using text::IsNull;

// One column of a batch, or a part of one.
struct Printed {
  Kind kind = Kind::kStruct;
  std::string key;  // With its quotes and colon.
  ColumnData data;  // Null for the rows themselves.
  std::vector<std::string_view> cells;
  std::vector<int32_t> offsets;
  std::vector<Printed> children;

  bool IsNullAt(int64_t row) const {
    return IsNested(kind) ? data != nullptr && data->IsNull(row) : IsNull(cells[row]);
  }
};

class JsonEncoder final : public RowEncoder {
 public:
  JsonEncoder(JsonRows json, std::unique_ptr<text::TimestampFormats> formats, Schema schema,
              Rules rules)
      : json_(std::move(json)),
        formats_(std::move(formats)),
        schema_(std::move(schema)),
        rules_(std::move(rules)) {}

  Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) override {
    Printed root;
    for (size_t i = 0; i < schema_.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(root.children.emplace_back(),
                            Print(schema_[i].name, schema_[i], batch.column_data()[i], scratch));
    }
    for (int64_t row = 0; row < std::ssize(rows); ++row) {
      out_.clear();
      Append(root, row);
      rows[row] = scratch.Copy(out_.view().value());
    }
    return Status::OK();
  }

 private:
  Result<Printed> Print(const std::string& name, const Column& part, const ColumnData& data,
                        Scratch& scratch) {
    out_.clear();
    out_.escape_and_append_with_quotes(std::string_view(KeyOf(json_, part.name)));
    out_.append_colon();
    const Kind kind = part.type.kind;
    Printed printed = {.kind = kind, .key = std::string(out_.view().value()), .data = data};
    if (!IsNested(kind)) {
      ARROW_ASSIGN_OR_RAISE(printed.cells,
                            PrintScalars({.name = name, .type = part.type}, data, rules_, scratch));
      ARROW_RETURN_NOT_OK(CheckFlat(name, printed));
      return printed;
    }
    Elements elements = ElementsOf(*data, kind);
    printed.offsets = std::move(elements.offsets);
    ARROW_RETURN_NOT_OK(Within(text::ElementsAt(printed.offsets), [&]() -> Status {
      for (size_t i = 0; i < elements.children.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(printed.children.emplace_back(),
                              Print(name, part.type.children[i], elements.children[i], scratch));
      }
      return kind == Kind::kMap ? CheckKeys(name, printed.children[0].cells) : Status::OK();
    }));
    return printed;
  }

  Status CheckFlat(const std::string& name, const Printed& flat) const {
    for (int64_t row = 0; flat.kind == Kind::kTimestamp && row < std::ssize(flat.cells); ++row)
      ARROW_RETURN_NOT_OK(formats_->CheckReadsBack(row, name, flat.cells[row]));
    const bool must_be_finite = IsFloating(flat.kind) && !json_.is_openx;
    if (!must_be_finite && !HasBytes(flat.kind)) return Status::OK();
    for (const std::string_view& cell : flat.cells) {
      if (IsNull(cell) || (must_be_finite ? IsDigit(cell.back()) : IsUtf8(cell))) continue;
      ARROW_RETURN_NOT_OK(
          Reject({&cell - flat.cells.data(), name, cell,
                  must_be_finite ? "is no number in JSON" : "is not UTF-8, as JSON must be",
                  must_be_finite ? "put NULL in its place, or store it as Parquet"
                                 : "put base64() around it, or store it as Parquet",
                  std::nullopt}));
    }
    return Status::OK();
  }

  Status CheckKeys(const std::string& name, std::span<const std::string_view> keys) const {
    if (!json_.is_openx || !json_.ignores_case) return Status::OK();
    for (const std::string_view& key : keys) {
      if (std::ranges::none_of(key, [](char c) { return c >= 'A' && c <= 'Z'; })) continue;
      ARROW_RETURN_NOT_OK(
          Reject({&key - keys.data(), name, key, "is a key that would read back in lower case",
                  "give the table the property 'case.insensitive'='false'", std::nullopt}));
    }
    return Status::OK();
  }

  void Append(const Printed& value, int64_t row) {
    if (value.IsNullAt(row)) return out_.append_null();
    if (!IsNested(value.kind)) {
      const std::string_view cell = value.cells[row];
      const bool is_bare =
          value.kind == Kind::kBoolean || (IsNumber(value.kind) && IsDigit(cell.back()));
      return is_bare ? out_.append_raw(cell) : out_.escape_and_append_with_quotes(cell);
    }
    out_.append(value.kind == Kind::kList ? '[' : '{');
    value.kind == Kind::kStruct ? AppendFields(value, row) : AppendElements(value, row);
    out_.append(value.kind == Kind::kList ? ']' : '}');
  }

  void AppendFields(const Printed& value, int64_t row) {
    for (bool is_first = true; const Printed& field : value.children) {
      if (json_.is_openx && !json_.explicit_null && field.IsNullAt(row)) continue;
      if (!std::exchange(is_first, false)) out_.append_comma();
      out_.append_raw(std::string_view(field.key));
      Append(field, row);
    }
  }

  void AppendElements(const Printed& value, int64_t row) {
    for (int32_t element = value.offsets[row]; element < value.offsets[row + 1]; ++element) {
      if (element > value.offsets[row]) out_.append_comma();
      if (value.kind == Kind::kMap) {
        out_.escape_and_append_with_quotes(value.children[0].cells[element]);
        out_.append_colon();
      }
      Append(value.children.back(), element);
    }
  }

  JsonRows json_;
  std::unique_ptr<text::TimestampFormats> formats_;
  Schema schema_;
  Rules rules_;
  string_builder out_;
};

}  // namespace

Encoder MakeEncoder(const JsonRows& json, const HiveText& format, const Schema& schema,
                    const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(auto formats, text::TimestampFormats::Make(format.timestamp_formats));
  return std::make_unique<JsonEncoder>(json, std::move(formats), schema, rules);
}

}  // namespace ladle::serde
