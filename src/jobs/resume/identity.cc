#include "jobs/resume/identity.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/strings.h"
#include "dataset/spec.h"
#include "files/input_paths.h"
#include "jobs/secrets.h"

namespace ladle {
namespace {

// Flags that leave the result as it is.
constexpr auto kIncidental = std::to_array<std::string_view>(
    {"--resume", "--max-rate", "--spark-master", "--verbose", "--quiet", "-P", "--P",
     "--connection-param-file", "--password", "--password-file", "--password-alias",
     "--from-password-file", "--to-password-file", "--hs2-password", "--bad-rows-file",
     "--max-bad-rows"});

struct Place {
  std::string name;  // Empty if it has none.
  std::string server = {};
  bool is_added_to = false;  // Other jobs may then have the same target.
};

// A password may change between two runs, and not even its hash is kept.
std::string ServerOf(const Login& login) {
  std::string url = login.url.Reveal();
  std::string server = login.user.value_or("") + " " + WithoutPasswords(url);
  // That masks the parameters after a password too, and one may choose the database.
  std::ranges::replace(url, ';', '&');
  const std::vector<std::string_view> pieces = SplitOn(url, '&');
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    if (piece.find('=') != piece.npos) server += " " + WithoutPasswords(piece);
  }
  for (const auto& [name, value] : login.parameters) {
    if (!IsSecretName(name)) server += fmt::format(" {}={}", name, value.Reveal());
  }
  if (std::error_code unknown; url.starts_with("jdbc:sqlite:") && !url.starts_with("jdbc:sqlite:/"))
    server += std::filesystem::current_path(unknown).string();
  return server;
}

std::string NameOf(const HiveTable& table) {
  std::string name = fmt::format("Hive table {}.{}", table.database, table.name);
  for (const auto& [key, value] : table.partition) name += fmt::format(" {}={}", key, value);
  return name;
}

std::string NameOf(const TableName& table) {
  return fmt::format("table {}{}{}", table.schema, table.schema.empty() ? "" : ".", table.name);
}

Result<Place> TargetOf(const JobSpec& spec, const FileSystems& file_systems) {
  if (const auto* output = std::get_if<DirectoryOutput>(&spec.to)) {
    ARROW_ASSIGN_OR_RAISE(const Location directory, file_systems.Resolve(output->path));
    return Place{.name = directory.url, .is_added_to = output->append};
  }
  if (const auto* files = std::get_if<dataset::TargetSpec>(&spec.to)) {
    if (files->path == dataset::kStandardStream) return Place();
    ARROW_ASSIGN_OR_RAISE(const Location place, file_systems.ResolveLocal(files->path));
    return Place{.name = place.url, .is_added_to = files->mode == WriteMode::kAppend};
  }
  if (const auto* output = std::get_if<HiveOutput>(&spec.to))
    return Place{.name = NameOf(output->table), .is_added_to = !output->overwrite};
  if (const auto* target = std::get_if<HiveTarget>(&spec.to))
    return Place{.name = NameOf(target->table), .is_added_to = target->mode == WriteMode::kAppend};
  if (const auto* output = std::get_if<DatabaseOutput>(&spec.to))
    return Place{NameOf(output->load.table), ServerOf(output->login), true};
  if (const auto* target = std::get_if<DatabaseTarget>(&spec.to))
    return Place{NameOf(target->table.name), ServerOf(target->login), true};
  return Place();
}

Place SourceOf(const JobSpec& spec) {
  if (const auto* input = std::get_if<DatabaseInput>(&spec.from)) {
    const auto* table = std::get_if<TableInput>(&input->read.input);
    return {table != nullptr ? NameOf(table->table) : std::get<QueryInput>(input->read.input).sql,
            ServerOf(input->login)};
  }
  if (const auto* files = std::get_if<FilesInput>(&spec.from)) return {files->path};
  if (const auto* files = std::get_if<dataset::SourceSpec>(&spec.from)) return {files->path};
  if (const auto* input = std::get_if<HiveInput>(&spec.from)) return {NameOf(input->table)};
  if (const auto* rows = std::get_if<HiveRows>(&spec.from))
    return {NameOf(rows->table), rows->query};
  return {};
}

std::string Describe(const Schema& columns) {
  std::string text;
  for (const Column& column : columns)
    text += fmt::format("{:?} {};", column.name, TypeName(column));
  return text;
}

}  // namespace

uint64_t Fingerprint(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

Result<std::optional<KeptRun>> Identify(const JobSpec& spec, const JobControl& control,
                                        const Workspace& workspace, const TimeZone& zone) {
  ARROW_ASSIGN_OR_RAISE(const Place target, TargetOf(spec, workspace.file_systems));
  if (target.name.empty() || control.command.empty()) return std::nullopt;
  const Place source = SourceOf(spec);
  std::string job = fmt::format("{:?} {:?}", target.server, target.name);
  if (target.is_added_to) job += fmt::format(" {:?} {:?}", source.server, source.name);
  KeptRun run = {.job = fmt::format("{:016x}", Fingerprint(job)), .target = target.name};
  for (const auto& [name, value] : control.command) {
    if (std::ranges::count(kIncidental, name) > 0 ||
        (name.starts_with("-D") && IsSecretName(name.substr(3))))
      continue;
    // Any report will do, but only a run with one takes checksums.
    run.command[name] =
        name == "--report"
            ? 0
            : Fingerprint(MaskedFlag(name.substr(name.find_first_not_of('-')), value));
  }
  run.command["the source"] = Fingerprint(source.server + source.name);
  run.command["the time zone"] = Fingerprint(zone.Name());
  return run;
}

std::optional<uint64_t> StampOfSourceFiles(const JobSpec& spec, const Workspace& workspace,
                                           const std::stop_token& stop) {
  const auto* exported = std::get_if<FilesInput>(&spec.from);
  const auto* copied = std::get_if<dataset::SourceSpec>(&spec.from);
  if (spec.running.mended_rows_file || (exported == nullptr && copied == nullptr)) return 0;
  if (copied != nullptr && copied->path == dataset::kStandardStream) return std::nullopt;
  const Result<Location> place = copied != nullptr
                                     ? workspace.file_systems.ResolveLocal(copied->path)
                                     : workspace.file_systems.Resolve(exported->path);
  if (!place.ok()) return std::nullopt;
  if (place->IsLocal() && place->Stat().ValueOr(Entry()).kind == Entry::Kind::kOther)
    return std::nullopt;
  const auto files =
      FindInputFiles(*place, copied != nullptr || exported->recursive, workspace.journal, stop);
  if (!files.ok()) return std::nullopt;
  uint64_t stamp = 0;
  for (const DataFile& file : *files)
    stamp += Fingerprint(file.location.url + file.version.Stamp());
  return stamp;
}

Fingerprints InputOf(const Bookmark& mark, const Schema& columns, const Stage& stage) {
  Fingerprints input = {{"the list of columns", Fingerprint(Describe(columns))},
                        {"the target's format", Fingerprint(stage.layout)}};
  for (const std::string_view line : SplitOn(mark.input, '\n')) {
    if (!line.empty()) input[std::string(line.substr(0, line.find('\t')))] += Fingerprint(line);
  }
  return input;
}

std::string Differences(const Fingerprints& before, const Fingerprints& now) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string> found;
  for (const auto& [name, fingerprint] : now) {
    const auto old = before.find(name);
    if (old == before.end()) found.push_back(name + " is new");
    if (old != before.end() && old->second != fingerprint) found.push_back(name + " has changed");
  }
  for (const auto& [name, fingerprint] : before) {
    if (!now.contains(name)) found.push_back(name + " is gone");
  }
  if (const size_t count = found.size(); count > kMostNamed) {
    found.resize(kMostNamed);
    found.push_back(fmt::format("and {} more", count - kMostNamed));
  }
  return fmt::to_string(fmt::join(found, ", "));
}

}  // namespace ladle
