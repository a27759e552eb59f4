#include "engine/subjects.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace ladle {
namespace {

std::string_view AfterScheme(std::string_view subject) {
  return subject.substr(subject.find(':') + 1);
}

bool IsRemote(std::string_view subject) { return AfterScheme(subject).starts_with("//"); }

std::set<std::string_view> ServersOf(std::span<const std::string> subjects) {
  std::set<std::string_view> servers;
  for (const std::string_view subject : subjects) {
    if (IsRemote(subject))
      servers.insert(subject.substr(0, subject.find('/', subject.find(':') + 3)));
  }
  return servers;
}

// Whether one of `inner` is one of `outer`, or under it.
bool AnyWithin(std::span<const std::string> inner, std::span<const std::string> outer) {
  const std::set<std::string_view> tops(outer.begin(), outer.end());
  return std::ranges::any_of(inner, [&](std::string_view subject) {
    for (size_t slash = 0; (slash = subject.find('/', slash + 1)) != subject.npos;) {
      // A root ends in its slash.
      if (tops.contains(subject.substr(0, slash)) || tops.contains(subject.substr(0, slash + 1)))
        return true;
    }
    return tops.contains(subject);
  });
}

}  // namespace

void Subjects::Add(std::span<const std::string> subjects) {
  all_.insert(all_.end(), subjects.begin(), subjects.end());
}

bool Subjects::is_remote() const { return std::ranges::any_of(all_, IsRemote); }

bool Subjects::has_local_places() const {
  return std::ranges::any_of(all_, [](std::string_view subject) {
    return AfterScheme(subject).starts_with('/') && !IsRemote(subject);
  });
}

bool Subjects::Overlap(const Subjects& other) const {
  return AnyWithin(all_, other.all_) || AnyWithin(other.all_, all_);
}

bool Subjects::NeedOnlyServersOf(const Subjects& other) const {
  return std::ranges::includes(ServersOf(other.all_), ServersOf(all_));
}

}  // namespace ladle
