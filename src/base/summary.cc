#include "base/summary.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace ladle {
namespace {

thread_local Summary::Diversion* diversion = nullptr;

}  // namespace

Summary::Diversion::Diversion(const Summary* summary)
    : summary_(summary), outer_(std::exchange(diversion, this)) {}

Summary::Diversion::~Diversion() { diversion = outer_; }

Summary::Diversion* Summary::Diverted() const {
  return diversion != nullptr && diversion->summary_ == this ? diversion : nullptr;
}

void Summary::Note(std::string sentence) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& notes = Diverted() != nullptr ? Diverted()->notes : notes_;
  if (std::ranges::find(notes, sentence) == notes.end()) notes.push_back(std::move(sentence));
}

void Summary::Count(std::string_view what, int64_t count) {
  if (count == 0) return;
  const std::scoped_lock lock(mutex_);
  (Diverted() != nullptr ? Diverted()->counts : counts_)[std::string(what)] += count;
}

void Summary::Count(std::string_view column, std::string_view what, int64_t count) {
  if (count != 0) Count(fmt::format("Column {}: {}", column, what), count);
}

void Summary::MoveTo(std::vector<std::string>& notes, std::map<std::string, int64_t>& counts) {
  const std::scoped_lock lock(mutex_);
  for (std::string& note : std::exchange(notes_, {})) notes.push_back(std::move(note));
  for (const auto& [what, count] : std::exchange(counts_, {})) counts[what] += count;
}

std::vector<std::string> Summary::TakeLines() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> lines = std::exchange(notes_, {});
  for (const auto& [what, count] : std::exchange(counts_, {})) {
    lines.push_back(fmt::format("{}: {}", what, count));
  }
  return lines;
}

}  // namespace ladle
