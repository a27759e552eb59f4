#include "jobs/bad_rows_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/confinement.h"
#include "engine/sieve.h"
#include "fs/disk.h"
#include "fs/local.h"
#include "fs/same_place.h"

namespace ladle {
namespace {

using Json = nlohmann::ordered_json;
namespace stdfs = std::filesystem;

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"null",  "boolean",   "int8",    "int16",   "int32",  "int64",  "uint64",
     "float", "double",    "decimal", "numeric", "string", "binary", "date",
     "time",  "timestamp", "instant", "list",    "map",    "struct"});
static_assert(kKindNames.size() == static_cast<size_t>(Kind::kStruct) + 1);

Json ToJson(const Schema& columns) {
  Json list = Json::array();
  for (const Column& column : columns) {
    const Type& type = column.type;
    Json one = {{"name", column.name}, {"type", kKindNames[static_cast<size_t>(type.kind)]}};
    if (type.precision != 0) one["precision"] = type.precision;
    if (type.scale != 0) one["scale"] = type.scale;
    if (type.length != 0) one["length"] = type.length;
    if (type.padded) one["padded"] = true;
    if (IsNested(type.kind)) one["parts"] = ToJson(type.children);
    if (!column.declared.empty()) one["declared"] = column.declared;
    if (column.sqoop_kind) one["sqoop"] = kKindNames[static_cast<size_t>(*column.sqoop_kind)];
    list.push_back(std::move(one));
  }
  return list;
}

// These throw at what is amiss, as the library does.
Kind KindOf(const Json& name) {
  const size_t index = std::ranges::find(kKindNames, name.get<std::string>()) - kKindNames.begin();
  std::ignore = kKindNames.at(index);
  return static_cast<Kind>(index);
}

bool IsSound(const Type& type) {
  const size_t parts = type.children.size();
  const bool is_decimal = type.kind == Kind::kDecimal;
  return type.length >= 0 && type.scale >= 0 &&
         (is_decimal ? type.precision >= std::max(type.scale, 1) && type.precision <= kMaxPrecision
                     : !IsTemporal(type.kind) || type.scale <= kMaxFractionDigits) &&
         (type.kind == Kind::kStruct ||
          parts == (type.kind == Kind::kMap ? 2U : size_t{type.kind == Kind::kList}));
}

Schema SchemaOf(const Json& list, int depth) {
  constexpr int kDeepest = 100;
  Schema columns;
  for (const Json& one : list) {
    Column column = {.name = one.at("name"),
                     .type = {.kind = KindOf(one.at("type")),
                              .precision = one.value("precision", 0),
                              .scale = one.value("scale", 0),
                              .length = one.value("length", int64_t{0}),
                              .padded = one.value("padded", false)},
                     .declared = one.value("declared", "")};
    if (one.contains("parts") && depth < kDeepest)
      column.type.children = SchemaOf(one["parts"], depth + 1);
    if (one.contains("sqoop")) column.sqoop_kind = KindOf(one["sqoop"]);
    if (!IsSound(column.type)) throw std::invalid_argument("no such type");
    columns.push_back(std::move(column));
  }
  return columns;
}

std::string UsualName(const JobSpec& spec) {
  constexpr size_t kLongestStem = 64;
  std::string stem = spec.TableName().substr(0, kLongestStem);
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return fmt::format("{}-{:%Y%m%d-%H%M%S}.jsonl", stem.empty() ? "rows" : stem, now);
}

Result<Location> NamedPlace(const Attempt& attempt) {
  const std::string& typed = *attempt.spec.running.bad_rows_file;
  ARROW_ASSIGN_OR_RAISE(Location place, attempt.workspace.file_systems.ResolveLocal(typed));
  if (!place.IsLocal()) return Error("{} is not on this machine; name a local file", place.url);
  ARROW_RETURN_NOT_OK(CheckReachable(place.path));
  return place;
}

// Takes the first name that is free, since an earlier file's rows may not have been loaded yet.
Result<int> CreatePrivate(const stdfs::path& wanted, std::string& path) {
  for (int number = 1;; ++number) {
    path = number == 1 ? wanted.string()
                       : fmt::format("{}/{}-{}{}", wanted.parent_path().string(),
                                     wanted.stem().string(), number, wanted.extension().string());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) return file;
    if (errno != EEXIST) return SystemError("cannot create " + path);
  }
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

std::string ShellWord(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) c == '\'' ? word += R"('\'')" : word += c;
  return word + "'";
}

}  // namespace

std::string BadRowsHeading::ToLine() const {
  Json heading = {{"columns", ToJson(columns)}};
  if (!primary_key.empty()) heading["key"] = primary_key;
  return heading.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<BadRowsHeading> BadRowsHeading::Parse(std::string_view line) try {
  const Json heading = Json::parse(line);
  Schema columns = SchemaOf(heading.at("columns"), 0);
  if (columns.empty()) return std::nullopt;
  return BadRowsHeading{std::move(columns), heading.value("key", std::vector<std::string>())};
} catch (const std::exception&) {
  return std::nullopt;
}

Status BadRowsFile::Serve(TransferOptions& options) {
  const Running& running = attempt_.spec.running;
  if (running.max_bad_rows == 0) return Status::OK();
  options.max_bad_rows = running.max_bad_rows;
  options.keep_bad_rows = std::bind_front(&BadRowsFile::Write, this);
  if (!running.bad_rows_file) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(directory_, At("--bad-rows-file", NamedPlace(attempt_)));
  ARROW_ASSIGN_OR_RAISE(const Entry entry, At("--bad-rows-file", Look(directory_)));
  if (entry.kind == Entry::Kind::kOther)
    return Error("--bad-rows-file: {} is no plain file, and could lose the rows", directory_.path);
  if (!entry.is_directory() && !running.bad_rows_file->ends_with('/')) {
    name_ = directory_.Name();
    directory_ = directory_.Parent();
  }
  ARROW_RETURN_NOT_OK(At("--bad-rows-file", CheckReachable(directory_.path)));
  return At("--bad-rows-file", CheckWritable(directory_));
}

Result<std::string> BadRowsFile::Write(const Schema& columns, std::span<const Receipt> receipts) {
  stdfs::path directory = directory_.path;
  if (directory.empty()) {
    directory = attempt_.workspace.settings.home / "bad-rows";
    if (mkdir(directory.c_str(), S_IRWXU) != 0 && errno != EEXIST)
      return SystemError("cannot create " + directory.string());
  } else {
    ARROW_RETURN_NOT_OK(MakeDurableDirectory(directory_));
  }
  const BadRowsHeading heading = {
      attempt_.merged_columns.empty() ? columns : attempt_.merged_columns,
      attempt_.origin.primary_key};
  std::string path;
  ARROW_ASSIGN_OR_RAISE(
      const int file,
      CreatePrivate(directory / (name_.empty() ? UsualName(attempt_.spec) : name_), path));
  bool is_whole = WriteAll(file, heading.ToLine());
  for (const Receipt& receipt : receipts) is_whole = is_whole && WriteAll(file, receipt.bad_rows);
  Status status = is_whole && fsync(file) == 0 ? Status::OK() : SystemError("cannot write " + path);
  close(file);
  if (status.ok()) status = Sync({LocalFileSystem(), directory, directory});
  if (status.ok() && directory_.path.empty())
    status = Sync({LocalFileSystem(), directory.parent_path(), directory.parent_path()});
  if (status.ok()) return path_ = path;
  unlink(path.c_str());
  return status;
}

Result<Transferred> BadRowsFile::Conclude(Result<Transferred> outcome) {
  if (path_.empty()) return outcome;
  if (const Status& failure = outcome.status(); !failure.ok()) {
    if (!IsTransient(failure) && !IsRolledBack(failure)) {
      return failure.WithMessage(failure.message(), ". The bad rows are in ", path_,
                                 "; remove that if the target is as it was");
    }
    unlink(path_.c_str());
    return failure;
  }
  const JobSpec& spec = attempt_.spec;
  Summary& summary = *attempt_.rules.summary;
  const bool is_one = outcome->bad_rows == 1;
  summary.Note(
      fmt::format("Set {} bad row{} aside, in {}", outcome->bad_rows, is_one ? "" : "s", path_));
  if (!attempt_.merged_columns.empty())
    summary.Note("Where a bad row has the key of an old row, the old one stays.");
  const std::string_view command =
      std::holds_alternative<MergeInput>(spec.from) ? "merge again --onto this result,"
      : attempt_.pinned != nullptr                  ? "run this command for that one --table,"
                                                    : "run this command again";
  summary.Note(fmt::format("To load {} once mended, {} with --load-bad-rows {}",
                           is_one ? "it" : "them", command, ShellWord(path_)));
  return outcome;
}

Status KeepBadRowsOutOf(const std::string& url, const Attempt& attempt) {
  if (!attempt.spec.running.bad_rows_file) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Location file, At("--bad-rows-file", NamedPlace(attempt)));
  const Result<Location> place = attempt.workspace.file_systems.Resolve(url);
  if (!place.ok() || !IsAtOrBelow(file, *place)) return Status::OK();
  return Error("--bad-rows-file: {} would be taken for rows of {}; name a file outside that",
               file.path, url);
}

}  // namespace ladle
