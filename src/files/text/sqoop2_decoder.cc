// Sqoop 2's CSV. Any field may be in single quotes, and only the bare marker is NULL.
#include <utility>

#include <simdutf.h>

#include "base/strings.h"
#include "files/text/decoder.h"
#include "files/text/dump_forms.h"
#include "values/constraints.h"
#include "values/parser.h"
#include "values/rejection.h"

namespace ladle::text {
namespace {

// MySQL's letters, without those for a backspace and a tab.
constexpr std::string_view kLetters = kMySqlLetters.substr(0, 4);

std::string_view Unescaped(std::string_view text, Scratch& scratch) {
  char* out = scratch.Reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    const size_t letter = is_escape ? kLetters.find(text[++i]) : text.npos;
    *out++ = letter == text.npos ? text[i] : kMySqlControls[letter];
  }
  return scratch.Keep(out);
}

// Sqoop would load the quotes as part of the text.
bool IsQuotedInSpaces(std::string_view cell) {
  return cell.starts_with(' ') && Trim(cell).starts_with('\'') && Trim(cell).ends_with('\'');
}

// Gives each line as it is, whatever its bytes.
class LineDecoder final : public ColumnDecoder {
 public:
  Result<ColumnData> Decode(Cells cells, bool /*is_plain*/, Scratch& /*scratch*/) override {
    builder_.Start(std::ssize(cells));
    for (int64_t row = 0; const std::string_view cell : cells) builder_.SetBytes(row++, cell);
    return builder_.Finish(std::ssize(cells));
  }

 private:
  ColumnBuilder builder_{Type::Of(Kind::kString)};
};

class Sqoop2Decoder final : public ColumnDecoder {
 public:
  Sqoop2Decoder(const Column& column, const Sqoop2Text& format, const Rules& rules)
      : column_(column), marker_(format.null_marker), rules_(rules), parser_(column, rules) {}

  Result<ColumnData> Decode(Cells cells, bool /*is_plain*/, Scratch& scratch) override {
    for (std::string_view& cell : cells) {
      if (IsNull(cell) || marker_.Matches(cell)) {
        cell = {};
        continue;
      }
      const bool is_quoted = cell.starts_with('\'');
      if (is_quoted) cell = cell.substr(1, cell.size() - 2);
      if (!is_quoted && IsQuotedInSpaces(cell)) [[unlikely]] {
        ARROW_RETURN_NOT_OK(
            Reject({&cell - cells.data(), column_.name, cell, "has a space before its quote",
                    "remove the space, or put it inside the quotes", std::nullopt}));
      }
      if (FindEither(cell, '\\', '\\') >= cell.size()) [[likely]]
        continue;
      // Sqoop would load it as the letter N.
      if (!is_quoted && cell == "\\N") {
        ARROW_RETURN_NOT_OK(
            Reject({&cell - cells.data(), column_.name, cell, "is how Hive writes NULL",
                    "if it means that here, set Override null value, and make it the Null value",
                    std::nullopt}));
      }
      cell = Unescaped(cell, scratch);
    }
    return column_.type.kind == Kind::kBinary ? Bytes(cells)
                                              : parser_.Parse(cells, /*padded=*/true);
  }

 private:
  // Each character stands for the byte of that number.
  Result<ColumnData> Bytes(Cells cells) {
    bytes_.Start(std::ssize(cells));
    for (int64_t row = 0; row < std::ssize(cells); ++row) {
      const std::string_view cell = cells[row];
      char* const out = bytes_.ReserveBytes(row, cell.size());
      const size_t size = simdutf::convert_utf8_to_latin1(cell.data(), cell.size(), out);
      const bool is_refused = size == 0 && !cell.empty();
      if (is_refused) {
        ARROW_RETURN_NOT_OK(
            Reject({row, column_.name, cell, "has a character that stands for no byte",
                    "correct it, or use a text column", std::nullopt}));
      }
      IsNull(cell) || is_refused ? bytes_.SetNull(row) : bytes_.EndBytes(row, out + size);
    }
    return Constrain(bytes_.Finish(std::ssize(cells)), column_, rules_);
  }

  Column column_;
  Marker marker_;
  Rules rules_;
  ColumnParser parser_;
  ColumnBuilder bytes_{Type::Of(Kind::kBinary)};
};

}  // namespace

Result<std::unique_ptr<ColumnDecoder>> MakeDecoder(const Column& column, const Sqoop2Text& format,
                                                   const Rules& rules) {
  if (format.is_lines) return std::make_unique<LineDecoder>();
  ARROW_RETURN_NOT_OK(CheckFlat(column));
  return std::make_unique<Sqoop2Decoder>(column, format, rules);
}

}  // namespace ladle::text
