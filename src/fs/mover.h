// What each file step checks and does, on any file system.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "fs/file_step.h"

namespace ladle {

// Whether the step can be done now. Whether its target may be removed is the caller's to ask.
Status CheckStep(const FileStep& step);

// What an append would add to the number of each part, if it began now.
Result<int64_t> ShiftOf(const FileStep& append);

// Where a replacement in two parts puts the old data, or without renames an empty file. It tells
// that the first part is done.
Location PlaceForOld(const Location& staged);

// Each step can be repeated after a crash. Without renames that takes an append's shift, and that
// nobody else has changed the target meanwhile. Thread-safe.
class Mover {
 public:
  struct Options {
    // Where moves go side by side, the file that they lock, as a rename replaces a file.
    std::filesystem::path guard;
    // Called before each change, which it may forbid.
    std::function<Status()> fence;
  };

  explicit Mover(Options options = {}) : options_(std::move(options)) {}

  Status Apply(const FileStep& step);
  // In order, but for neighbours of one kind on a server, which go side by side.
  Status Apply(std::span<const FileStep> steps);

  // On a server, after a failure: puts all the files back where they were, if renames can.
  Status Undo();

 private:
  Status Do(const FileStep& step);
  Status Rename(const Location& from, const Location& to);
  Status Remove(const Location& place);
  Status Move(const Location& from, const Location& to);
  Status Replace(const FileStep& step);
  Status SwapByRenames(const Location& staged, const Location& target, const Entry& present);
  Status Graft(const FileStep& step);
  Status Fence() const { return options_.fence ? options_.fence() : Status::OK(); }

  Options options_;
  std::atomic<bool> is_irreversible_ = false;
  std::atomic<bool> has_changed_here_ = false;  // On this machine.
  std::mutex mutex_;
  std::vector<std::pair<Location, Location>> renamed_;
};

}  // namespace ladle
