// LOAD DATA.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "files/codec.h"
#include "files/data_file.h"
#include "files/directory.h"
#include "files/input_paths.h"
#include "fs/steps.h"
#include "hive/catalog/imported_table.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/change.h"
#include "hive/embedded/insert.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/rewrite_check.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

Result<std::vector<DataFile>> FindFiles(const Context& context, const Location& typed) {
  ARROW_ASSIGN_OR_RAISE(std::vector<DataFile> files,
                        FindInputFiles(typed, /*recursive=*/false, context.journal, context.stop));
  if (files.empty()) return Error("No files matching path {}", typed.url);
  if (HoldsNoRows(files[0].location.Name())) {
    return Error("a table would pass over {} because of its name; rename it", typed.url);
  }
  return files;
}

// Whether the file has the escape anywhere but in the \N that ends a field.
Result<bool> HoldsEscape(const DataFile& file, char escape, char delimiter) {
  const auto ends_field = [delimiter](char next) {
    return next == delimiter || next == '\n' || next == '\r' || next == '\0';
  };
  ARROW_ASSIGN_OR_RAISE(const Codec codec, CodecOfFile(file.location.Name()));
  ARROW_ASSIGN_OR_RAISE(auto raw, file.location.Open());
  ARROW_ASSIGN_OR_RAISE(const auto stream, Decompress(codec, std::move(raw)));
  constexpr int64_t kBlockBytes = int64_t{1} << 20;
  // What follows an escape that may still turn out to start a NULL.
  std::string unsettled;
  for (bool is_last = false; !is_last;) {
    ARROW_ASSIGN_OR_RAISE(const auto block, stream->Read(kBlockBytes));
    is_last = block->size() == 0;
    const std::string text = std::exchange(unsettled, {}).append(std::string_view(*block));
    for (size_t at = text.find(escape); at != text.npos; at = text.find(escape, at + 1)) {
      if (at + 2 >= text.size() && !is_last) {
        unsettled = text.substr(at);
        break;
      }
      if (text[at + 1] != 'N' || !ends_field(text[at + 2])) return true;
    }
  }
  return false;
}

// Under Sqoop such a table declares no escape, so scripts load it with files that mean none.
Status CheckEscapes(const std::vector<DataFile>& files, const Table& table, const Format& format) {
  const auto* text = std::get_if<HiveText>(&format);
  if (text == nullptr || !text->escape || !HasImportsEscape(table)) return Status::OK();
  for (const DataFile& file : files) {
    ARROW_ASSIGN_OR_RAISE(
        const bool holds,
        At(file.location.url, HoldsEscape(file, *text->escape, text->field_delimiter)));
    if (!holds) continue;
    return Error(
        "{} holds a {}, which {} would take for an escape since --hive-import created it; import "
        "with --hive-import, or load the file into a table of its own and INSERT from that",
        file.location.url, *text->escape, table.FullName());
  }
  return Status::OK();
}

Status CheckFormat(const std::vector<DataFile>& files, const Table& table, const Storage& storage) {
  ARROW_ASSIGN_OR_RAISE(const Format wanted, FormatOf(table, storage));
  ARROW_ASSIGN_OR_RAISE(const Format found, DetectFormat(files, HiveText()));
  const auto first =
      std::ranges::find_if(files, [](const DataFile& file) { return file.size > 0; });
  if (first == files.end()) return Status::OK();
  if (NameOf(found) == NameOf(wanted)) return CheckEscapes(files, table, wanted);
  return Error(
      "{0} is {1}, but {2} is stored as {3}; load it into a table of its own format, and INSERT "
      "from that",
      first->location.url, NameOf(found), table.FullName(), NameOf(wanted));
}

// With OVERWRITE, Hive renames the directory itself, and scripts count on finding it gone. It goes
// here too, unless it is a table's or something of value would go with it.
Result<bool> IsLeftEmpty(const Context& context, const Location& source,
                         const std::vector<DataFile>& files, const Location& target) {
  const bool is_nested = source.file_system == target.file_system &&
                         ((target.path + "/").starts_with(source.path + "/") ||
                          source.path.starts_with(target.path + "/"));
  if (files[0].location.Parent().url != source.url || is_nested ||
      !context.file_systems.CheckRemovable(source).ok()) {
    return false;
  }
  ARROW_ASSIGN_OR_RAISE(const auto tenants, context.catalog.TenantsOf(source.url));
  ARROW_ASSIGN_OR_RAISE(std::set<std::string> left, NamesIn(source));
  for (const DataFile& file : files) left.erase(file.location.Name());
  return tenants.empty() && std::ranges::all_of(left, [](const std::string& name) {
           return name == "_SUCCESS" || name == ".metadata" || name == ".signals" ||
                  name.ends_with(".crc") || name.ends_with(".lzo.index");
         });
}

// Only rows can be put into buckets, or be held to constraints.
Status InsertFiles(const Context& context, const LoadData& statement, const Table& table,
                   const Place& place, const std::vector<DataFile>& files, Change& change) {
  Table keyless = table;
  keyless.partition_keys.clear();
  std::vector<Partition> sources;
  for (const DataFile& file : files) {
    sources.push_back({.storage = place.partition.storage});
    sources.back().storage.location = file.location.url;
    const bool is_overwritten = statement.overwrite && file.location.url.starts_with(
                                                           place.partition.storage.location + "/");
    if (!statement.local || is_overwritten)
      ARROW_RETURN_NOT_OK(CheckRewritable(context, keyless, sources.back()));
    if (!statement.local && !is_overwritten) change.Add(RemoveStep(file.location));
  }
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(const std::string rows, tables.ScanPartitions(keyless, std::move(sources)));
  ARROW_ASSIGN_OR_RAISE(KeyValues keys, ValuesOf(context, table, statement.partition));
  return tables.Vouch(WriteScanned(
      context, {.table = table, .keys = std::move(keys), .overwrite = statement.overwrite}, rows,
      change));
}

}  // namespace

Status Execute(Context& context, const LoadData& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change,
                        Change::ToTable(context, statement.name, Change::Extent::kRows));
  ARROW_ASSIGN_OR_RAISE(const Table table, TableToFill(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(Place place, PlaceOf(context, table, statement.partition));
  ARROW_RETURN_NOT_OK(change->Claim({table.FullName(), std::vector{place.partition.name}}));
  ARROW_ASSIGN_OR_RAISE(place, PlaceNamed(context, table, place.partition.name));
  ARROW_RETURN_NOT_OK(CheckWritable(table, place.partition, statement.overwrite));
  ARROW_ASSIGN_OR_RAISE(const Location source,
                        statement.local ? context.file_systems.ResolveLocal(statement.path)
                                        : context.file_systems.Resolve(statement.path));
  if (context.rehearsal != nullptr) {
    ARROW_RETURN_NOT_OK(change->Deliver(table, place, statement.overwrite));
    return change->Commit();
  }
  const Result<std::vector<DataFile>> files = FindFiles(context, source);
  ARROW_RETURN_NOT_OK(Numbered(ErrorCode::kOther, files.status()));
  ARROW_RETURN_NOT_OK(
      Numbered(ErrorCode::kOther, CheckFormat(*files, table, place.partition.storage)));

  if (table.storage.buckets.count > 0 ||
      std::ranges::any_of(table.constraints, &Constraint::is_enforced)) {
    ARROW_RETURN_NOT_OK(Numbered(ErrorCode::kFailedJob,
                                 InsertFiles(context, statement, table, place, *files, *change)));
    return change->Commit();
  }
  ARROW_ASSIGN_OR_RAISE(Delivery delivery, change->Deliver(table, place, statement.overwrite));
  const Location& target = delivery.directory();
  const auto manner = statement.local ? Delivery::Manner::kCopy : Delivery::Manner::kMove;
  for (const DataFile& file : *files) delivery.Add(manner, file.location, file.location.Name());
  ARROW_RETURN_NOT_OK(change->Gather(std::array{&delivery}));
  if (!statement.local && statement.overwrite) {
    ARROW_ASSIGN_OR_RAISE(const bool is_left_empty, IsLeftEmpty(context, source, *files, target));
    if (is_left_empty) change->Add(RemoveStep(source));
  }
  context.results.Report(
      fmt::format("Loaded {} file(s) into {}, at {}", files->size(), table.FullName(), target.url));
  return change->Commit();
}

}  // namespace ladle::hive::embedded
