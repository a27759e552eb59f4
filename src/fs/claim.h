// How hosts take turns at a remote target: by a file beside it, which only one can create.
//
// The file names its holder and a staging directory, its desk. A holder that is slow gives signs of
// life there. Once they stop, whoever first declares itself the heir takes over.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "fs/file_system.h"

namespace ladle {

// The file that claims the entry `name` of `directory`; with no name, all of the directory.
Location ClaimFile(const Location& directory, std::string_view name = "");

// The `name` for which a file is called `file_name`, if it is a claim. A long one is cut short.
std::optional<std::string> ClaimedName(std::string_view file_name);

// The entry of `directory` that holds `place`, or is it. Empty if there is none.
std::string TopOf(const Location& directory, const Location& place);

// A file in a staging directory, under a name that no staged file has.
Location NoteIn(const Location& staging, std::string_view name);

// Unique for each run. From it, this machine can tell that the process has ended.
std::string HolderName(std::string_view run_id);

struct Claim {
  // What `file` holds now. Nothing if it is missing.
  static Result<std::optional<Claim>> Read(const Location& file);

  // False if the file was never written whole, so that no commit has relied on it.
  bool is_signed() const;
  Location directory() const { return file.Parent(); }
  Location desk() const { return directory().Child(desk_name); }

  Location file;
  std::string holder;
  std::string desk_name;
  std::string owner = {};  // The user who created the file, where that is known.
};

// The right to act on a claim. Destroying it leaves the claim, to be taken over. Thread-safe.
class Hold {
 public:
  using Lease = std::chrono::milliseconds;

  // Null if the file is there already.
  static Result<std::unique_ptr<Hold>> Take(const Claim& claim, Lease lease);

  // Waits until the claim is gone, and then gives null, or until its holder is dead.
  static Result<std::unique_ptr<Hold>> Inherit(const Claim& claim, bool is_known_dead, Lease lease,
                                               const std::stop_token& stop);

  Hold(Claim claim, std::string name, Lease lease);
  ~Hold();

  // Succeeds only if nobody can take over for half a lease yet. Call it before each change.
  Status Check();

  Status Release();

 private:
  Status Renew();
  void KeepAlive();

  const Claim claim_;
  const std::string name_;
  const Lease lease_;
  std::optional<Location> heir_file_;
  std::mutex mutex_;
  // When the latest sign of life was begun. A machine's sleep counts.
  std::chrono::nanoseconds renewed_;
  std::jthread renewer_;
};

}  // namespace ladle
