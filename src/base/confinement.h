// What the server's callers may reach. The checks are made where files and databases are opened
// and programs are started, in the server and its children alike. In any other process they pass.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle {

// A caller is known by name: the login of the server's owner, or this and a token's name. So the
// name that a link, a job or a schedule was saved under says how far it is trusted.
inline constexpr std::string_view kTokenCallerPrefix = "token:";

// On each HTTP request of a confined process, so that the server never takes one for its owner's.
inline constexpr const char* kConfinedHeader = "x-ladle-confined";

enum class Reach {
  kAll,    // No server is involved.
  kOwner,  // No programs and no environment, and every local file but the hidden ones.
  kRoots,  // Likewise, but only files under the roots and on the embedded file system.
};

Reach ReachOf(std::string_view caller);

// The paths are absolute, and hold no links.
struct Confinement {
  std::filesystem::path home;  // Hidden, but for the embedded file system.
  std::vector<std::filesystem::path> hidden;
  std::vector<std::filesystem::path> roots;
};

// The server calls this before it has threads. Each then has kRoots, unless a scope says otherwise.
void ConfineProcess(Confinement confinement);

// For a child that comes to act on what `caller` saved. It never widens the process's reach.
void NarrowProcessTo(std::string_view caller);

// What confines a child that works for `caller`, for Launch::environment.
std::vector<std::string> ChildEnvironment(std::string_view caller);

// Sets this thread's reach while it lives.
class ReachScope {
 public:
  explicit ReachScope(Reach reach);
  ~ReachScope();
  ReachScope(const ReachScope&) = delete;
  ReachScope& operator=(const ReachScope&) = delete;

 private:
  Reach reach_;
  const Reach* outer_;
};

Reach CurrentReach();

// The folders that kRoots reaches.
std::vector<std::filesystem::path> ConfinementRoots();

// Call it before starting a program, reading the environment or loading a library for a user.
// `what` names that in the refusal: "TRANSFORM".
Status CheckUnconfined(std::string_view what);

enum class Touch {
  kLook,    // Only whether it exists, and what it is. The folders above a root allow that.
  kOpen,    // To read, list, write or create.
  kRemove,  // Or to move, with all that is under it.
};

// Call it before opening a local file that a user named, unless that goes through a Location.
// It follows links, which may change before the file is opened: see base/pinned_path.h.
Status CheckReachable(const std::filesystem::path& file, Touch touch = Touch::kOpen);

enum class LastLink { kFollow, kKeep };

// The same check, which gives where the file's links led, for base/pinned_path.h. Where nothing is
// confined, that is `file` itself.
Result<std::filesystem::path> ReachableDestination(const std::filesystem::path& file, Touch touch,
                                                   LastLink last = LastLink::kFollow);

// By its names alone.
bool IsUnderARoot(const std::filesystem::path& file);

}  // namespace ladle
