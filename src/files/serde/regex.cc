// Both RegexSerDes: a line's fields are the groups of a pattern that matches all of it.
#include "base/regex.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/strings.h"
#include "files/serde/kinds.h"
#include "files/serde/scalars.h"
#include "values/rejection.h"

namespace ladle::serde {
namespace {

using text::IsNull;

Result<Regex> CompileWhole(const RegexRows& regex) {
  if (regex.pattern.empty()) return Error("RegexSerDe needs the property input.regex");
  // On its own first, so that a fault is told in the user's words.
  ARROW_RETURN_NOT_OK(At("input.regex", Regex::Compile(regex.pattern)));
  return Regex::Compile(
      fmt::format(R"((?s{})\A(?:{})\z)", regex.ignores_case ? "i" : "", regex.pattern));
}

// `fields` are NULL at first.
Result<bool> Match(Regex& regex, std::string_view line, Cells fields) {
  regex.Start(line);
  ARROW_ASSIGN_OR_RAISE(const bool matches, regex.Find());
  const size_t count = matches ? std::min(fields.size(), regex.group_count()) : 0;
  for (size_t i = 0; i < count; ++i) fields[i] = regex.Group(i + 1).value_or(std::string_view());
  return matches;
}

class RegexDecoder final : public FieldsDecoder {
 public:
  RegexDecoder(const Regex& regex, const Reading& reading, std::vector<Wanted> wanted)
      : FieldsDecoder(reading.format, reading.schema.size(), std::move(wanted), reading.rules),
        regex_(regex) {}

 private:
  Result<size_t> Split(int64_t row, std::string_view line, Cells fields,
                       Scratch& /*scratch*/) override {
    const Result<bool> matches = Match(regex_, line, fields);
    if (!matches.ok()) return AboutRow(row, matches.status());
    if (!*matches)
      ARROW_RETURN_NOT_OK(Object(row, "input.regex does not match", "each column is NULL"));
    return column_count();
  }

  Regex regex_;
};

// Text, and then the value of a column if one follows.
struct Piece {
  std::string text;
  std::optional<size_t> column;
};

Result<std::vector<Piece>> ParseOutputFormat(std::string_view format, size_t column_count) {
  if (format.empty()) {
    return Error(
        "RegexSerDe can write only as org.apache.hadoop.hive.contrib.serde2.RegexSerDe, with the "
        "property output.format.string; use LOAD DATA, or another table");
  }
  std::vector<Piece> pieces(1);
  size_t next_column = 0;
  for (std::string_view rest = format; !rest.empty();) {
    if (rest[0] != '%' || rest.starts_with("%%")) {
      pieces.back().text += rest[0];
      rest.remove_prefix(rest[0] == '%' ? 2 : 1);
      continue;
    }
    size_t number = 0;
    const char* const digits_end = std::from_chars(rest.begin() + 1, rest.end(), number).ptr;
    const std::string_view ending = digits_end == rest.begin() + 1 ? "s" : "$s";
    if (ending == "s") number = ++next_column;
    rest = {digits_end, rest.end()};
    if (!rest.starts_with(ending) || number == 0 || number > column_count) {
      return Error("output.format.string = {} is not supported; use only %1$s to %{}$s, %s and %%",
                   Shown(format), column_count);
    }
    rest.remove_prefix(ending.size());
    pieces.back().column = number - 1;
    pieces.emplace_back();
  }
  return pieces;
}

class RegexEncoder final : public RowEncoder {
 public:
  RegexEncoder(const Regex& regex, std::vector<Piece> pieces, HiveText format, Schema schema,
               Rules rules)
      : regex_(regex),
        pieces_(std::move(pieces)),
        format_(std::move(format)),
        schema_(std::move(schema)),
        rules_(std::move(rules)),
        cells_(schema_.size()) {}

  Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) override {
    for (size_t i = 0; i < schema_.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(cells_[i],
                            PrintScalars(schema_[i], batch.column_data()[i], rules_, scratch));
      ARROW_RETURN_NOT_OK(CheckOneLine(format_, schema_[i], cells_[i], rules_));
    }
    std::string line;
    for (int64_t row = 0; row < std::ssize(rows); ++row) {
      line.clear();
      for (const auto& [text, column] : pieces_) {
        line += text;
        if (column) line += IsNull(cells_[*column][row]) ? "null" : cells_[*column][row];
      }
      rows[row] = scratch.Copy(line);
      ARROW_RETURN_NOT_OK(CheckReadsBack(row, line));
    }
    return Status::OK();
  }

 private:
  Status CheckReadsBack(int64_t row, std::string_view line) {
    fields_.assign(schema_.size(), {});
    ARROW_RETURN_NOT_OK(Match(regex_, line, fields_));
    for (size_t i = 0; i < schema_.size(); ++i) {
      const std::string_view cell = cells_[i][row];
      if (cell == fields_[i] && IsNull(cell) == IsNull(fields_[i])) continue;
      return RejectUnlessAllowed(
          {row, schema_[i].name, IsNull(cell) ? std::nullopt : std::optional(cell),
           "would not read back by input.regex", "change the value, or store it as Parquet",
           IsNull(cell) ? Loss::kNullMarker : Loss::kDelimiters},
          rules_);
    }
    return Status::OK();
  }

  Regex regex_;
  std::vector<Piece> pieces_;
  HiveText format_;
  Schema schema_;
  Rules rules_;
  std::vector<std::vector<std::string_view>> cells_;
  std::vector<std::string_view> fields_;
};

}  // namespace

Decoder MakeDecoder(const RegexRows& regex, const Reading& reading) {
  ARROW_ASSIGN_OR_RAISE(const Regex compiled, CompileWhole(regex));
  const size_t columns = reading.schema.size();
  // Not in a check of the table, since ALTER changes the pattern and the columns one by one.
  const bool must_agree = (!regex.is_contrib || reading.format.strict) && !reading.wanted.empty();
  if (must_agree && compiled.group_count() != columns) {
    return Error("input.regex has {} groups for {} columns; write any other group as (?:...)",
                 compiled.group_count(), columns);
  }
  for (const Column& column : reading.schema) {
    if (!IsNested(column.type.kind)) continue;
    return Error("RegexSerDe cannot read the column {} as {}; declare it as string", column.name,
                 TypeName(column));
  }
  ARROW_ASSIGN_OR_RAISE(auto wanted, reading.Decoders([&](const Column& column) {
    return MakeScalarDecoder(column, reading.format, reading.rules);
  }));
  return std::make_unique<RegexDecoder>(compiled, reading, std::move(wanted));
}

Encoder MakeEncoder(const RegexRows& regex, const HiveText& format, const Schema& schema,
                    const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(const Regex compiled, CompileWhole(regex));
  ARROW_ASSIGN_OR_RAISE(auto pieces, ParseOutputFormat(regex.output_format, schema.size()));
  return std::make_unique<RegexEncoder>(compiled, std::move(pieces), format, schema, rules);
}

}  // namespace ladle::serde
