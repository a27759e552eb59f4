#include "jobs/literal_enclosers.h"

#include <algorithm>
#include <regex>

#include "base/strings.h"
#include "fs/part_name.h"
#include "values/batch.h"

namespace ladle {
namespace {

// Any other file was made elsewhere, and may well be CSV.
bool WasWrittenForTable(const DataFile& file) {
  static const std::regex kHives(R"(\d{6}_\d+(_copy_\d+)?(\..*)?)");
  const std::string name = file.location.Name();
  return IsNamedByAMapper(name) || std::regex_match(name, kHives);
}

// `piece` is what lies between two delimiters.
bool IsEnclosedNeedlessly(std::string_view piece, const SqoopText& flags) {
  const std::string& mark = flags.encloser;
  if (piece.size() < 2 * mark.size() || !piece.starts_with(mark) || !piece.ends_with(mark))
    return false;
  const std::string_view inner = piece.substr(mark.size(), piece.size() - 2 * mark.size());
  // An import encloses the NULL marker and a value that starts with an encloser, and protects an
  // encloser inside.
  const auto is_at_an_end = [&](const std::string& sign) {
    return !sign.empty() && (inner.starts_with(sign) || inner.ends_with(sign));
  };
  return inner != flags.null_string.value_or("null") && !is_at_an_end(mark) &&
         !is_at_an_end(flags.escape);
}

Status CheckFile(const DataFile& file, char delimiter, const SqoopText& flags) {
  const Rules rules = {.allowed = {Loss::kInvalidText}};
  const Schema schema = {{.name = "line", .type = Type::Of(Kind::kString)}};
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenFileReader({file, 0, file.size},
                                                          HiveText{.last_column_takes_rest = true},
                                                          schema, {0}, rules));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, reader->Next());
    if (batch == nullptr) return Status::OK();
    const ColumnView lines(*batch->column_data()[0]);
    for (int64_t row = 0; row < lines.rows(); ++row) {
      if (lines.Bytes(row).find(flags.encloser) == std::string_view::npos) continue;
      for (const std::string_view piece : SplitOn(lines.Bytes(row), delimiter)) {
        if (!IsEnclosedNeedlessly(piece, flags)) continue;
        return Error(
            "{}: the Hive table has the value {}, which would lose its quotes; drop the flag for "
            "an encloser, or accept the loss with --allow {}",
            reader->Locate(row), Shown(piece), NameOf(Loss::kDelimiters));
      }
    }
  }
}

}  // namespace

Status CheckNoLiteralEnclosers(std::span<const DataFile> files, const HiveText& table,
                               const SqoopText& flags, const Rules& rules) {
  // Where every field needs an encloser, reading refuses one that has none.
  if (flags.encloser.empty() || flags.enclose_all || flags.dump != SqoopText::Dump::kNone ||
      flags.field_delimiter != std::string(1, table.field_delimiter) ||
      rules.allowed.Has(Loss::kDelimiters)) {
    return Status::OK();
  }
  for (const DataFile& file : files) {
    if (file.size > 0 && WasWrittenForTable(file))
      ARROW_RETURN_NOT_OK(CheckFile(file, table.field_delimiter, flags));
  }
  return Status::OK();
}

}  // namespace ladle
