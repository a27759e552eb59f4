// Finds the files, and settles what format they are in.
#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "files/directory.h"
#include "files/input_paths.h"
#include "fs/part_name.h"
#include "hive/catalog/access.h"
#include "hive/catalog/storage.h"
#include "jobs/bad_rows_file.h"
#include "jobs/ends.h"
#include "jobs/literal_enclosers.h"
#include "jobs/table_lookup.h"

namespace ladle {
namespace {

// An import's directory has Sqoop's NULLs and bytes, whatever table has been laid over it.
Result<bool> AreAnImports(const std::vector<DataFile>& files) {
  const auto name = [](const DataFile& file) { return file.location.Name(); };
  if (files.empty() || !std::ranges::all_of(files, IsNamedByAMapper, name)) return false;
  const Location marker = files[0].location.Parent().Child("_SUCCESS");
  ARROW_ASSIGN_OR_RAISE(const auto info, marker.Stat());
  return info.is_file();
}

// Nothing unless all the files belong to Hive tables or partitions of one text format.
Result<std::optional<HiveText>> DeclaredText(const std::vector<DataFile>& files,
                                             const Attempt& attempt) {
  if (files.empty()) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const auto catalogs, CatalogsFor(files[0].location.Parent(), attempt));
  std::set<std::string> directories;
  std::optional<HiveText> agreed;
  for (const DataFile& file : files) {
    if (!directories.insert(file.location.Parent().url).second) continue;
    std::optional<Format> format;
    for (auto next = catalogs.begin(); !format && next != catalogs.end(); ++next) {
      ARROW_ASSIGN_OR_RAISE(format, hive::FindFormat(*next->catalog, file.location));
    }
    const HiveText* text = format ? std::get_if<HiveText>(&*format) : nullptr;
    if (text == nullptr || (agreed && *agreed != *text)) return std::nullopt;
    agreed = *text;
  }
  // An import into a table that escapes line breaks writes the table's text.
  if (!agreed || agreed->escape_line_breaks) return agreed;
  ARROW_ASSIGN_OR_RAISE(const bool are_an_imports, AreAnImports(files));
  return are_an_imports ? std::nullopt : agreed;
}

bool Contradicts(const FilesInput& input, const HiveText& table) {
  const SqoopText& flags = input.text;
  const auto differs = [&](const std::optional<std::string>& marker) {
    // Sqoop's text would not undo the table's escapes, so there a marker only adds to the table's.
    return marker && *marker != table.null_marker && !table.escape;
  };
  const bool protects_otherwise =
      !flags.encloser.empty() ||
      (!flags.escape.empty() && (!table.escape || flags.escape != std::string(1, *table.escape)));
  // An import into a table that escapes line breaks uses that escape, whatever its flags were.
  return (input.field_delimiter_given &&
          flags.field_delimiter != std::string(1, table.field_delimiter)) ||
         flags.record_delimiter != "\n" || (protects_otherwise && !table.escape_line_breaks) ||
         differs(flags.null_string) || differs(flags.null_non_string);
}

// Those of an insert-only table look like any others, but may be of aborted or replaced writes.
Status CheckNotTransactional(const std::vector<DataFile>& files, const Attempt& attempt) {
  std::set<std::string> asked;
  std::vector<NamedCatalog> catalogs;
  for (const DataFile& file : files) {
    const std::string name = file.location.Parent().Name();
    if (!name.starts_with("base_") && !name.starts_with("delta_")) continue;
    const Location directory = file.location.Parent().Parent();
    if (!asked.insert(directory.url).second) continue;
    if (catalogs.empty()) ARROW_RETURN_NOT_OK(CatalogsFor(directory, attempt).Value(&catalogs));
    for (const NamedCatalog& named : catalogs) {
      ARROW_ASSIGN_OR_RAISE(const auto tenants, named.catalog->TenantsOf(directory.url));
      for (const hive::Tenant& tenant : tenants) {
        if (tenant.location != directory.url || tenant.table.empty()) continue;
        ARROW_ASSIGN_OR_RAISE(const auto table,
                              named.catalog->FindTable(tenant.database, tenant.table));
        if (!table || !hive::IsTransactional(*table)) continue;
        return Error(
            "{} belongs to the transactional table {}, and only Hive knows which of its files "
            "count; export it with --hcatalog-table and --hs2-url",
            file.location.url, table->FullName());
      }
    }
  }
  return Status::OK();
}

// The target's columns cannot stand in for the names and types that such files are read by.
Status NeedsItsTable(const FilesInput& input, std::string_view what) {
  return Error(
      "{} holds {}, which only a Hive table's columns can read; name that table with "
      "--hcatalog-table, in place of --export-dir",
      input.path, what);
}

Result<Format> ChooseFormat(const FilesInput& input, const std::vector<DataFile>& files,
                            const Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(Format detected, DetectFormat(files, input.text));
  if (std::holds_alternative<RcFile>(detected)) return NeedsItsTable(input, "RCFiles");
  const bool is_hives = std::holds_alternative<HiveText>(detected);
  if (!is_hives && !std::holds_alternative<SqoopText>(detected)) return detected;
  ARROW_ASSIGN_OR_RAISE(std::optional<HiveText> declared, DeclaredText(files, attempt));
  if (!declared || NameOf(*declared) != NameOf(detected) || Contradicts(input, *declared)) {
    if (declared && !is_hives) {
      ARROW_RETURN_NOT_OK(CheckNoLiteralEnclosers(files, *declared, input.text, attempt.rules));
      attempt.rules.summary->Note(
          "The files were read as the flags say, and not as their Hive table does");
    }
    if (!is_hives) return detected;
    return Error(
        "{} holds Hive's SequenceFiles, which are read only as their table defines them; create a "
        "table STORED AS SEQUENCEFILE there, and drop any flag for text that differs from it",
        input.path);
  }
  if (std::holds_alternative<JsonRows>(declared->serde)) return NeedsItsTable(input, "JSON");
  attempt.rules.summary->Note("The files were read as their Hive table defines them");
  declared->strict = true;
  declared->null_string = input.text.null_string;
  declared->null_non_string = input.text.null_non_string;
  return std::move(*declared);
}

}  // namespace

Result<std::unique_ptr<Source>> Open(const FilesInput& input, Attempt& attempt) {
  const Workspace& workspace = attempt.workspace;
  const Rules& rules = attempt.rules;
  ARROW_ASSIGN_OR_RAISE(const Location typed, workspace.file_systems.Resolve(input.path));
  ARROW_RETURN_NOT_OK(KeepBadRowsOutOf(typed.url, attempt));
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(workspace.journal));
  ARROW_ASSIGN_OR_RAISE(const auto files,
                        FindInputFiles(typed, input.recursive, workspace.journal, attempt.stop));
  ARROW_RETURN_NOT_OK(CheckNotTransactional(files, attempt));
  ARROW_ASSIGN_OR_RAISE(Format format, ChooseFormat(input, files, attempt));
  return MakeFilesSource(files, std::move(format), rules);
}

}  // namespace ladle
