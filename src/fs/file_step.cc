#include "fs/file_step.h"

#include <algorithm>

namespace ladle {
namespace {

using Json = nlohmann::json;

constexpr int64_t kLargestShift = 1'000'000'000;

Status Malformed() { return Error("a recorded step is malformed"); }

// Null if there is none.
Json Member(const Json& object, const char* key) {
  return object.is_object() ? object.value(key, Json()) : Json();
}

}  // namespace

const std::map<std::string, FileStep::Kind, std::less<>>& FileStep::Kinds() {
  static const std::map<std::string, Kind, std::less<>> kinds = {
      {"move", Kind::kMove},     {"replace", Kind::kReplace},
      {"graft", Kind::kGraft},   {"append", Kind::kAppend},
      {"remove", Kind::kRemove}, {"make_directory", Kind::kMakeDirectory}};
  return kinds;
}

Result<FileStep> FileStep::Of(const Step& step, const Resolver& resolve) {
  const auto place = [&](const char* key) -> Result<Location> {
    const Json name = Member(step.detail, key);
    return name.is_string() ? resolve(name.get<std::string>()) : Malformed();
  };
  const auto kind = Kinds().find(step.kind);
  if (kind == Kinds().end()) return Malformed();
  FileStep own = {.kind = kind->second};
  ARROW_ASSIGN_OR_RAISE(own.to, place(own.has_source() ? "to" : "path"));
  if (own.has_source()) ARROW_RETURN_NOT_OK(place("from").Value(&own.from));
  if (const Json inode = Member(step.detail, "inode"); inode.is_number_integer()) own.inode = inode;
  if (const Json name = Member(step.detail, "base_name"); name.is_string()) own.base_name = name;
  if (const Json shift = Member(step.detail, "shift"); shift.is_number_integer())
    own.shift = std::clamp(shift.get<int64_t>(), -kLargestShift, kLargestShift);
  return own;
}

Step FileStep::Stored(std::string_view base) const {
  const auto name = [&](const Location& place) {
    return place.url.substr(std::min(base.size(), place.url.size()));
  };
  Step step = {std::ranges::find(Kinds(), kind, [](const auto& one) { return one.second; })->first,
               {{has_source() ? "to" : "path", name(to)}}};
  if (has_source()) step.detail["from"] = name(from);
  if (kind == Kind::kReplace) step.detail["inode"] = inode;
  if (kind == Kind::kAppend) step.detail["base_name"] = base_name;
  if (shift) step.detail["shift"] = *shift;
  return step;
}

Json ToJson(std::span<const FileStep> steps, std::string_view base) {
  Json list = Json::array();
  for (const FileStep& step : steps) {
    auto [kind, detail] = step.Stored(base);
    detail["kind"] = kind;
    list.push_back(std::move(detail));
  }
  return list;
}

Result<std::vector<FileStep>> FileStepsOf(const Json& list, const Resolver& resolve) {
  if (!list.is_array()) return Malformed();
  std::vector<FileStep> steps;
  for (const Json& detail : list) {
    // Copying what is nested deeply would take a deep recursion.
    if (!detail.is_object() || std::ranges::any_of(detail, &Json::is_structured) ||
        !Member(detail, "kind").is_string()) {
      return Malformed();
    }
    ARROW_ASSIGN_OR_RAISE(steps.emplace_back(), FileStep::Of({detail["kind"], detail}, resolve));
  }
  return steps;
}

std::vector<std::string> PlacesIn(const Json& detail) {
  std::vector<std::string> places;
  const auto add = [&](const Json& step) {
    for (const char* key : {"from", "to", "path"}) {
      if (const Json url = Member(step, key); url.is_string()) places.push_back(url);
    }
  };
  add(detail);
  if (detail.is_array()) std::ranges::for_each(detail, add);
  return places;
}

}  // namespace ladle
