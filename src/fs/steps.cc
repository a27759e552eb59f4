#include "fs/steps.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fs/discarding.h"

namespace ladle {
namespace {

// glibc 2.17 and its kernel headers have neither renameat2 nor its flags.
#if defined(__x86_64__)
constexpr long kRenameat2 = 316;
#else
constexpr long kRenameat2 = 276;
#endif
constexpr unsigned kRenameExchange = 2;

// Of the link itself, for a symbolic link.
std::optional<struct stat> Describe(const Location& place) {
  struct stat info = {};
  return lstat(place.path.c_str(), &info) == 0 ? std::optional(info) : std::nullopt;
}

Location NearestExisting(Location place) {
  while (!place.IsRoot() && !Describe(place)) place = place.Parent();
  return place;
}

// Makes a directory's list of names, or a file, survive a power cut.
Status Sync(const Location& directory) {
  const int descriptor = open(directory.path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  Status status = synced ? Status::OK() : SystemError(fmt::format("cannot sync {}", directory.url));
  if (descriptor >= 0) close(descriptor);
  return status;
}

// Whether entries can be made in `directory`, once it and its parents have been.
Status CheckWritable(const Location& directory) {
  const Location existing = NearestExisting(directory);
  if (access((existing.path + "/").c_str(), W_OK | X_OK) == 0) return Status::OK();
  return SystemError(fmt::format("cannot write in {}", existing.url));
}

Status MakeDirectory(const Location& directory) {
  if (Describe(directory)) return Status::OK();
  ARROW_RETURN_NOT_OK(MakeDirectory(directory.Parent()));
  if (mkdir(directory.path.c_str(), 0777) != 0 && errno != EEXIST) {
    return SystemError(fmt::format("cannot create {}", directory.url));
  }
  return Sync(directory.Parent());
}

// Whether a rename can take `from` into the directory of `to`.
Status CheckReach(const Location& from, const Location& to) {
  const auto source = Describe(from);
  if (!source) return Error("{} does not exist", from.url);
  ARROW_RETURN_NOT_OK(CheckWritable(from.Parent()));
  ARROW_RETURN_NOT_OK(CheckWritable(to.Parent()));
  struct stat destination = {};
  stat(NearestExisting(to.Parent()).path.c_str(), &destination);
  if (source->st_dev == destination.st_dev) return Status::OK();
  return Error("cannot move {} to {}, which is on another device; copy it there first", from.url,
               to.url);
}

Status CheckMove(const Location& from, const Location& to) {
  return Describe(to) ? Error("{} already exists", to.url) : CheckReach(from, to);
}

Status InTheWay(const Location& from, const Location& to) {
  return Error("{} already exists, and is in the way of {}", to.url, from.url);
}

// Where moves go side by side, `guard` is the file that they lock, as a rename replaces a file.
Status Move(const Location& from, const Location& to, const std::filesystem::path& guard = {}) {
  const auto source = Describe(from);
  // It was moved before a crash, or someone has removed it since.
  if (!source) return Sync(NearestExisting(to.Parent()));
  ARROW_RETURN_NOT_OK(MakeDirectory(to.Parent()));
  if (S_ISDIR(source->st_mode)) ARROW_RETURN_NOT_OK(Sync(from));
  std::unique_ptr<Lock> lock;
  if (!guard.empty()) ARROW_RETURN_NOT_OK(Lock::Take(guard, Lock::Mode::kExclusive).Value(&lock));
  if (Describe(to)) return InTheWay(from, to);
  ARROW_RETURN_NOT_OK(from.MoveTo(to));
  lock.reset();
  return Sync(to.Parent());
}

// What was there ends up in the staging directory, and goes with it.
Status Replace(const Location& staged, const Location& target, ino_t staged_inode) {
  const auto present = Describe(target);
  if (!present || !Describe(staged)) return Move(staged, target);
  // A second exchange would bring the old data back.
  if (present->st_ino == staged_inode) return Sync(target.Parent());
  ARROW_RETURN_NOT_OK(Sync(staged));
  if (syscall(kRenameat2, AT_FDCWD, staged.path.c_str(), AT_FDCWD, target.path.c_str(),
              kRenameExchange) == 0) {
    return Sync(target.Parent());
  }
  if (errno != EINVAL && errno != ENOSYS)
    return SystemError(fmt::format("cannot replace {}", target.url));
  // NFS and old kernels cannot exchange. The intent record covers the moment between two renames.
  const Location old = staged.Parent().Child(staged.Name() + ".old");
  ARROW_RETURN_NOT_OK(Move(target, old));
  const Status moved = Move(staged, target);
  return moved.ok() ? moved : moved & Move(old, target);
}

bool IsDirectory(const Location& place) {
  std::error_code missing;
  return std::filesystem::is_directory(place.path, missing);
}

Result<std::vector<std::string>> List(const Location& directory) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory.path, error), end;
       !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return Error("cannot list {}: {}", directory.url, error.message());
  return names;
}

// Calls `act` for each entry under `from` that a graft would rename.
Status ForEachScion(const Location& from, const Location& to,
                    Status (*act)(const Location& from, const Location& to)) {
  ARROW_ASSIGN_OR_RAISE(const auto names, List(from));
  for (const std::string& name : names) {
    const Location source = from.Child(name);
    const Location target = to.Child(name);
    ARROW_RETURN_NOT_OK(IsDirectory(source) && IsDirectory(target)
                            ? ForEachScion(source, target, act)
                            : act(source, target));
  }
  return Status::OK();
}

// Syncs each directory of the tree `synced` that the tree `shape` has too.
Status SyncLike(const Location& shape, const Location& synced) {
  ARROW_ASSIGN_OR_RAISE(const auto names, List(shape));
  for (const std::string& name : names) {
    if (IsDirectory(shape.Child(name)))
      ARROW_RETURN_NOT_OK(SyncLike(shape.Child(name), synced.Child(name)));
  }
  return Sync(synced);
}

Status CheckGraft(const Location& from, const Location& to) {
  return ForEachScion(from, to, CheckMove);
}

// The syncs come in two rows, in each of which the first does the work of all.
Status Graft(const Location& from, const Location& to) {
  if (!Describe(from)) return Status::OK();
  ARROW_RETURN_NOT_OK(MakeDirectory(to));
  ARROW_RETURN_NOT_OK(SyncLike(from, from));
  ARROW_RETURN_NOT_OK(ForEachScion(from, to, [](const Location& source, const Location& target) {
    return Describe(target) ? InTheWay(source, target) : source.MoveTo(target);
  }));
  // What is left of `from` is the directories that were merged.
  return SyncLike(from, to);
}

}  // namespace

Result<Location> MakeStagingDirectory(const Location& target, Run& run) {
  static std::atomic<int> made = 0;
  ARROW_RETURN_NOT_OK(CheckWritable(target.Parent()));
  Location staging = NearestExisting(target.Parent())
                         .Child(fmt::format("{}{}-{}", kStagingPrefix, run.id(), made++));
  if (run.is_rehearsal()) {
    staging.file_system = MakeDiscardingFileSystem();
    return staging;
  }
  ARROW_RETURN_NOT_OK(run.CleanUpWith(RemoveStep(staging)));
  if (mkdir(staging.path.c_str(), 0777) == 0) return staging;
  return SystemError(fmt::format("cannot write in {}", staging.Parent().url));
}

Step MoveStep(const Location& from, const Location& to) {
  return {"move", {{"from", from.url}, {"to", to.url}}};
}

Step ReplaceStep(const Location& staged, const Location& target) {
  const auto info = Describe(staged);
  return {"replace",
          {{"from", staged.url}, {"to", target.url}, {"inode", info ? info->st_ino : 0}}};
}

Step GraftStep(const Location& staged, const Location& target) {
  return {"graft", {{"from", staged.url}, {"to", target.url}}};
}

Step RemoveStep(const Location& target) { return {"remove", {{"path", target.url}}}; }

Step MakeDirectoryStep(const Location& target) {
  return {"make_directory", {{"path", target.url}}};
}

void AddFileStepHandlers(const FileSystems& file_systems, Journal& journal) {
  using Json = nlohmann::json;
  const auto resolve = [&file_systems](const Json& detail, const char* key) {
    return file_systems.Resolve(detail.at(key).get_ref<const std::string&>());
  };
  const auto on_path = [resolve](auto action) {
    return [=](const Json& detail) -> Status {
      ARROW_ASSIGN_OR_RAISE(const Location path, resolve(detail, "path"));
      return action(path);
    };
  };
  const auto on_pair = [resolve](auto action) {
    return [=](const Json& detail) -> Status {
      ARROW_ASSIGN_OR_RAISE(const Location from, resolve(detail, "from"));
      ARROW_ASSIGN_OR_RAISE(const Location to, resolve(detail, "to"));
      if constexpr (requires { action(from, to); }) {
        return action(from, to);
      } else {
        return action(from, to, detail.at("inode").get<ino_t>());
      }
    };
  };
  const auto check_remove = [&file_systems](const Location& target) {
    ARROW_RETURN_NOT_OK(file_systems.CheckRemovable(target));
    const auto info = Describe(target);
    if (info && S_ISDIR(info->st_mode)) ARROW_RETURN_NOT_OK(CheckWritable(target));
    return info ? CheckWritable(target.Parent()) : Status::OK();
  };
  const auto check_replace = [check_remove](const Location& staged, const Location& target) {
    if (Describe(target)) ARROW_RETURN_NOT_OK(check_remove(target));
    return CheckReach(staged, target);
  };
  const auto check_make = [](const Location& target) {
    return access((target.path + "/").c_str(), F_OK) == 0 ? Status::OK() : CheckWritable(target);
  };
  const auto move = [&journal](const Location& from, const Location& to) {
    return Move(from, to, journal.store->LockFile("move"));
  };
  journal.handlers["move"] = {on_pair(CheckMove), on_pair(move), /*atomic=*/true};
  journal.handlers["replace"] = {on_pair(check_replace), on_pair(Replace)};
  journal.handlers["graft"] = {on_pair(CheckGraft), on_pair(Graft)};
  journal.handlers["remove"] = {on_path(check_remove), on_path(std::mem_fn(&Location::Remove))};
  journal.handlers["make_directory"] = {on_path(check_make), on_path(MakeDirectory)};
}

}  // namespace ladle
