#include "files/text/diagnosis.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "base/strings.h"
#include "values/fixed_reading.h"

namespace ladle::text {
namespace {

struct Separator {
  char character;
  std::string_view typed;
};

constexpr auto kUsualSeparators = std::to_array<Separator>(
    {{'\t', R"(\t)"}, {'\001', R"(\001)"}, {',', ","}, {';', ";"}, {'|', "|"}});

constexpr std::string_view kTryQuotes =
    R"(if its values are quoted, add --input-optionally-enclosed-by '"')";

bool Contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// One that gives the right number of fields; or, for a line that did not split, the most fields.
std::optional<Separator> LikelySeparator(const OddLine& line, size_t columns,
                                         const Syntax& syntax) {
  std::optional<Separator> best;
  size_t most = 1;
  for (const Separator& separator : kUsualSeparators) {
    if (syntax.field_delimiter == std::string_view(&separator.character, 1)) continue;
    const size_t fields = std::ranges::count(line.text, separator.character) + 1;
    if (fields == columns && fields > 1) return separator;
    if (line.fields == 1 && fields > most) {
      best = separator;
      most = fields;
    }
  }
  return best;
}

std::string RemedyFor(const OddLine& line, size_t columns, const Syntax& syntax) {
  if (FixedReading::IsOn())
    return "correct the line, or give the delimiters, encloser and escape that it was written with";
  if (syntax.is_sqoop2) {
    return "write commas between fields and single quotes around text, or list the file's columns "
           "under Column names";
  }
  const bool is_hive = syntax.lines == Syntax::Lines::kHadoop;
  if (syntax.record_delimiter == "\n" && Contains(line.text, "\r") && !Contains(line.text, "\n")) {
    return R"(if lines end with a carriage return, add --input-lines-terminated-by '\r')";
  }
  if (syntax.record_delimiter != "\n" && Contains(line.text, "\n")) {
    return R"(if records end with a line feed, use --input-lines-terminated-by '\n')";
  }
  if (line.starts_file && line.text.starts_with("sep=")) return "remove this spreadsheet's note";
  if (const std::optional<Separator> likely = LikelySeparator(line, columns, syntax)) {
    return fmt::format(
        "it seems to need {} '{}'",
        is_hive ? "a table with FIELDS TERMINATED BY" : "--input-fields-terminated-by",
        likely->typed);
  }
  if (is_hive) return "correct the line, or the table's definition";
  if (syntax.encloser.empty() && Contains(line.text, "\"")) return std::string(kTryQuotes);
  if (syntax.escape.empty() &&
      (Contains(line.text, "\\" + syntax.field_delimiter) || line.text.ends_with('\\'))) {
    return R"(if its delimiters are escaped, add --input-escaped-by '\\')";
  }
  if (line.fields == columns + 1 && line.text.ends_with(syntax.field_delimiter)) {
    return "remove the delimiter at its end";
  }
  if (!line.starts_file) {
    return "a value may hold a delimiter or a line break that is neither quoted nor escaped";
  }
  return "if it is a title, remove it; otherwise list the file's columns with --columns, or "
         "check --input-fields-terminated-by";
}

// Headers are often written as "Order Date" for order_date, and often quoted.
std::string Essence(std::string_view name) {
  std::string essence = ToLower(name);
  std::erase_if(essence, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return essence;
}

}  // namespace

std::string ExplainFieldCount(const OddLine& line, const Schema& schema, const Syntax& syntax) {
  if (Trim(line.text).empty() && line.fields == 1) return "the line is blank; remove it";
  const auto counted = [](size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  return fmt::format("{} has {} for {}; {}", Shown(line.text), counted(line.fields, "field"),
                     counted(schema.size(), "column"), RemedyFor(line, schema.size(), syntax));
}

bool IsHeader(std::string_view line, const Schema& schema, const Syntax& syntax) {
  return std::ranges::all_of(schema, [&](const Column& column) {
    const size_t size = std::min(line.find(syntax.field_delimiter), line.size());
    const std::string name = Essence(line.substr(0, size));
    line.remove_prefix(std::min(size + syntax.field_delimiter.size(), line.size()));
    return !name.empty() && name == Essence(column.name);
  });
}

std::string AdviseOnField(const OddLine& line, const Syntax& syntax) {
  if (syntax.lines == Syntax::Lines::kHadoop || FixedReading::IsOn()) return "";
  if (syntax.encloser.empty() &&
      (line.text.starts_with('"') || Contains(line.text, syntax.field_delimiter + '"'))) {
    return std::string(kTryQuotes);
  }
  const bool has_digits = line.text.find_first_of("0123456789") != std::string_view::npos;
  return line.starts_file && !has_digits ? "if the line is a header, remove it" : "";
}

}  // namespace ladle::text
