// Files as `copy` reads and writes them: by the columns' names, and with their true types.
#include <algorithm>
#include <filesystem>

#include <unistd.h>

#include "base/strings.h"
#include "dataset/sink.h"
#include "dataset/source.h"
#include "dataset/standard_streams.h"
#include "files/input_paths.h"
#include "fs/same_place.h"
#include "fs/settle.h"
#include "jobs/bad_rows_file.h"
#include "jobs/ends.h"

namespace ladle {
namespace {

using dataset::Guess;

std::filesystem::path ScratchOf(const Attempt& attempt) {
  return EnvironmentVariable("TMPDIR").value_or(attempt.workspace.settings.home);
}

Guess GuessFor(const dataset::SourceSpec& source, const JobSpec& job) {
  // HBase has only text, which a guessed type would spell in its own way.
  if (std::holds_alternative<hbase::PutSpec>(job.to) && source.spelling == dataset::Spelling())
    return Guess::kNothing;
  const auto* files = std::get_if<dataset::TargetSpec>(&job.to);
  if (files == nullptr || !IsText(files->kind) || source.spelling != dataset::Spelling())
    return Guess::kAll;
  return files->kind == dataset::FileKind::kCsv ? Guess::kNothing : Guess::kNumbers;
}

Result<dataset::Listing> List(const std::string& path, const Attempt& attempt) {
  const Workspace& workspace = attempt.workspace;
  ARROW_ASSIGN_OR_RAISE(const Location place, workspace.file_systems.ResolveLocal(path));
  const bool is_standard = path == dataset::kStandardStream;
  if (is_standard ||
      (place.IsLocal() && place.Stat().ValueOr(Entry()).kind == Entry::Kind::kOther)) {
    ARROW_ASSIGN_OR_RAISE(const DataFile file,
                          dataset::SpoolPipe(is_standard ? path : place.path, ScratchOf(attempt),
                                             workspace.file_systems, attempt.stop));
    return dataset::Listing{file.location, {file}};
  }
  ARROW_RETURN_NOT_OK(KeepBadRowsOutOf(place.url, attempt));
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(workspace.journal));
  ARROW_ASSIGN_OR_RAISE(auto files,
                        FindInputFiles(place, /*recursive=*/true, workspace.journal, attempt.stop));
  if (files.empty() && !place.Child("_SUCCESS").Stat().ValueOr(Entry()).exists())
    return Error("{} holds no files of rows", place.url);
  return dataset::Listing{place, std::move(files)};
}

// Each run would take the last one's output for more input. Files may only be written anew in their
// own place.
Status CheckNotOwnOutput(const std::vector<DataFile>& files, const Attempt& attempt) {
  const auto* target = std::get_if<dataset::TargetSpec>(&attempt.spec.to);
  // `verify` gives a target with no path.
  if (target == nullptr || target->path.empty() || target->path == dataset::kStandardStream)
    return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Location place,
                        attempt.workspace.file_systems.ResolveLocal(target->path));
  if (place.IsLocal() && !place.Stat().ValueOr(Entry()).exists()) return Status::OK();
  const std::string inside = TrueName(place) + "/";
  const auto is_output = [&](const DataFile& file) {
    return (TrueName(file.location) + "/").starts_with(inside);
  };
  const auto own = std::ranges::find_if(files, is_output);
  if (own == files.end()) return Status::OK();
  if (target->mode == WriteMode::kReplace && std::ranges::all_of(files, is_output))
    return Status::OK();
  return Error("{} is in both the source and the target, so its rows would repeat; write elsewhere",
               own->location.url);
}

}  // namespace

Result<std::unique_ptr<Source>> Open(const dataset::SourceSpec& source, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(dataset::Listing listing, List(source.path, attempt));
  ARROW_RETURN_NOT_OK(CheckNotOwnOutput(listing.files, attempt));
  const bool guesses_early = std::holds_alternative<DatabaseTarget>(attempt.spec.to) &&
                             attempt.spec.mode == JobSpec::Mode::kRun &&
                             attempt.start_over != nullptr &&
                             !attempt.WasAsked(dataset::IsWrongGuess);
  const bool flattens = std::holds_alternative<DatabaseTarget>(attempt.spec.to) ||
                        std::holds_alternative<hbase::PutSpec>(attempt.spec.to);
  return dataset::MakeSource(std::move(listing), source, GuessFor(source, attempt.spec),
                             attempt.rules, guesses_early, flattens);
}

Result<std::unique_ptr<Sink>> Open(const dataset::TargetSpec& spec, Attempt& attempt) {
  dataset::Target target = {.place = dataset::StandardOutput(), .spec = spec};
  if (spec.path != dataset::kStandardStream) {
    const FileSystems& file_systems = attempt.workspace.file_systems;
    ARROW_ASSIGN_OR_RAISE(Location place, file_systems.ResolveLocal(spec.path));
    // What a link leads to is written, as by a shell.
    if (std::error_code error; place.IsLocal() && std::filesystem::is_symlink(place.path, error)) {
      const std::filesystem::path real = std::filesystem::canonical(place.path, error);
      if (!error) ARROW_RETURN_NOT_OK(file_systems.ResolveLocal(real.string()).Value(&place));
    }
    ARROW_RETURN_NOT_OK(KeepBadRowsOutOf(place.url, attempt));
    ARROW_RETURN_NOT_OK(Settle(attempt.workspace.journal, {{place}}, attempt.stop));
    ARROW_ASSIGN_OR_RAISE(target, dataset::InspectTarget(place, spec, attempt.rules));
  } else if (!IsText(spec.kind) && isatty(STDOUT_FILENO) != 0) {
    return Error("{} is not for a terminal; redirect it, or name a file", NameOf(spec.kind));
  }
  return dataset::MakeSink(std::move(target), ScratchOf(attempt), attempt.rules,
                           &attempt.bytes_beside_receipts);
}

}  // namespace ladle
