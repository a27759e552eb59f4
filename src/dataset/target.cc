#include "dataset/target.h"

#include <algorithm>
#include <regex>
#include <utility>

#include <fmt/ranges.h>

#include "dataset/layout.h"
#include "dataset/source.h"
#include "files/directory.h"
#include "files/directory_steps.h"
#include "fs/part_name.h"

namespace ladle::dataset {
namespace {

// Whether it is what Ladle, Sqoop, Spark or Hive leaves in the directory of one table.
bool IsOutput(const std::string& path) {
  static const std::regex kOutput(
      R"(([^/=]+=[^/]*/)*\.?(part-([mr]-)?\d{5}([-.][^/]*)?|0\d{5}_\d(_copy_\d+)?(\.[^/]*)?|)"
      R"(_SUCCESS(\.crc)?)|\.metadata/.*)");
  return std::regex_match(path, kOutput);
}

Status HasRows(const Location& place) {
  return Error("{} exists already; say what to do with --mode append or replace", place.url);
}

Status JoinCsv(const DataFile& old, Target& target) {
  TargetSpec& spec = target.spec;
  const SourceSpec reading = {.csv = {.has_header = spec.has_header}};
  ARROW_ASSIGN_OR_RAISE(const Layout layout, FindLayout(old, reading, {}));
  const Dialect& dialect = layout.dialect;
  if (!layout.is_utf8 || dialect.quote != '"' || dialect.has_backslashes || dialect.is_spaced ||
      std::ranges::count(layout.names, "") > 0) {
    return Error("{} is not plain CSV in UTF-8; copy it to a new file first, and append to that",
                 old.location.url);
  }
  spec.separator = dialect.separator;
  target.style.has_crlf = layout.has_crlf;
  target.columns.emplace();
  for (const std::string& name : layout.names) target.columns->push_back({.name = name});
  return Status::OK();
}

Status JoinOldFiles(const std::vector<DataFile>& files, Target& target, const Rules& rules) {
  const TargetSpec& spec = target.spec;
  const auto old = std::ranges::find_if(files, &DataFile::size);
  if (old == files.end()) return Status::OK();
  const std::string& url = old->location.url;
  ARROW_ASSIGN_OR_RAISE(const FileKind kind, KindOfFiles({*old}, std::nullopt));
  if (kind != spec.kind)
    return Error("{} is {}, so {} cannot be added to it", url, NameOf(kind), NameOf(spec.kind));
  if (const auto keys = KeysOf(target.place, *old); keys != spec.partition_by) {
    return keys.empty() ? Error("{} is not partitioned; drop --partition-by", target.place.url)
                        : Error("{} is partitioned; add to it with --partition-by {}",
                                target.place.url, fmt::join(keys, ","));
  }
  if (kind == FileKind::kCsv) return JoinCsv(*old, target);
  if (kind == FileKind::kJsonLines) {
    ARROW_ASSIGN_OR_RAISE(const TextInput input, TextInput::Open(*old, "", 0));
    return input.is_utf8() ? Status::OK() : Error("{} is not UTF-8, as the new rows would be", url);
  }
  ARROW_ASSIGN_OR_RAISE(const auto source,
                        MakeSource({old->location, {*old}}, {}, Guess::kNothing, rules));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source->Pin({}));
  target.columns = snapshot->schema();
  return Status::OK();
}

// A name with no format's suffix may be a slip. Any text could be rows, but other bytes could not.
Status CheckHoldsRows(const DataFile& file, const Result<TextInput>& input) {
  const Result<Format> format = DetectFormat({file}, SqoopText());
  if (KindOfFile(file.location.path) ||
      (format.ok() && !std::holds_alternative<SqoopText>(*format)) ||
      (input.ok() && input->text().find('\0') == std::string_view::npos)) {
    return Status::OK();
  }
  return Error("{} is no file of rows; name another file, or remove it first", file.location.url);
}

Status InspectFile(Target& target, const Rules& rules) {
  const Location& place = target.place;
  const TargetSpec& spec = target.spec;
  if (!spec.partition_by.empty())
    return Error("{} is a file, and --partition-by needs a directory", place.url);
  // An empty file is what mktemp leaves.
  if (target.present.size == 0) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto files, ListDataFiles(place, target.present, false));
  const Result<TextInput> old = TextInput::Open(files[0], "", 0);
  if (old.ok() && old->text().starts_with(kSqliteMark))
    return Error("{} is an SQLite database; write sqlite:FILE, or name another file", place.url);
  if (spec.mode == WriteMode::kReplace) return CheckHoldsRows(files[0], old);
  if (spec.mode == WriteMode::kCreate) return HasRows(place);
  if (!IsText(spec.kind)) {
    return Error("rows cannot be added to a file of {}; write to a directory, with --format",
                 NameOf(spec.kind));
  }
  target.style.continued = files[0];
  return JoinOldFiles(files, target, rules);
}

Status InspectDirectory(Target& target, const Rules& rules) {
  const Location& place = target.place;
  if (target.spec.mode == WriteMode::kAppend) {
    ARROW_ASSIGN_OR_RAISE(const auto files, ListDataFiles(place, target.present, true));
    for (const DataFile& file : files) {
      const std::string name = file.location.Name();
      if (const auto part = PartName::Of(name, kPartName))
        target.first_part = std::max(target.first_part, part->number + 1);
    }
    return JoinOldFiles(files, target, rules);
  }
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(place, /*recursive=*/true));
  const auto other = std::ranges::find_if_not(entries, IsOutput, &Entry::name);
  if (other != entries.end()) {
    return Error(
        "{} holds {}, which no copy wrote; name a file or a new directory in it, or empty it",
        place.url, other->name);
  }
  const bool has_rows =
      std::ranges::any_of(entries, [](const Entry& entry) { return !HoldsNoRows(entry.name); });
  return has_rows && target.spec.mode == WriteMode::kCreate ? HasRows(place) : Status::OK();
}

}  // namespace

Result<Target> InspectTarget(const Location& place, TargetSpec spec, const Rules& rules) {
  Target target = {.place = place, .spec = std::move(spec)};
  ARROW_ASSIGN_OR_RAISE(target.present, place.Stat());
  const Entry& present = target.present;
  if (present.kind == Entry::Kind::kOther)
    return Error("{} is neither a file nor a directory; write - for standard output", place.url);
  const bool is_file = present.exists() ? present.is_file() : target.spec.names_file;
  target.shape = is_file ? Target::Shape::kFile : Target::Shape::kDirectory;
  if (present.exists())
    ARROW_RETURN_NOT_OK((is_file ? InspectFile : InspectDirectory)(target, rules));
  return target;
}

}  // namespace ladle::dataset
