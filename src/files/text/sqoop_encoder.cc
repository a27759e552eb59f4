// Writes Sqoop's bytes wherever they read back. Where they would not, it doubles an encloser,
// encloses a value or escapes a line break if the flags give it the means, and refuses otherwise.

#include <utility>

#include "base/strings.h"
#include "files/text/dump_forms.h"
#include "files/text/encoder.h"
#include "values/hive_delimiters.h"

namespace ladle::text {
namespace {

using Dump = SqoopText::Dump;

bool Has(std::string_view text, std::string_view character) {
  return !character.empty() && text.find(character) != text.npos;
}

bool StartsWith(std::string_view text, std::string_view character) {
  return !character.empty() && text.starts_with(character);
}

class SqoopEncoder final : public ColumnEncoder {
 public:
  SqoopEncoder(const Schema& schema, size_t position, const SqoopText& format, Syntax syntax,
               const Rules& rules)
      : ColumnEncoder(schema[position], rules,
                      format.dump == Dump::kMySql ? Forms::kMySql : Forms::kSqoop,
                      MarkerOf(format, schema[position])),
        syntax_(std::move(syntax)),
        is_string_(column().type.kind == Kind::kString),
        // The writer adds those enclosers, along with the delimiters.
        enclose_all_(format.enclose_all && !syntax_.encloser.empty()),
        escape_was_encloser_(format.escape != syntax_.escape),
        is_csv_(format.dump == Dump::kPostgres),
        encloses_values_(format.enclose_values &&
                         (is_csv_ || is_string_ || column().type.kind == Kind::kBinary)),
        guards_start_(position == 0 && syntax_.lines == Syntax::Lines::kSkipped),
        guards_end_(position + 1 == schema.size() && syntax_.lines == Syntax::Lines::kLfOrCrLf) {
    if (is_string_) replacement_ = format.hive_delimiter_replacement;
    if (replacement_) WatchFor(kHiveDelimiters);
    WatchFor(syntax_.encloser.substr(0, 1) + syntax_.escape.substr(0, 1));
    if (enclose_all_) return;
    if (is_csv_) WatchFor("\n");
    if (encloses_values_) WatchAll();
    WatchFor(syntax_.field_delimiter.substr(0, 1) + syntax_.record_delimiter.substr(0, 1));
    WatchFor(guards_start_ ? "\r\n" : "\r");
  }

 private:
  Result<std::string_view> Protect(int64_t row, std::string_view value, Scratch& scratch) override {
    if (replacement_) value = scratch.Copy(ReplaceHiveDelimiters(value, *replacement_));
    if (syntax_.encloser.empty() && syntax_.escape.empty()) {
      ARROW_RETURN_NOT_OK(CheckUnprotected(row, value));
    }
    if (encloses_values_ && !is_csv_) return AsMySqlLiteral(value, scratch);
    // Quotes tell the text from the marker, unless every field has them.
    const bool is_marker = marker().Matches(value);
    const bool can_quote = is_string_ && !syntax_.encloser.empty() && !enclose_all_;
    const std::string_view field =
        Format(value, encloses_values_ || (is_marker && can_quote), scratch);
    if ((is_marker && !can_quote) || marker().Matches(field)) {
      ARROW_RETURN_NOT_OK(Object(Loss::kNullMarker, row, value, "would read back as NULL",
                                 is_string_
                                     ? R"(choose another marker, such as --null-string '\\N')"
                                     : "choose another marker with --null-non-string"));
    }
    return field;
  }

  // Unlike Sqoop, leaves an escape in the marker alone, so that \N stays what Hive reads as NULL.
  Result<std::string_view> NullField(int64_t row, Scratch& scratch) override {
    const std::string_view text = marker().text();
    const bool ends_with_escape = !syntax_.escape.empty() && text.ends_with(syntax_.escape);
    const bool splits = !enclose_all_ && WouldSplit(text);
    if (!splits && !ends_with_escape && !Has(text, syntax_.encloser)) return text;

    const std::string_view field = Format(text, false, scratch);
    const bool reads_as_text = is_string_ && !enclose_all_ && StartsWith(field, syntax_.encloser);
    if (reads_as_text || (syntax_.encloser.empty() && syntax_.escape.empty())) {
      ARROW_RETURN_NOT_OK(Object(
          Loss::kDelimiters, row, std::nullopt,
          fmt::format("would be written as {}, which has a delimiter or encloser", Shown(text)),
          is_string_ ? "choose another --null-string" : "choose another --null-non-string"));
    }
    return field;
  }

  // The reader takes a line break next to the record delimiter as part of that.
  bool StartsWithBreak(std::string_view value) const {
    return guards_start_ && (value.starts_with('\n') || value.starts_with('\r'));
  }
  bool EndsWithBreak(std::string_view value) const { return guards_end_ && value.ends_with('\r'); }

  bool WouldSplit(std::string_view value) const {
    return Has(value, syntax_.field_delimiter) || Has(value, syntax_.record_delimiter) ||
           StartsWithBreak(value) || EndsWithBreak(value);
  }

  Status CheckUnprotected(int64_t row, std::string_view value) {
    if (Has(value, syntax_.field_delimiter)) {
      return Object(Loss::kDelimiters, row, value, "contains the field delimiter",
                    R"(add --escaped-by '\\' or --optionally-enclosed-by '"', or choose another )"
                    "--fields-terminated-by");
    }
    // Hadoop, and so Hive, ends a line at a lone CR too.
    const bool by_lines = syntax_.record_delimiter == "\n";
    if (!WouldSplit(value) && !(by_lines && Has(value, "\r"))) return Status::OK();
    if (by_lines || StartsWithBreak(value)) {
      return Object(Loss::kDelimiters, row, value, "contains a line break",
                    R"(add --escaped-by '\\', --optionally-enclosed-by '"', )"
                    "--hive-drop-import-delims or --hive-delims-replacement");
    }
    return Object(Loss::kDelimiters, row, value, "contains the line delimiter",
                  R"(add --escaped-by '\\' or --optionally-enclosed-by '"', or choose another )"
                  "--lines-terminated-by");
  }

  bool NeedsEnclosing(std::string_view value) const {
    const std::string_view encloser = syntax_.encloser;
    if (is_csv_ && (Has(value, encloser) || Has(value, "\n") || Has(value, "\r") ||
                    (!syntax_.escape.empty() && value.ends_with(syntax_.escape)))) {
      return true;
    }
    return WouldSplit(value) || (syntax_.escape.empty() && StartsWith(value, encloser)) ||
           (escape_was_encloser_ && Has(value, encloser));
  }

  std::string_view Format(std::string_view value, bool must_enclose, Scratch& scratch) const {
    const std::string_view encloser = syntax_.encloser;
    const std::string_view escape = syntax_.escape;
    const bool encloses =
        !encloser.empty() && !enclose_all_ && (must_enclose || NeedsEnclosing(value));
    // In CSV an escape means something only between enclosers.
    if (is_csv_ && !encloses) return value;
    // What goes before a character that must not be taken for syntax.
    const std::string_view guard = escape.empty() && (encloses || enclose_all_) ? encloser : escape;

    char* out = scratch.Reserve(value.size() * (1 + guard.size()) + 2 * encloser.size());
    const auto put = [&](std::string_view text) { out = std::ranges::copy(text, out).out; };
    const auto is_at = [&](size_t i, std::string_view character) {
      return !character.empty() && value[i] == character[0] &&
             value.substr(i).starts_with(character);
    };
    const auto would_split_at = [&](size_t i) {
      return is_at(i, syntax_.field_delimiter) || is_at(i, syntax_.record_delimiter) ||
             (i == 0 && StartsWithBreak(value)) || (i + 1 == value.size() && EndsWithBreak(value));
    };
    if (encloses) put(encloser);
    for (size_t i = 0; i < value.size(); ++i) {
      if (IsWatched(value[i]) &&
          (is_at(i, escape) || (encloser.empty() ? would_split_at(i) : is_at(i, encloser)))) {
        put(guard);
      }
      *out++ = value[i];
    }
    if (encloses) put(encloser);
    return scratch.Keep(out);
  }

  static std::string_view AsMySqlLiteral(std::string_view value, Scratch& scratch) {
    char* out = scratch.Reserve(2 * value.size() + 2);
    *out++ = '\'';
    out = PutDumpEscaped(out, value);
    *out++ = '\'';
    return scratch.Keep(out);
  }

  Syntax syntax_;
  bool is_string_;
  bool enclose_all_;
  bool escape_was_encloser_;
  bool is_csv_;
  bool encloses_values_;
  bool guards_start_;
  bool guards_end_;
  std::optional<std::string> replacement_;
};

}  // namespace

Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const SqoopText& format, const Rules& rules) {
  ARROW_RETURN_NOT_OK(CheckFlat(schema[position]));
  ARROW_ASSIGN_OR_RAISE(Syntax syntax, Syntax::Of(format));
  return std::make_unique<SqoopEncoder>(schema, position, format, std::move(syntax), rules);
}

}  // namespace ladle::text
