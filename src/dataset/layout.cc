#include "dataset/layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/strings.h"
#include "dataset/evidence.h"
#include "dataset/fields.h"
#include "dataset/names.h"
#include "files/text/syntax.h"
#include "fs/part_name.h"
#include "values/limits.h"

namespace ladle::dataset {
namespace {

constexpr size_t kSampleRecords = 200;
constexpr size_t kLongestSampleBytes = size_t{8} << 20;
constexpr size_t kMostTitleRecords = 30;

struct Sample {
  std::string_view text;
  bool is_last = false;
  int64_t line = 1;

  void SkipLine() {
    const Record whole = ScanRecord(text, /*is_last=*/true, {}, nullptr);
    text.remove_prefix(whole.bytes);
    ++line;
  }
};

struct Row {
  int64_t line = 0;
  int64_t next_line = 0;
  size_t width = 0;  // 0 if it is malformed.
  bool follows_gap = false;
  std::string plain;
  std::vector<std::string> fields;
};

// The sample's records that are not empty, in one dialect.
struct Reading {
  Dialect dialect;
  std::vector<Row> rows;
  size_t malformed = 0;
  // The commonest number of fields besides 1, and how many rows have it.
  size_t width = 1;
  size_t votes = 0;
};

Reading ReadAs(Sample sample, const Dialect& dialect) {
  Reading reading = {.dialect = dialect};
  const Layout layout = {.dialect = dialect};
  std::map<size_t, size_t> votes;
  ByteBuffer plain;
  for (bool follows_gap = false; !sample.text.empty() && reading.rows.size() < kSampleRecords;) {
    plain.Clear();
    const Record record = ScanRecord(sample.text, sample.is_last, dialect, &plain);
    if (record.outcome == Record::Outcome::kNeedsMore) break;
    Row row = {.line = sample.line, .plain = std::string(plain.bytes())};
    if (record.outcome == Record::Outcome::kWhole) {
      row.width = record.fields;
      sample.text.remove_prefix(record.bytes);
      sample.line += record.lines;
    } else {
      ++reading.malformed;
      sample.SkipLine();
    }
    row.next_line = sample.line;
    row.follows_gap = std::exchange(follows_gap, row.width > 0 && layout.IsEmpty(row.plain));
    if (follows_gap) continue;
    if (row.width > 1 && ++votes[row.width] > reading.votes) {
      reading.width = row.width;
      ++reading.votes;
    }
    reading.rows.push_back(std::move(row));
  }
  return reading;
}

bool AlwaysSurrounds(const Row& row, char separator, std::string_view before,
                     std::string_view after) {
  const std::string joint = fmt::format("{}{}{}", before, separator, after);
  size_t count = 0;
  for (size_t at = 0; (at = row.plain.find(joint, at)) != joint.npos; at += joint.size()) ++count;
  return count + 1 >= row.width;
}

bool IsAllQuoted(const Row& row, char separator, char quote) {
  return row.plain.starts_with(quote) && row.plain.ends_with(quote) &&
         AlwaysSurrounds(row, separator, {&quote, 1}, {&quote, 1});
}

Reading ReadWith(const Sample& sample, char separator, const CsvOptions& options) {
  Dialect dialect = {separator, options.quote.value_or('"'), options.has_backslashes};
  Reading reading = ReadAs(sample, dialect);
  const auto top = std::ranges::find(reading.rows, reading.width, &Row::width);
  if (!options.quote && !reading.rows.empty() &&
      IsAllQuoted(top == reading.rows.end() ? reading.rows[0] : *top, separator, '\'') &&
      reading.width > 1) {
    dialect.quote = '\'';
    reading = ReadAs(sample, dialect);
  }
  if (reading.malformed > 0 && !dialect.has_backslashes) {
    dialect.has_backslashes = true;
    if (Reading other = ReadAs(sample, dialect); other.malformed == 0) return other;
  }
  return reading;
}

Result<Reading> ChooseReading(const Sample& sample, const CsvOptions& options, bool is_tsv) {
  if (options.separator) return ReadWith(sample, *options.separator, options);
  Reading usual = ReadWith(sample, is_tsv ? '\t' : ',', options);
  if (is_tsv && usual.votes > 0) return usual;
  Reading best = usual;
  std::optional<char> rival;
  const auto score = [](const Reading& reading) {
    const bool has_top = !reading.rows.empty() && reading.rows[0].width == reading.width;
    return std::pair(reading.votes, has_top);
  };
  for (const char separator : kUsualSeparators) {
    if (separator == usual.dialect.separator || sample.text.find(separator) == sample.text.npos)
      continue;
    Reading other = ReadWith(sample, separator, options);
    // A few values of a file with one column may hold anything.
    const bool has_top = !other.rows.empty() && other.rows[0].width > 1;
    if (other.votes == 0 || (!has_top && 2 * other.votes < other.rows.size())) continue;
    if (score(other) == score(best)) rival = separator;
    if (score(other) <= score(best)) continue;
    best = std::move(other);
    rival.reset();
  }
  if (!rival) return best;
  return Error("its fields may be divided by {} or by {}; say which with --separator",
               Shown({&best.dialect.separator, 1}), Shown({&*rival, 1}));
}

// Fills in the fields of the rows, without the spaces around them.
Status SplitRows(Reading& reading) {
  for (Row& row : reading.rows) {
    if (row.width > kMostColumns) return Error("a line has more than {} fields", kMostColumns);
    ByteBuffer record;
    record.Append(row.plain + "\n");
    for (Fields fields(record, reading.dialect); row.fields.size() < row.width;)
      row.fields.emplace_back(Trim(fields.Next().text));
  }
  return Status::OK();
}

size_t CountFilled(const Row& row) {
  return row.fields.size() - std::ranges::count(row.fields, "");
}

size_t CountKnown(const Row& row, std::span<const std::string> known) {
  return std::ranges::count_if(row.fields, [&](const std::string& field) {
    return !field.empty() && FindName(known, field).has_value();
  });
}

// Whether some column has only numbers or dates below the first row's word.
bool StandsOut(std::span<const Row> rows) {
  for (size_t i = 0; i < rows[0].width; ++i) {
    size_t filled = 0;
    size_t values = 0;
    for (const Row& row : rows.subspan(1)) {
      if (row.width != rows[0].width || row.fields[i].empty()) continue;
      ++filled;
      values += LooksLikeValue(row.fields[i]) ? 1 : 0;
    }
    if (values > 0 && values == filled && !rows[0].fields[i].empty()) return true;
  }
  return false;
}

// The index of the header. Rows are taken for a title only where they cannot be the table's.
size_t FindHeader(const Reading& reading, std::span<const std::string> known) {
  const std::span<const Row> rows = reading.rows;
  size_t most_filled = 0;  // Of those above.
  bool any_is_as_wide = false;
  for (size_t i = 0; i < std::min(rows.size(), kMostTitleRecords); ++i) {
    const Row& row = rows[i];
    const size_t filled = CountFilled(row);
    const size_t matched = CountKnown(row, known);
    if (row.width == reading.width && filled > 1) {
      if (2 * matched > filled && (i == 0 || filled > most_filled)) return i;
      const bool may_be_names =
          filled > most_filled && std::ranges::none_of(row.fields, LooksLikeValue);
      const bool is_title = most_filled <= 1;
      const bool is_apart = row.follows_gap || is_title || !any_is_as_wide;
      if (may_be_names &&
          ((is_title && row.follows_gap) || (is_apart && StandsOut(rows.subspan(i)))))
        return i;
    }
    if (matched > 0 && matched == filled && (filled > 1 || known.size() == 1)) break;
    most_filled = std::max(most_filled, filled);
    any_is_as_wide |= row.width == reading.width;
  }
  return 0;
}

Status CheckIsHeader(const Row& row, const DataFile& file, std::span<const std::string> known) {
  if (2 * CountKnown(row, known) > CountFilled(row)) return Status::OK();
  const auto value = std::ranges::find_if(row.fields, LooksLikeValue);
  if (value == row.fields.end() && !IsNamedByAMapper(file.location.Name())) return Status::OK();
  return Error(
      "this may be a row and not the header, as {}; say which with --header or --no-header",
      value == row.fields.end() ? "Sqoop writes none" : "it holds " + Shown(*value));
}

Result<std::vector<std::string>> ChooseNames(const Row& top, const CsvOptions& options,
                                             std::span<const std::string> known) {
  std::vector<std::string> names = options.names;
  if (!names.empty()) {
    if (names.size() != top.width)
      return Error("it has {} fields, but --names has {}", top.width, names.size());
  } else if (options.has_header.value_or(true)) {
    names = top.fields;
    // As pandas and R write the rows' index.
    if (names[0].empty()) names[0] = "column1";
  } else if (known.empty()) {
    while (names.size() < top.width) names.push_back(fmt::format("column{}", names.size() + 1));
  } else if (known.size() == top.width) {
    names.assign(known.begin(), known.end());
  } else {
    return Error("it has {} fields, but the target has {} columns; say which they are with --names",
                 top.width, known.size());
  }
  for (std::set<std::string_view> seen; const std::string& name : names) {
    if (name.empty() || seen.insert(name).second) continue;
    return Error(
        "two columns are named {}; rename one, or give all the names with --header --names",
        Shown(name));
  }
  return names;
}

Status CheckIsText(std::string_view start) {
  if (start.starts_with("PK\3\4") || start.starts_with(kSqliteMark)) {
    return Error("it is {}", start[0] == 'P'
                                 ? "a ZIP archive or a spreadsheet; unpack it, or save it as CSV"
                                 : "an SQLite database; write sqlite:FILE");
  }
  if (start.substr(0, std::min<size_t>(start.find('\n'), 4)).find('\0') == start.npos)
    return Status::OK();
  return Error("it starts with a NUL; name its character set with --encoding, such as UTF-16LE");
}

// Moves past the lines that --skip names, and the one that tells Excel the separator.
void SkipPreamble(Sample& sample, CsvOptions& options) {
  while (sample.line <= options.skipped_lines.value_or(0) && !sample.text.empty())
    sample.SkipLine();
  const std::string_view first = sample.text.substr(0, sample.text.find_first_of("\r\n"));
  if (first.size() != std::size("sep=") || !first.starts_with("sep=")) return;
  if (!options.separator) options.separator = first.back();
  sample.SkipLine();
}

}  // namespace

bool Layout::IsEmpty(std::string_view record) const {
  for (size_t at = 0; at < record.size(); ++at) {
    const char c = record[at];
    if (c == dialect.separator || c == ' ' || c == '\t') continue;
    ++at;
    const bool is_pair = c == dialect.quote && record.substr(at).starts_with(c);
    if (!is_all_quoted || !is_pair || record.substr(at + 1).starts_with(c)) return false;
  }
  return true;
}

Result<Layout> FindLayout(const DataFile& file, const SourceSpec& spec,
                          std::span<const std::string> known, bool passes_faults) {
  const std::string& url = file.location.url;
  CsvOptions options = spec.csv;
  if (!options.names.empty() && !options.has_header) options.has_header = false;
  ARROW_ASSIGN_OR_RAISE(TextInput input, TextInput::Open(file, spec.encoding, 0, passes_faults));
  ARROW_RETURN_NOT_OK(At(url, CheckIsText(input.text())));
  const int64_t enough_lines = options.skipped_lines.value_or(0) + kSampleRecords;
  while (!input.is_last() && input.text().size() < kLongestSampleBytes &&
         CountLineEnds(input.text()) < enough_lines) {
    ARROW_RETURN_NOT_OK(input.Advance(0, 1));
  }
  Sample sample = {input.text(), input.is_last()};
  SkipPreamble(sample, options);
  const bool is_tsv = NamesTabs(SuffixOfFile(url));
  ARROW_ASSIGN_OR_RAISE(Reading reading, At(url, ChooseReading(sample, options, is_tsv)));
  if (reading.rows.empty()) {
    return sample.is_last ? Error("{} has no header and no rows; was it cut short?", url)
                          : Error("{}: no record ends in the first {} MB; is a quote never closed?",
                                  url, kLongestSampleBytes >> 20);
  }
  ARROW_RETURN_NOT_OK(At(url, SplitRows(reading)));

  const bool has_header = options.has_header.value_or(true);
  const bool may_have_title = has_header && !options.skipped_lines && options.names.empty();
  const size_t index = may_have_title ? FindHeader(reading, known) : 0;
  const Row& top = reading.rows[index];
  // A header is no row, and cannot be set aside.
  if (passes_faults && has_header && !IsUtf8(top.plain)) return FindLayout(file, spec, known);
  Layout layout = {.url = url,
                   .dialect = reading.dialect,
                   .top_line = top.line,
                   .first_line = has_header ? top.next_line : sample.line,
                   .title = index == 0 ? "" : Shown(reading.rows[0].plain),
                   .is_utf8 = input.is_utf8(),
                   .has_crlf = sample.text.substr(0, sample.text.find('\n')).ends_with('\r'),
                   .null_marker = options.null_marker,
                   .keeps_empty_rows = options.keeps_empty_rows};
  if (top.width == 0) {
    // The reader of records has the words for it.
    ARROW_ASSIGN_OR_RAISE(RecordReader records,
                          RecordReader::Open({file, 0, file.size}, {.first_line = top.line},
                                             spec.encoding, reading.dialect));
    ARROW_RETURN_NOT_OK(records.Next(nullptr));
  }
  const std::string place = PlaceOf(url, top.line);
  if (!options.has_header) ARROW_RETURN_NOT_OK(At(place, CheckIsHeader(top, file, known)));
  ARROW_ASSIGN_OR_RAISE(layout.names, At(place, ChooseNames(top, options, known)));
  if (!has_header) return layout;
  const char separator = layout.dialect.separator;
  layout.dialect.is_spaced = top.width > 1 && AlwaysSurrounds(top, separator, "", " ");
  layout.is_all_quoted = IsAllQuoted(top, separator, layout.dialect.quote) &&
                         top.fields[0].find_first_of(",;\t|\"\r\n") == std::string::npos;
  return layout;
}

}  // namespace ladle::dataset
