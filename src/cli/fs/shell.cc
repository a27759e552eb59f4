#include "cli/fs/shell.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "fs/glob.h"
#include "fs/url.h"

namespace ladle::fs_shell {
namespace {

Status OutputFailure() {
  return errno == EPIPE ? Error("Unable to write to output stream.")
                        : SystemError("Unable to write to output stream");
}

Status ReadStream(FILE* input, std::string_view shown, const TakePiece& take) {
  constexpr size_t kStreamPieceBytes = size_t{512} * 1024;
  const auto piece = std::make_unique_for_overwrite<char[]>(kStreamPieceBytes);
  while (std::feof(input) == 0) {
    const size_t size = std::fread(piece.get(), 1, kStreamPieceBytes, input);
    if (std::ferror(input) != 0) return SystemError(fmt::format("`{}'", shown));
    if (size > 0) ARROW_RETURN_NOT_OK(take({piece.get(), size}));
  }
  return Status::OK();
}

}  // namespace

bool IsPattern(std::string_view typed) { return HasWildcard(Url::Parse(typed).path); }

Result<Item> Item::Look(Location location, std::string shown) {
  ARROW_ASSIGN_OR_RAISE(Entry entry, location.Stat());
  return Item{std::move(location), std::move(shown), std::move(entry)};
}

int64_t Item::size() const {
  return is_directory() && !location.url.starts_with("file:") ? 0 : entry.size;
}

Item Item::Child(Entry child) const {
  const std::string_view slash = shown.ends_with('/') ? "" : "/";
  return {location.Child(child.name),
          shown == "." ? child.name : fmt::format("{}{}{}", shown, slash, child.name),
          std::move(child)};
}

Result<Item> Item::LookInside(std::string_view name) const {
  Item child = Child({.name = std::string(name)});
  return Look(std::move(child.location), std::move(child.shown));
}

Status Item::Problem(std::string_view problem) const { return Error("`{}': {}", shown, problem); }

Shell::Shell(const Workspace& workspace, std::string command, Call call)
    : workspace_(workspace), command_(std::move(command)), call_(std::move(call)) {}

std::string Shell::TakeOperand() {
  std::string first = std::move(call_.operands.front());
  call_.operands.erase(call_.operands.begin());
  return first;
}

std::optional<std::string> Shell::ValueOf(std::string_view option) const {
  const auto found = call_.options.find(option);
  return found == call_.options.end() ? std::nullopt : std::optional(found->second);
}

Result<Location> Shell::Resolve(std::string_view typed, Side side) const {
  const FileSystems& file_systems = workspace_.file_systems;
  return side == Side::kLocal ? file_systems.ResolveLocal(typed) : file_systems.Resolve(typed);
}

Result<std::string> Shell::Show(const Location& location, std::string_view typed, Side side) const {
  const Url url = Url::Parse(typed);
  const bool is_relative = !url.path.starts_with('/');
  // The address stays as it was typed, even if the settings map it to another.
  const std::string address =
      url.scheme.empty() ? "" : fmt::format("{}://{}", url.scheme, url.authority);
  ARROW_ASSIGN_OR_RAISE(const Location start, Resolve(is_relative ? "." : address + "/", side));
  std::string path = std::filesystem::path(location.UrlPath()).lexically_relative(start.UrlPath());
  if (is_relative) return path;
  return fmt::format("{}/{}", address, path == "." ? "" : path);
}

Status Shell::Settle(const Reach& reach) const {
  Status settled = ladle::Settle(workspace_.journal, reach).status();
  // With these the user finds and mends what keeps a commit from being finished.
  constexpr auto kMending = std::to_array<std::string_view>(
      {"ls", "lsr", "getfacl", "setfacl", "chmod", "chown", "chgrp"});
  if (settled.ok() || std::ranges::count(kMending, command_) == 0) return settled;
  fmt::println(stderr, "{}: {}", command_, settled.message());
  return Status::OK();
}

void Shell::SettleTogether(std::span<const std::string> paths, Side side) {
  Reach reach;
  for (const std::string& typed : paths) {
    const Result<Location> place = Resolve(typed, side);
    if (place.ok() && !place->IsLocal() && !IsPattern(typed)) reach.places.push_back(*place);
  }
  // What is wrong with a path is reported when that is looked at.
  if (reach.places.size() < 2 || !ladle::Settle(workspace_.journal, reach).ok()) return;
  for (const Location& place : reach.places) settled_.insert(place.url);
}

Result<std::vector<Item>> Shell::ChildrenOf(const Item& directory) const {
  ARROW_ASSIGN_OR_RAISE(std::vector<Entry> entries, directory.location.List());
  if (const Reach claimed = {ClaimedAmong(directory.location, entries)}; !claimed.places.empty()) {
    ARROW_RETURN_NOT_OK(Settle(claimed));
    ARROW_ASSIGN_OR_RAISE(entries, directory.location.List());
  }
  std::vector<Item> children;
  children.reserve(entries.size());
  for (Entry& child : entries) {
    if (!child.name.starts_with(kStagingPrefix))
      children.push_back(directory.Child(std::move(child)));
  }
  return children;
}

Result<Item> Shell::Look(const std::string& typed, Side side) const {
  ARROW_ASSIGN_OR_RAISE(Location location, Resolve(typed, side));
  ARROW_ASSIGN_OR_RAISE(std::string shown, Show(location, typed, side));
  ARROW_ASSIGN_OR_RAISE(Item item, Item::Look(std::move(location), std::move(shown)));
  if (settled_.contains(item.location.url)) return item;
  // Only now, so as to wait just once for a server that is down.
  ARROW_RETURN_NOT_OK(Settle({{item.location}}));
  ARROW_ASSIGN_OR_RAISE(item.entry, item.location.Stat());
  return item;
}

Result<std::vector<Item>> Shell::Expand(const std::string& typed, Side side) const {
  std::vector<Item> items;
  if (side == Side::kDefault && IsPattern(typed)) {
    ARROW_ASSIGN_OR_RAISE(const Location pattern, Resolve(typed, side));
    ARROW_ASSIGN_OR_RAISE(const Reach reach, ReachOfPattern(pattern, /*recursive=*/false));
    ARROW_RETURN_NOT_OK(Settle(reach));
    ARROW_ASSIGN_OR_RAISE(std::vector<GlobMatch> matches, GlobEntries(pattern));
    for (GlobMatch& match : matches) {
      ARROW_ASSIGN_OR_RAISE(std::string shown, Show(match.location, typed, side));
      items.push_back({std::move(match.location), std::move(shown), std::move(match.entry)});
    }
  } else {
    ARROW_ASSIGN_OR_RAISE(Item item, Look(typed, side));
    if (item.exists()) items.push_back(std::move(item));
  }
  if (!items.empty()) return items;
  return Status::KeyError(Item{.shown = typed}.Missing().message());
}

std::vector<Item> Shell::ExpandAll(std::span<const std::string> paths, Side side) {
  SettleTogether(paths, side);
  std::vector<Item> items;
  for (const std::string& typed : paths) {
    Result<std::vector<Item>> matches = Expand(typed, side);
    if (Check(matches.status())) std::ranges::move(*matches, std::back_inserter(items));
  }
  return items;
}

Status Shell::ForEachMatch(const Work& work) {
  for (const Item& item : ExpandAll(operands())) {
    if (!OutputIsLost()) Check(work(item));
  }
  return Status::OK();
}

Status Shell::Walk(const Item& item, const Work& work) {
  Check(work(item));
  if (!item.is_directory() || OutputIsLost()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::vector<Item> children, ChildrenOf(item));
  for (const Item& child : children) {
    if (!OutputIsLost()) Check(child.entry.is_link ? work(child) : Walk(child, work));
  }
  return Status::OK();
}

Status Shell::ForEachOrUnder(const Work& change) {
  return ForEachMatch([&](const Item& top) {
    if (!Has("R")) return change(top);
    return Walk(top, [&](const Item& item) {
      return item.entry.is_link && &item != &top ? Status::OK() : change(item);
    });
  });
}

bool Shell::Check(const Status& status) {
  if (status.ok()) return true;
  std::ignore = Flush();
  fmt::println(stderr, "{}: {}", command_, status.message());
  failed_ = true;
  return false;
}

void Shell::Note(std::string_view text) {
  if (std::exchange(has_noted_, true)) return;
  std::ignore = Flush();
  fmt::println(stderr, "{}: {}", command_, text);
}

Status Shell::Misuse(const Status& failure) {
  misused_ = !failure.ok();
  return failure;
}

Status Print(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() ? Status::OK()
                                                                         : OutputFailure();
}

Status Flush() { return std::fflush(stdout) == 0 ? Status::OK() : OutputFailure(); }

bool OutputIsLost() { return std::ferror(stdout) != 0; }

Status ReadAll(const Item& file, const TakePiece& take) {
  if (file.is_directory()) return file.Problem("Is a directory");
  if (file.entry.is_file() || !file.location.IsLocal()) {
    ARROW_ASSIGN_OR_RAISE(const InputFile input, file.location.Open());
    return ReadPieces(*input, file.location.url, take);
  }
  const std::unique_ptr<FILE, int (*)(FILE*)> input(std::fopen(file.location.path.c_str(), "rbe"),
                                                    std::fclose);
  if (input == nullptr) return SystemError(fmt::format("`{}'", file.shown));
  return ReadStream(input.get(), file.shown, take);
}

Status ReadStandardInput(const TakePiece& take) { return ReadStream(stdin, "-", take); }

}  // namespace ladle::fs_shell
