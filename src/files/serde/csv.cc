// OpenCSVSerde. Its rules are not those of people's CSV; docs/serdes.md has them.
#include <algorithm>
#include <utility>

#include "base/characters.h"
#include "base/strings.h"
#include "files/serde/kinds.h"
#include "files/serde/scalars.h"
#include "files/text/syntax.h"
#include "values/unread.h"

namespace ladle::serde {
namespace {

using text::FindEither;
using text::IsNull;

bool IsAt(std::string_view text, size_t at, std::string_view character) {
  return at < text.size() && text[at] == character[0] &&
         (character.size() == 1 || text.substr(at).starts_with(character));
}

class CsvDecoder final : public FieldsDecoder {
 public:
  CsvDecoder(CsvRows csv, const Reading& reading, std::vector<Wanted> wanted)
      : FieldsDecoder(reading.format, reading.schema.size(), std::move(wanted), reading.rules),
        csv_(std::move(csv)) {}

 private:
  bool EndsField(std::string_view line, size_t at) const {
    return at == line.size() || IsAt(line, at, csv_.separator);
  }

  // Takes fields from `next` on while they are bare, or all within one pair of quotes, and have no
  // escape. Moves `next` past them, and returns the new count.
  size_t TakeUsual(std::string_view line, size_t& next, size_t count, Cells fields) const {
    if (csv_.separator.size() + csv_.quote.size() > 2) return count;
    const char separator = csv_.separator[0];
    const char quote = csv_.quote[0];
    const char escape = csv_.escape[0];
    size_t at = next;
    for (size_t special = 0; at < line.size() && count < fields.size(); ++count) {
      const char* const begin = line.data() + at;
      const size_t left = line.size() - at;
      if (*begin == quote) {
        const size_t size = FindEither({begin + 1, left - 1}, quote, escape);
        if (size + 2 > left || begin[size + 1] != quote) break;
        if (size + 2 < left && begin[size + 2] != separator) break;
        fields[count] = {begin + 1, size};
        at += size + 3;
      } else {
        if (special <= at) special = at + FindEither({begin, left}, quote, escape);
        const size_t size = std::min(FindEither({begin, left}, separator, separator), left);
        if (special < at + size) break;
        fields[count] = {begin, size};
        at += size + 1;
      }
    }
    next = at;
    return count;
  }

  // Takes the field at `at`, and leaves `at` at its end. NULL if the line ends within quotes.
  std::string_view TakeAny(std::string_view line, size_t& at, Scratch& scratch) const {
    char* const begin = scratch.Reserve(line.size() - at);
    char* out = begin;
    const auto keep = [&](std::string_view character) {
      if (!IsAt(line, at, character)) return false;
      out = std::ranges::copy(character, out).out;
      at += character.size();
      return true;
    };
    bool is_quoted = false;
    // OpenCSV sets this at any text, and flips it at any quote.
    bool has_begun = false;
    while (at < line.size() && (is_quoted || !IsAt(line, at, csv_.separator))) {
      const bool may_protect = is_quoted || has_begun;
      if (IsAt(line, at, csv_.escape)) {
        at += csv_.escape.size();
        if (!may_protect || !(keep(csv_.quote) || keep(csv_.escape)))
          Unread::Note({}, "a {} that escapes nothing", csv_.escape);
      } else if (IsAt(line, at, csv_.quote)) {
        const std::string_view before = line.substr(0, at);
        at += csv_.quote.size();
        has_begun = !has_begun;
        if (may_protect && keep(csv_.quote)) continue;
        is_quoted = !is_quoted;
        // A quote amid a field is also text, unless it is among the line's first three characters.
        if (FirstCharacters(before, 2) == before || before.ends_with(csv_.separator) ||
            EndsField(line, at)) {
          continue;
        }
        const bool follows_spaces = out != begin && Trim({begin, out}).empty();
        out = follows_spaces ? begin : std::ranges::copy(csv_.quote, out).out;
      } else {
        *out++ = line[at++];
        has_begun = true;
      }
    }
    return is_quoted ? std::string_view() : scratch.Keep(out);
  }

  Result<size_t> Split(int64_t row, std::string_view line, Cells fields,
                       Scratch& scratch) override {
    if (line.empty()) return 0;
    size_t count = 0;
    for (size_t at = 0; at <= line.size(); at += csv_.separator.size()) {
      count = TakeUsual(line, at, count, fields);
      if (at > line.size() || (count == fields.size() && count < column_count())) break;
      const std::string_view field = TakeAny(line, at, scratch);
      if (IsNull(field)) {
        ARROW_RETURN_NOT_OK(Object(row, "a quote is not closed", "the rest of the line is NULL"));
        return std::max(count, column_count());
      }
      if (count < fields.size()) fields[count] = field;
      ++count;
    }
    return count;
  }

  CsvRows csv_;
};

class CsvEncoder final : public RowEncoder {
 public:
  CsvEncoder(CsvRows csv, HiveText format, Schema schema, Rules rules)
      : csv_(std::move(csv)),
        format_(std::move(format)),
        schema_(std::move(schema)),
        rules_(std::move(rules)),
        cells_(schema_.size()) {}

  Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) override {
    for (size_t i = 0; i < schema_.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(cells_[i],
                            PrintScalars(schema_[i], batch.column_data()[i], rules_, scratch));
      ARROW_RETURN_NOT_OK(CheckOneLine(format_, schema_[i], cells_[i], rules_));
      ARROW_RETURN_NOT_OK(MarkNulls(schema_[i], cells_[i], scratch));
    }
    constexpr size_t kLongestCharacter = 4;
    for (size_t row = 0; row < rows.size(); ++row) {
      size_t size = 0;
      for (const auto& cells : cells_) size += cells[row].size() + 3;
      char* out = scratch.Reserve((kLongestCharacter + 1) * size);
      for (const auto& cells : cells_) {
        if (!IsNull(cells[row])) out = Quote(cells[row], out);
        out = std::ranges::copy(csv_.separator, out).out;
      }
      rows[row] = scratch.Keep(out - csv_.separator.size());
    }
    return Status::OK();
  }

 private:
  Status MarkNulls(const Column& column, Cells cells, Scratch& scratch) const {
    const std::optional<std::string>& marker = text::DeclaredMarker(format_, column);
    for (std::string_view& cell : cells) {
      if (!IsNull(cell)) continue;
      if (marker) {
        cell = scratch.Copy(*marker);
        continue;
      }
      ARROW_RETURN_NOT_OK(
          RejectUnlessAllowed({&cell - cells.data(), column.name, std::nullopt,
                               "would read back as empty text, since OpenCSVSerde has no NULL",
                               "put nvl(..., '') around the value", Loss::kNullMarker},
                              rules_));
    }
    return Status::OK();
  }

  // Hive leaves a backslash as it is, and then drops it on reading.
  char* Quote(std::string_view value, char* out) const {
    const auto put = [&](std::string_view bytes) { out = std::ranges::copy(bytes, out).out; };
    put(csv_.quote);
    while (true) {
      const size_t size = FindEither(value, csv_.quote[0], csv_.escape[0]);
      put(value.substr(0, size));
      if (size >= value.size()) break;
      if (IsAt(value, size, csv_.quote)) put(csv_.doubles_quotes ? csv_.quote : csv_.escape);
      if (IsAt(value, size, csv_.escape)) put(csv_.escape);
      *out++ = value[size];
      value.remove_prefix(size + 1);
    }
    put(csv_.quote);
    return out;
  }

  CsvRows csv_;
  HiveText format_;
  Schema schema_;
  Rules rules_;
  std::vector<std::vector<std::string_view>> cells_;
};

}  // namespace

Decoder MakeDecoder(const CsvRows& csv, const Reading& reading) {
  if (csv.separator == csv.quote || csv.separator == csv.escape || csv.quote == csv.escape)
    return Error("separatorChar, quoteChar and escapeChar must be three different characters");
  ARROW_ASSIGN_OR_RAISE(auto wanted, reading.Decoders([&](const Column& column) {
    return MakeScalarDecoder(column, reading.format, reading.rules);
  }));
  return std::make_unique<CsvDecoder>(csv, reading, std::move(wanted));
}

Encoder MakeEncoder(const CsvRows& csv, const HiveText& format, const Schema& schema,
                    const Rules& rules) {
  for (const Column& column : schema) ARROW_RETURN_NOT_OK(text::CheckFlat(column));
  return std::make_unique<CsvEncoder>(csv, format, schema, rules);
}

}  // namespace ladle::serde
