#include "jobs/mended_input.h"

#include "base/local_file.h"
#include "dataset/mended_rows.h"
#include "jobs/bad_rows_file.h"

namespace ladle {
namespace {

// More than a job can set aside, with room for what mending adds.
constexpr int64_t kLargestFile = int64_t{512} << 20;

void Append(WriteMode& mode) {
  if (mode != WriteMode::kUpsert) mode = WriteMode::kAppend;
}

// A file has no types but its target's, so a column that was widened takes what it refused.
Schema ChooseColumns(const JobSpec& spec, Schema own, const std::optional<Schema>& declared) {
  if (!declared) return own;
  if (std::holds_alternative<FilesInput>(spec.from) || std::holds_alternative<HiveInput>(spec.from))
    return *declared;
  const auto* files = std::get_if<dataset::SourceSpec>(&spec.from);
  for (Column& column : own) {
    const std::optional<size_t> index = FindColumn(*declared, column.name);
    if (files == nullptr || !index || FindColumn(files->types, column.name)) continue;
    const Column& target = (*declared)[*index];
    if (IsNested(column.type.kind) || IsNested(target.type.kind)) continue;
    column = {.name = column.name, .type = target.type, .declared = target.declared};
  }
  return own;
}

Result<std::string> ReadAll(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.Open());
  ARROW_ASSIGN_OR_RAISE(const int64_t size, input->GetSize());
  if (size > kLargestFile)
    return Error("{} is larger than the limit of {} MB", file.url, kLargestFile >> 20);
  std::string text(size, '\0');
  ARROW_RETURN_NOT_OK(input->ReadAt(0, size, /*allow_short_read=*/false, text.data()));
  return text;
}

}  // namespace

JobSpec ForMendedRows(JobSpec spec) {
  if (std::holds_alternative<MergeInput>(spec.from)) return spec;
  const bool merges = spec.Incremental() != nullptr && !spec.merge_key.empty();
  const auto add = [merges](DirectoryOutput& files) {
    files.append |= !merges || files.replace;
    files.replace = false;
  };
  if (auto* directory = std::get_if<DirectoryOutput>(&spec.to)) add(*directory);
  if (auto* table = std::get_if<HiveOutput>(&spec.to)) {
    add(table->files);
    table->overwrite = false;
    if (table->creation != HiveOutput::Creation::kNever)
      table->creation = HiveOutput::Creation::kIfMissing;
  }
  if (auto* database = std::get_if<DatabaseTarget>(&spec.to)) Append(database->table.mode);
  if (auto* table = std::get_if<HiveTarget>(&spec.to)) Append(table->mode);
  if (auto* files = std::get_if<dataset::TargetSpec>(&spec.to)) Append(files->mode);
  if (auto* put = std::get_if<hbase::PutSpec>(&spec.to)) Append(put->mode);
  return spec;
}

Result<std::unique_ptr<Source>> OpenMendedRows(Attempt& attempt) {
  const JobSpec& spec = attempt.spec;
  if (attempt.pinned != nullptr)
    return Error("--load-bad-rows takes the rows of one table; name just that with --table");
  ARROW_ASSIGN_OR_RAISE(const Location file, attempt.workspace.file_systems.ResolveLocal(
                                                 *spec.running.mended_rows_file));
  ARROW_ASSIGN_OR_RAISE(std::string text, At("--load-bad-rows", ReadAll(file)));
  std::optional<BadRowsHeading> heading =
      BadRowsHeading::Parse(WithoutByteOrderMark(text.substr(0, text.find('\n'))));
  if (!heading) {
    return Error(
        R"({} does not start with the line of "columns" that --max-bad-rows writes; put it back)",
        file.url);
  }
  attempt.origin.primary_key = heading->primary_key;
  attempt.rules.summary->Note(fmt::format(
      "The rows are those of {}, which is left as it is; remove it once they are loaded.",
      file.url));
  return dataset::MakeSource({file.url, std::move(text),
                              std::bind_front(ChooseColumns, std::cref(spec), heading->columns)},
                             attempt.rules);
}

}  // namespace ladle
