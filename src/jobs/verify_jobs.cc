#include "jobs/verify_jobs.h"

#include <algorithm>

#include "base/strings.h"
#include "jobs/ends.h"
#include "values/digits.h"

namespace ladle {
namespace {

// A query may give other rows the next time.
bool CanReread(const JobSpec& job) {
  if (const auto* input = std::get_if<DatabaseInput>(&job.from))
    return std::holds_alternative<TableInput>(input->read.input);
  if (std::holds_alternative<dataset::SourceSpec>(job.from)) return true;
  const auto* rows = std::get_if<HiveRows>(&job.from);
  return rows != nullptr && rows->query.empty() && rows->where.empty();
}

// A side that may have only text is pinned last, to learn which columns hold bytes.
int TurnOf(const JobSpec& job) {
  const auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  if (files == nullptr) return 0;
  const auto kind = files->kind ? files->kind : dataset::KindOfFile(files->path);
  if (!kind) return 2;
  return IsText(*kind) ? 3 : 1;
}

// What a side is told of the other's columns. Given their types, it would round its values.
std::optional<Schema> HintFor(const JobSpec& job, const Schema& other) {
  if (TurnOf(job) == 0) return std::nullopt;
  const auto* files = std::get_if<dataset::SourceSpec>(&job.from);
  const bool finds_types = files != nullptr && files->spelling != dataset::Spelling();
  Schema hint;
  for (const Column& column : other) {
    const bool has_bytes = column.type.kind == Kind::kBinary;
    if (has_bytes || !finds_types)
      hint.push_back(
          {.name = column.name, .type = Type::Of(has_bytes ? Kind::kBinary : Kind::kString)});
  }
  return hint;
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

}  // namespace

Result<verify::Comparison> VerifyJobs(verify::Both<JobSpec> jobs, verify::CompareSpec spec,
                                      Workspace& workspace, Database* pinned) {
  spec.scratch = EnvironmentVariable("TMPDIR").value_or(workspace.settings.home);
  for (JobSpec& job : jobs) {
    // Text that is bound for CSV has no types guessed.
    if (std::holds_alternative<dataset::SourceSpec>(job.from)) job.to = dataset::TargetSpec();
  }
  spec.readers = ReadersPerSide(jobs[0]);
  verify::Both<OpenSide> sides = {
      OpenSide{.attempt = {.spec = jobs[0], .workspace = workspace, .pinned = pinned}},
      OpenSide{.attempt = {.spec = jobs[1], .workspace = workspace}}};
  const auto letter = [](size_t side) { return std::string(1, verify::kLetters[side]); };
  verify::Both<verify::Input> inputs;
  const size_t first = TurnOf(jobs[1]) < TurnOf(jobs[0]) ? 1 : 0;
  for (const size_t i : {first, 1 - first}) {
    OpenSide& side = sides[i];
    PinRequest request = {.readers = spec.readers, .stop = spec.stop};
    if (i != first) request.sink_schema = HintFor(jobs[i], sides[first].snapshot->schema());
    ARROW_RETURN_NOT_OK(At(letter(i), side.Pin(request)));
    inputs[i] = {.source = side.source.get(),
                 .snapshot = side.snapshot.get(),
                 .can_reread = CanReread(jobs[i])};
  }
  ARROW_ASSIGN_OR_RAISE(verify::Comparison comparison, verify::Compare(inputs, spec));
  for (size_t i = 0; i < 2 && comparison.IsSame(); ++i)
    ARROW_RETURN_NOT_OK(At(letter(i), sides[i].CheckUnchanged()));
  return comparison;
}

}  // namespace ladle
