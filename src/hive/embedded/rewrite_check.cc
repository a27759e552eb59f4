#include "hive/embedded/rewrite_check.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <functional>
#include <numeric>

#include "base/interrupt.h"
#include "base/strings.h"
#include "files/data_file.h"
#include "hive/embedded/place.h"
#include "values/batch.h"
#include "values/unread.h"

namespace ladle::hive::embedded {
namespace {

Status ReadAll(const CatalogContext& context, const DataFile& file, const Format& format,
               const Schema& schema, const std::function<void(const arrow::RecordBatch&)>& take) {
  std::vector<int> all(schema.size());
  std::iota(all.begin(), all.end(), 0);
  // The statement's own reading will do the counting.
  const Rules rules = {.allowed = context.rules.allowed, .zone = context.rules.zone};
  ARROW_ASSIGN_OR_RAISE(const auto reader,
                        OpenFileReader({file, 0, file.size}, format, schema, all, rules));
  while (true) {
    ARROW_RETURN_NOT_OK(CheckStop(context.stop));
    const Result<Batch> batch = reader->Next();
    if (const auto row = RowOf(batch.status()))
      return At(reader->Locate(*row), batch.status()).WithDetail(nullptr);
    if (!batch.ok() || *batch == nullptr) return batch.status();
    take(**batch);
  }
}

std::string WithoutPunctuation(std::string_view text) {
  std::string letters = ToLower(text);
  std::erase_if(letters, [](char c) { return (c & 0x80) == 0 && std::isalnum(c) == 0; });
  return letters;
}

// A new file has the columns' names in its header, and is otherwise blank there and in its footer.
Status NoteSkippedLines(const CatalogContext& context, const DataFile& file, const HiveText& text,
                        const Schema& schema) {
  if (text.header_lines == 0 && text.footer_lines == 0) return Status::OK();
  std::string names;
  for (const Column& column : schema) names += WithoutPunctuation(column.name);
  const auto note = [&](std::string_view line) {
    const std::string letters = WithoutPunctuation(line);
    if (!letters.empty() && letters != names)
      Unread::Note(Loss::kFieldCount, "the header or footer {}", Shown(line));
  };
  int64_t count = 0;
  std::deque<std::string> last;
  const auto take = [&](const arrow::RecordBatch& batch) {
    const ColumnView lines(*batch.column_data()[0]);
    for (int64_t row = 0; row < lines.rows(); ++row) {
      if (count++ < text.header_lines) note(lines.Bytes(row));
      last.emplace_back(lines.Bytes(row));
      if (std::ssize(last) > text.footer_lines) last.pop_front();
    }
  };
  const HiveText whole = {.in_sequence_file = text.in_sequence_file,
                          .last_column_takes_rest = true};
  ARROW_RETURN_NOT_OK(
      ReadAll(context, file, whole, {{.name = "line", .type = Type::Of(Kind::kString)}}, take));
  std::ranges::for_each(last, note);
  return Status::OK();
}

bool HoldsAll(const Field& wide, const Field& narrow) {
  const Type& to = wide.type;
  const Type& from = narrow.type;
  if (wide.TypeText() == narrow.TypeText()) return true;
  if (to.kind == Kind::kString) return to.length == 0 && from.kind != Kind::kBinary;
  if (to.kind == Kind::kDecimal && from.kind == Kind::kDecimal)
    return to.scale >= from.scale && to.precision - to.scale >= from.precision - from.scale;
  return to.kind > from.kind && ((IsInteger(to.kind) && IsInteger(from.kind)) ||
                                 (IsFloating(to.kind) && IsFloating(from.kind)));
}

void NoteOwnColumns(const Table& table, const std::vector<Field>& own) {
  for (size_t i = 0; i < own.size(); ++i) {
    if (i >= table.columns.size()) {
      Unread::Note(Loss::kFieldCount, "the column {}, which the table lacks", own[i].name);
    } else if (!HoldsAll(table.columns[i], own[i])) {
      Unread::Note({}, "the column {} as {}, of which {} may not hold every value", own[i].name,
                   own[i].TypeText(), table.columns[i].TypeText());
    }
  }
}

Status Judge(const std::vector<Unread::Finding>& findings, const DataFile& file,
             const Rules& rules) {
  for (const auto& [loss, what] : findings) {
    if (loss && rules.allowed.Has(*loss)) {
      rules.summary->Count(fmt::format("Files that lost data by --allow {}", NameOf(*loss)), 1);
      continue;
    }
    return Error(
        "{} has {}, and writing its rows anew would lose that; correct the table or the file, or "
        "keep just what a query shows with INSERT OVERWRITE{}",
        file.location.url, what,
        loss ? fmt::format(", or accept the loss with --allow {}", NameOf(*loss)) : "");
  }
  return Status::OK();
}

}  // namespace

Status CheckRewritable(const CatalogContext& context, const Table& table,
                       const Partition& partition) {
  Table stored = table;
  if (!partition.columns.empty()) stored.columns = partition.columns;
  const Schema schema = SchemaOf(stored.columns);
  ARROW_ASSIGN_OR_RAISE(const Format format, FormatToRead(context, stored, partition));
  ARROW_ASSIGN_OR_RAISE(const std::vector<DataFile> files, FilesIn(context, partition.storage));
  const Rules rules = context.RulesFor(table);
  Unread unread;
  for (const DataFile& file : files) {
    if (file.size == 0) continue;
    NoteOwnColumns(table, partition.columns);
    if (const auto* text = std::get_if<HiveText>(&format)) {
      if (std::holds_alternative<RegexRows>(text->serde))
        Unread::Note(Loss::kFieldCount, "perhaps text outside the groups of input.regex");
      ARROW_RETURN_NOT_OK(NoteSkippedLines(context, file, *text, schema));
    }
    ARROW_RETURN_NOT_OK(ReadAll(context, file, format, schema, [](const arrow::RecordBatch&) {}));
    ARROW_RETURN_NOT_OK(Judge(unread.Take(), file, rules));
  }
  return Status::OK();
}

}  // namespace ladle::hive::embedded
