#include "jobs/verify_jobs.h"

#include <algorithm>

#include "base/strings.h"
#include "dataset/moments.h"
#include "dataset/names.h"
#include "jobs/ends.h"
#include "values/digits.h"
#include "values/exact_time.h"

namespace ladle {
namespace {

constexpr int kMostAttempts = 3;

// A query may give other rows the next time.
bool CanReread(const JobSpec& job) {
  if (const auto* input = std::get_if<DatabaseInput>(&job.from))
    return std::holds_alternative<TableInput>(input->read.input);
  if (std::holds_alternative<dataset::SourceSpec>(job.from)) return true;
  const auto* rows = std::get_if<HiveRows>(&job.from);
  return rows != nullptr && rows->query.empty() && rows->where.empty();
}

// Nothing for other sides than files, or where only reading them tells.
std::optional<dataset::FileKind> FileKindOf(const JobSpec& job) {
  const auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  if (files == nullptr) return std::nullopt;
  return files->kind ? files->kind : dataset::KindOfFile(files->path);
}

// In the order that sides are pinned: the later learns from the earlier which columns hold bytes.
enum class Types { kOwn, kOfFiles, kUnknown, kText, kJson };

Types TypesOf(const JobSpec& job) {
  if (std::holds_alternative<hbase::ScanSpec>(job.from)) return Types::kText;
  if (!std::holds_alternative<dataset::SourceSpec>(job.from)) return Types::kOwn;
  const auto kind = FileKindOf(job);
  if (!kind) return Types::kUnknown;
  if (kind == dataset::FileKind::kJsonLines) return Types::kJson;
  return IsText(*kind) ? Types::kText : Types::kOfFiles;
}

// Read as a date, text would lose its time.
Type TimeTypeFor(Kind other) { return Type::Of(other == Kind::kDate ? Kind::kTimestamp : other); }

// What a side is told of the other's columns. Given their types, it would round its values.
std::optional<Schema> HintFor(const JobSpec& job, const Schema& other, Types others) {
  if (TypesOf(job) == Types::kOwn) return std::nullopt;
  const auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  const dataset::Spelling spelling = files == nullptr ? dataset::Spelling() : files->spelling;
  const bool reads_dates = spelling.date_order != dataset::DateOrder::kUnknown;
  const bool finds_types = spelling.decimal_comma || (reads_dates && others >= Types::kUnknown);
  Schema hint;
  for (const Column& column : other) {
    const Kind kind = column.type.kind;
    // Against text, JSON's numbers stay numbers.
    const bool keeps_own = finds_types || (kind == Kind::kString && TypesOf(job) == Types::kJson);
    if (IsNested(kind) || (kind != Kind::kBinary && keeps_own)) continue;
    const Type as_text = Type::Of(kind == Kind::kBinary ? kind : Kind::kString);
    hint.push_back({.name = column.name,
                    .type = reads_dates && IsTemporal(kind) ? TimeTypeFor(kind) : as_text});
  }
  return hint;
}

// Gives a type to each column of text that differs by a date such as 31/01/2024, which `copy` reads
// without a flag. Returns whether there was one.
bool TypeSpeltDates(const verify::Comparison& found, size_t side, JobSpec& job) {
  auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  if (files == nullptr || TypesOf(job) == Types::kOfFiles) return false;
  const size_t typed = files->types.size();
  for (size_t i = 0; const Column& column : found.columns) {
    const Kind kind = column.type.kind;
    const auto is_spelt = [&, at = i++](const verify::Difference& example) {
      const std::string text = example.rows[side] ? (*example.rows[side])[at].value_or("") : "";
      return !ParseExactTime(text, kind) && (dataset::ReadMoment(text) || dataset::ReadClock(text));
    };
    if (IsTemporal(kind) && std::ranges::any_of(found.examples, is_spelt) &&
        !dataset::FindName(dataset::NamesOf(files->types), column.name))
      files->types.push_back({.name = column.name, .type = TimeTypeFor(kind)});
  }
  return files->types.size() > typed;
}

struct OpenSide {
  Attempt attempt;
  std::unique_ptr<Source> source;
  std::unique_ptr<Snapshot> snapshot;

  Status Pin(const PinRequest& request) {
    attempt.stop = request.stop;
    const auto open = [&](const auto& end) { return Open(end, attempt); };
    ARROW_ASSIGN_OR_RAISE(source, std::visit(open, attempt.spec.from));
    return source->Pin(request).Value(&snapshot);
  }

  // A reader counts, by column, the values that it rounds, cuts or takes for NULL.
  Status CheckUnchanged() const {
    for (const std::string& line : attempt.rules.summary->TakeLines()) {
      if (!line.starts_with("Column ") || !IsDigit(line.back())) continue;
      // Some drivers print a double with other digits than the fewest.
      const auto is_reprinted = [&](const Column& column) {
        return IsFloating(column.type.kind) &&
               line.starts_with(fmt::format("Column {}: values rounded", column.name));
      };
      if (std::ranges::any_of(snapshot->schema(), is_reprinted)) continue;
      return Error(
          "no difference was found, but one may be hidden: some values could not be read as they "
          "are stored. {}. Read the column with --as-text, or leave it out with --columns",
          line);
    }
    return Status::OK();
  }
};

bool ReadsPipe(const JobSpec& job) {
  const auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  std::error_code ignored;
  return files != nullptr && (files->path == dataset::kStandardStream ||
                              std::filesystem::is_other(files->path, ignored));
}

Result<verify::Comparison> TryOnce(const verify::Both<JobSpec>& jobs,
                                   const verify::CompareSpec& spec, Workspace& workspace,
                                   Database* pinned) {
  verify::Both<OpenSide> sides = {
      OpenSide{.attempt = {.spec = jobs[0], .workspace = workspace, .pinned = pinned}},
      OpenSide{.attempt = {.spec = jobs[1], .workspace = workspace}}};
  const auto letter = [](size_t side) { return std::string(1, verify::kLetters[side]); };
  verify::Both<verify::Input> inputs;
  const size_t first = TypesOf(jobs[1]) < TypesOf(jobs[0]) ? 1 : 0;
  for (const size_t i : {first, 1 - first}) {
    OpenSide& side = sides[i];
    PinRequest request = {.readers = spec.readers, .stop = spec.stop};
    if (i != first)
      request.sink_schema = HintFor(jobs[i], sides[first].snapshot->schema(), TypesOf(jobs[first]));
    ARROW_RETURN_NOT_OK(At(letter(i), side.Pin(request)));
    inputs[i] = {.source = side.source.get(),
                 .snapshot = side.snapshot.get(),
                 .can_reread = CanReread(jobs[i]),
                 .lacks_empty_columns = std::holds_alternative<hbase::ScanSpec>(jobs[i].from)};
  }
  ARROW_ASSIGN_OR_RAISE(verify::Comparison comparison, verify::Compare(inputs, spec));
  for (size_t i = 0; i < 2 && comparison.IsSame(); ++i)
    ARROW_RETURN_NOT_OK(At(letter(i), sides[i].CheckUnchanged()));
  return comparison;
}

}  // namespace

Result<verify::Comparison> VerifyJobs(verify::Both<JobSpec> jobs, verify::CompareSpec spec,
                                      Workspace& workspace, Database* pinned) {
  spec.scratch = EnvironmentVariable("TMPDIR").value_or(workspace.settings.home);
  for (size_t i = 0; i < 2; ++i) {
    if (TypesOf(jobs[i]) != Types::kOfFiles || !FileKindOf(jobs[1 - i]) ||
        TypesOf(jobs[1 - i]) == Types::kOfFiles)
      continue;
    // The options for reading text are the other side's.
    auto& files = std::get<dataset::SourceSpec>(jobs[i].from);
    files = {.path = files.path, .kind = files.kind, .columns = files.columns};
  }
  for (JobSpec& job : jobs) {
    // Text that is bound for its own format has no types guessed.
    using dataset::FileKind;
    const bool is_json = TypesOf(job) == Types::kJson;
    job.to = dataset::TargetSpec{.kind = is_json ? FileKind::kJsonLines : FileKind::kCsv};
  }
  spec.readers = ReadersPerSide(jobs[0]);
  const int attempts = std::ranges::any_of(jobs, ReadsPipe) ? 1 : kMostAttempts;
  for (int attempt = 1;; ++attempt) {
    Result<verify::Comparison> result = TryOnce(jobs, spec, workspace, pinned);
    if (IsTransient(result.status()) && attempt < attempts) continue;
    if (!result.ok() || attempts == 1) return result;
    if (!TypeSpeltDates(*result, 0, jobs[0]) && !TypeSpeltDates(*result, 1, jobs[1])) return result;
    // If they are not all dates, the difference stands.
    Result<verify::Comparison> as_dates = TryOnce(jobs, spec, workspace, pinned);
    return as_dates.ok() || as_dates.status().IsCancelled() ? as_dates : result;
  }
}

}  // namespace ladle
