#include "jobs/old_files.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "engine/parcel.h"
#include "engine/transfer.h"
#include "files/description.h"
#include "files/directory_steps.h"
#include "files/input_paths.h"
#include "files/jdbc_types.h"
#include "files/text/syntax.h"
#include "fs/discarding.h"
#include "jobs/known_columns.h"
#include "values/datetime.h"
#include "values/fixed_reading.h"

namespace ladle {
namespace {

Status CompareColumns(const Schema& then, const Schema& now) {
  for (const Column& column : now) {
    if (!FindColumn(then, column.name)) return Error("column {} is new", column.name);
  }
  for (const Column& column : then) {
    if (!FindColumn(now, column.name)) return Error("column {} is gone", column.name);
  }
  if (then.size() != now.size())
    return Error("there are {} columns, not {}", now.size(), then.size());
  for (size_t i = 0; i < now.size(); ++i) {
    if (FindColumn(then, now[i].name) != FindColumn(then, then[i].name))
      return Error("column {} has moved", now[i].name);
    if (then[i].type != now[i].type) {
      return Error("column {} was {} and is now {}", now[i].name, ToString(then[i].type),
                   ToString(now[i].type));
    }
  }
  return Status::OK();
}

// What of a column's type shows in a file that does not store it.
Schema Outline(const Schema& columns, const Format& format) {
  const bool is_text = std::holds_alternative<SqoopText>(format);
  Schema outline = is_text ? AsWritten(columns) : columns;
  for (Column& column : outline) {
    Kind kind = column.type.kind;
    if (kind == Kind::kDecimal) kind = Kind::kNumeric;
    if (kind == Kind::kInstant) kind = Kind::kTimestamp;
    column.type = Type::Of(is_text && IsInteger(kind) ? Kind::kInt64 : kind);
  }
  return outline;
}

// The writer's marker is the only one, so a \N is text.
Format WithMarkers(Format format) {
  if (auto* text = std::get_if<SqoopText>(&format)) {
    text->null_string = text::MarkerOf(*text, {.type = Type::Of(Kind::kString)});
    text->null_non_string = text::MarkerOf(*text, {.type = Type::Of(Kind::kInt32)});
  }
  return format;
}

// Later rows may be ones that Sqoop has garbled, which says nothing of the columns.
Status CheckFirstRow(const DataFile& file, const Format& format, const Schema& columns) {
  const FixedReading fixed;
  std::vector<int> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenFileReader({file, 0, file.size}, WithMarkers(format),
                                                          columns, std::move(all), Rules()));
  const Status status = reader->Next().status();
  if (RowOf(status).value_or(0) > 0) return Status::OK();
  return At(fmt::format("the columns are now {}",
                        fmt::join(columns | std::views::transform(&Column::name), ", ")),
            Located(*reader, status));
}

// A format stores some types as others, so only a file of it can be compared with a file.
Result<std::optional<Schema>> ColumnsOnceWritten(const DirectoryTarget& target,
                                                 const Schema& columns) {
  if (std::holds_alternative<SqoopText>(target.format)) return std::nullopt;
  const Location empty = {.file_system = MakeOneFileSystem(),
                          .path = "empty" + FileExtension(target.format, target.codec),
                          .url = target.directory.url};
  ARROW_ASSIGN_OR_RAISE(const auto writer,
                        OpenFileWriter(empty, target.format, target.codec, columns, Rules()));
  ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer->Finish());
  ARROW_ASSIGN_OR_RAISE(Description written, DescribeFile({empty, receipt.bytes}, target.format));
  return std::move(written.columns);
}

// Refuses rows that differ from the directory's, unless that is allowed.
Status Judge(const Status& difference, const Location& directory, bool appends,
             const Rules& rules) {
  if (difference.ok()) return Status::OK();
  const std::string problem = fmt::format("the rows do not go with the files in {}: {}",
                                          directory.url, difference.message());
  if (appends && rules.allowed.Has(Loss::kMixedFiles)) {
    rules.summary->Note(
        fmt::format("As --allow {} accepts, {}", NameOf(Loss::kMixedFiles), problem));
    return Status::OK();
  }
  return Error(
      "{}; import the columns and the format that those have, or all rows afresh{}", problem,
      appends
          ? fmt::format(", or add to them all the same with --allow {}", NameOf(Loss::kMixedFiles))
          : "");
}

// What is known of a directory before the job reads a row.
struct Precedent {
  DirectoryTarget target;
  std::vector<DataFile> files;  // Those that the new ones must be like.
  std::optional<Schema> known;
  Rules rules;

  Status Compare(const Schema& columns, const std::optional<Schema>& stored) const {
    ARROW_RETURN_NOT_OK(CheckAlike(files, target.format, stored));
    if (stored) return Status::OK();
    const Format& format = target.format;
    if (known)
      ARROW_RETURN_NOT_OK(CompareColumns(Outline(*known, format), Outline(columns, format)));
    if (rules.allowed.Has(Loss::kDelimiters)) return Status::OK();
    return CheckFirstRow(
        files.back(), format,
        std::holds_alternative<SqoopText>(format) ? Outline(columns, format) : columns);
  }

  Status Admit(const Schema& columns) const {
    if (files.empty()) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto stored, ColumnsOnceWritten(target, columns));
    return Judge(Compare(columns, stored), target.directory, target.append, rules);
  }
};

class ExactReader final : public Reader {
 public:
  explicit ExactReader(std::unique_ptr<Reader> inner) : inner_(std::move(inner)) {}

  Result<Batch> Next() override {
    const FixedReading fixed;
    return inner_->Next();
  }
  std::string Locate(int64_t row) override { return inner_->Locate(row); }

 private:
  std::unique_ptr<Reader> inner_;
};

struct ExactReading {
  Parcel inner;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(auto reader, Unwrap<Reading>(inner, site, stop));
    return std::make_unique<ExactReader>(std::move(reader));
  }
};

class ExactSource final : public Source {
 public:
  explicit ExactSource(std::unique_ptr<Source> files) : files_(std::move(files)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    return files_->Pin(request);
  }
  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto reader, files_->Read(split, std::move(stop)));
    return std::make_unique<ExactReader>(std::move(reader));
  }
  Result<Parcel> Share(const Split& split) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, files_->Share(split));
    return Wrap<Reading>(ExactReading{std::move(inner)});
  }

 private:
  std::unique_ptr<Source> files_;
};

bool KeepsUtcAllYear(TimeZone zone) {
  return std::ranges::all_of(std::array{1, 7}, [&](int month) {
    const int64_t instant = ToDays({.year = 2020, .month = month}) * kMicrosPerDay;
    return zone.ToWallClock(instant) == instant;
  });
}

// The zone of the file's milliseconds, unless that is as good as UTC.
Result<std::string> OtherClockOf(const DataFile& file, const TimeZone& own) {
  ARROW_ASSIGN_OR_RAISE(std::string name, MillisZoneOf(file, own));
  if (name.empty()) return name;
  ARROW_ASSIGN_OR_RAISE(const TimeZone zone, At(file.location.url, TimeZone::Named(name)));
  return KeepsUtcAllYear(zone) ? "" : name;
}

// A query sees only the numbers, so new files count them on the clock of the old.
Status FollowClockOf(const DataFile& old, Format& format, std::vector<Retype>& retypes,
                     const TimeZone& own) {
  ARROW_ASSIGN_OR_RAISE(const std::string clock, OtherClockOf(old, own));
  if (auto* avro = std::get_if<Avro>(&format)) avro->millis_zone = clock;
  auto* parquet = std::get_if<Parquet>(&format);
  if (parquet == nullptr || clock.empty()) return Status::OK();
  parquet->millis_zone = clock;
  // The writer then makes the milliseconds.
  retypes.back() = [stored = retypes.back()](const Schema& rows) -> Result<Schema> {
    ARROW_ASSIGN_OR_RAISE(Schema columns, stored(rows));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (IsTemporal(rows[i].type.kind)) columns[i].type = rows[i].type;
    }
    return columns;
  };
  return Status::OK();
}

OldRows MergeWith(const std::vector<DataFile>& files, const DirectoryTarget& target,
                  std::vector<Retype> retypes, const Rules& rules) {
  MergeSpec merge = {.old_name = target.directory.url,
                     .retypes = std::move(retypes),
                     .ends_in_millis = std::holds_alternative<Parquet>(target.format),
                     .only_adds = target.append};
  if (const auto* text = std::get_if<SqoopText>(&target.format)) {
    merge.retypes.emplace_back(AsWritten);
    merge.key_break_replacement = text->hive_delimiter_replacement;
  }
  return {MakeExactSource(files, target.format, rules), std::move(merge)};
}

}  // namespace

Status JoinOldFiles(DirectoryTarget& target, std::vector<Retype>& retypes, Attempt& attempt) {
  const Location& directory = target.directory;
  const bool exists = attempt.result.replaced;
  const bool has_key = !attempt.spec.merge_key.empty();
  if (exists && !target.append && !has_key) {
    return Error(
        "--merge-key or --append is required when using --incremental lastmodified and the output "
        "directory exists: {}",
        directory.url);
  }
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(attempt.workspace.journal));
  const FixedReading fixed;
  Precedent precedent = {.target = target, .rules = attempt.rules};
  ARROW_ASSIGN_OR_RAISE(precedent.known, KnownColumns(directory, *attempt.workspace.store));
  std::vector<Step> conditions;
  if (exists && has_key) {
    ARROW_ASSIGN_OR_RAISE(conditions.emplace_back(), UnchangedStep(directory));
    ARROW_ASSIGN_OR_RAISE(auto listings, FindFilesIn({&directory, 1}, /*recursive=*/false,
                                                     attempt.workspace.journal, attempt.stop));
    precedent.files = std::move(listings[0]);
    ARROW_RETURN_NOT_OK(CheckNoneEmptied(precedent.files, target.format));
    std::erase_if(precedent.files, [](const DataFile& file) { return file.size == 0; });
    if (target.append && !precedent.files.empty())
      ARROW_RETURN_NOT_OK(CheckSameClock(precedent.files.back(), attempt.rules));
    attempt.old_rows =
        MergeWith(precedent.files, target, std::exchange(retypes, {}), attempt.rules);
    target.replace = target.is_merged = !target.append;
    if (target.replace)
      ARROW_RETURN_NOT_OK(attempt.workspace.file_systems.CheckRemovable(directory));
  } else {
    ARROW_ASSIGN_OR_RAISE(const std::optional<DataFile> latest, LatestFile(directory));
    if (latest) precedent.files = {*latest};
    if (latest && !attempt.spec.typing.native_types) {
      ARROW_RETURN_NOT_OK(FollowClockOf(*latest, target.format, retypes, attempt.rules.zone));
      precedent.target.format = target.format;
    }
  }
  target.admit = [precedent = std::move(precedent),
                  conditions](const Schema& columns) -> Result<std::vector<Step>> {
    ARROW_RETURN_NOT_OK(precedent.Admit(columns));
    std::vector<Step> steps = conditions;
    steps.push_back(RememberColumnsStep(precedent.target.directory, columns));
    return steps;
  };
  return Status::OK();
}

Result<Step> JoinKnownColumns(const Location& directory, const Format& format,
                              const Schema& columns, const Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const auto known, KnownColumns(directory, *attempt.workspace.store));
  if (known) {
    ARROW_RETURN_NOT_OK(Judge(CompareColumns(Outline(*known, format), Outline(columns, format)),
                              directory, /*appends=*/true, attempt.rules));
  }
  return RememberColumnsStep(directory, columns);
}

Schema AsWritten(Schema columns) {
  for (Column& column : columns) {
    const Kind own = column.type.kind;
    const Kind kind = own == Kind::kDecimal   ? Kind::kNumeric
                      : own == Kind::kFloat   ? Kind::kDouble
                      : own == Kind::kInstant ? Kind::kTimestamp
                                              : own;
    const Column plain = {.name = column.name, .type = Type::Of(kind)};
    column = IsLargeObject(column) ? AsLargeObject(plain) : plain;
  }
  return columns;
}

std::unique_ptr<Source> MakeExactSource(const std::vector<DataFile>& files, Format format,
                                        Rules rules) {
  rules.allowed = {};
  return std::make_unique<ExactSource>(
      MakeFilesSource(files, WithMarkers(std::move(format)), std::move(rules)));
}

Status CheckMillisAreUtc(std::span<const DataFile> files, const Format& format,
                         const TimeZone& zone) {
  if (!std::holds_alternative<Parquet>(format)) return Status::OK();
  for (const DataFile& file : files) {
    if (file.size == 0) continue;
    ARROW_ASSIGN_OR_RAISE(const std::string clock, OtherClockOf(file, zone));
    if (clock.empty()) continue;
    return Error(
        "real Sqoop wrote the dates of {} on the clock of its machine, and they would be mixed "
        "with ones in UTC; merge with an import whose --target-dir is that directory, import all "
        "rows afresh, or set TZ=UTC if Sqoop ran in UTC",
        file.location.url);
  }
  return Status::OK();
}

Status CheckSameClock(const DataFile& old, const Rules& rules) {
  if (old.size == 0 || rules.allowed.Has(Loss::kMixedFiles)) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::string clock, OtherClockOf(old, rules.zone));
  if (clock.empty()) return Status::OK();
  return Error(
      "the dates of {} are on the clock of {}, as real Sqoop writes them, and the new ones would "
      "be "
      "in UTC; append with an import whose --target-dir is that directory, import all rows afresh, "
      "or accept that with --allow {}",
      old.location.url, clock, NameOf(Loss::kMixedFiles));
}

Status CheckNoneEmptied(const std::vector<DataFile>& files, const Format& format) {
  return DetectFormat(files, format).status();
}

Status CheckAlike(std::span<const DataFile> files, const Format& format,
                  const std::optional<Schema>& columns) {
  for (const DataFile& file : files) {
    if (file.size == 0) continue;
    ARROW_ASSIGN_OR_RAISE(const Description own, DescribeFile(file, SqoopText()));
    if (NameOf(own.format) != NameOf(format))
      return Error("{} has another format", file.location.url);
    if (own.columns && columns)
      ARROW_RETURN_NOT_OK(At(file.location.Name(), CompareColumns(*own.columns, *columns)));
  }
  return Status::OK();
}

}  // namespace ladle
