// A step of fs/steps.h, with its places resolved.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/run.h"
#include "fs/file_system.h"

namespace ladle {

using Resolver = std::function<Result<Location>(const std::string& name)>;

struct FileStep {
  enum class Kind { kMove, kReplace, kGraft, kAppend, kRemove, kMakeDirectory };

  // By the names that are stored.
  static const std::map<std::string, Kind, std::less<>>& Kinds();

  // The step may be from outside.
  static Result<FileStep> Of(const Step& step, const Resolver& resolve);
  // Places are spelt by what their URLs have after `base`.
  Step Stored(std::string_view base = "") const;

  bool has_source() const { return kind != Kind::kRemove && kind != Kind::kMakeDirectory; }

  Kind kind = Kind::kMove;
  Location from;
  Location to;
  // For a local kReplace, that of `from`.
  uint64_t inode = 0;
  // For kAppend. The shift is what it adds to the number of each part, if that is settled.
  std::string base_name;
  std::optional<int64_t> shift;
};

// Lists of steps, as details hold them.
nlohmann::json ToJson(std::span<const FileStep> steps, std::string_view base = "");
Result<std::vector<FileStep>> FileStepsOf(const nlohmann::json& list, const Resolver& resolve);

// The URLs in the detail of one step, or in such a list.
std::vector<std::string> PlacesIn(const nlohmann::json& detail);

}  // namespace ladle
