// How a connector hands its work to a task: as a *recipe*, a plain struct that can be called.
//
//   struct PartReading {
//     FileRange range;
//     Result<std::unique_ptr<Reader>> operator()(Site&, std::stop_token) const;
//   };
//
// Wrap<Reading>(recipe) makes a Parcel of it, and the task calls that with Unwrap<Reading>(). A
// connector that adds to another's work has that one's Parcel in its own recipe.
#pragma once

#include <filesystem>
#include <forward_list>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <typeinfo>

#include "base/archive.h"
#include "engine/connector.h"
#include "engine/throttle.h"
#include "values/rules.h"

namespace ladle {

struct Desk;

// What a task offers the recipes of one reader or writer.
struct Site {
  Desk* desk = nullptr;  // Only for those of jobs/tasks.
  std::shared_ptr<Summary> summary;
  std::filesystem::path scratch;  // For nameless files.
  Pace pace;                      // Draws on the coordinator's throttle.
  std::function<Status(int64_t new_rows)> on_merged;
  // What the readers of one task make for all of them to use.
  struct Common {
    std::once_flag is_made;
    std::shared_ptr<void> value;
  };
  std::shared_ptr<Common> common = std::make_shared<Common>();
  // The recipes, which so outlive what they make.
  std::forward_list<std::shared_ptr<void>> kept = {};

  // Makes something else that is to last as long.
  template <typename T, typename... Arguments>
  T& Keep(Arguments&&... arguments) {
    const auto made = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    kept.push_front(made);
    return *made;
  }
};

using Reading = Result<std::unique_ptr<Reader>>(const std::stop_token& stop);
using Writing = Result<std::unique_ptr<Writer>>(const Stage& stage, int split, int attempt,
                                                const std::stop_token& stop);

void Carry(Archive& archive, TimeZone& zone);

// Knows each kind of recipe that the program can wrap with one signature.
template <typename Signature>
class Recipes;

template <typename Made, typename... Arguments>
class Recipes<Made(Arguments...)> {
 public:
  template <typename Recipe>
  static Result<Parcel> Wrap(const Recipe& recipe) {
    if (!kIsKnown<Recipe>) return Fault(typeid(Recipe).name());
    ARROW_ASSIGN_OR_RAISE(std::string bytes, Pack(recipe));
    return Parcel{typeid(Recipe).name(), std::move(bytes)};
  }

  static Made Unwrap(const Parcel& parcel, Site& site, Arguments... arguments) {
    const auto found = Callers().find(parcel.kind);
    if (found == Callers().end()) return Fault(parcel.kind);
    return found->second(parcel, site, arguments...);
  }

 private:
  using Caller = Made (*)(const Parcel&, Site&, Arguments...);

  static Status Fault(std::string_view kind) {
    return Error("{} names no one recipe; this is a fault in Ladle", kind);
  }

  static std::map<std::string_view, Caller>& Callers() {
    static std::map<std::string_view, Caller> callers;
    return callers;
  }

  template <typename Recipe>
  static Made Call(const Parcel& parcel, Site& site, Arguments... arguments) {
    auto& recipe = site.Keep<Recipe>();
    ARROW_RETURN_NOT_OK(Unpack(parcel.bytes, recipe, site.summary));
    return recipe(site, arguments...);
  }

  // Set as the program starts, since a task calls what only the coordinator wraps.
  template <typename Recipe>
  static inline const bool kIsKnown = Callers().emplace(typeid(Recipe).name(), Call<Recipe>).second;
};

template <typename Signature, typename Recipe>
Result<Parcel> Wrap(const Recipe& recipe) {
  return Recipes<Signature>::Wrap(recipe);
}

template <typename Signature, typename... Arguments>
auto Unwrap(const Parcel& parcel, Site& site, Arguments&&... arguments) {
  return Recipes<Signature>::Unwrap(parcel, site, std::forward<Arguments>(arguments)...);
}

// A parcel of Reading for those splits, one after the other.
Result<Parcel> ShareInTurn(Source& source, std::span<const Split> splits);

// Its one split is what `reading` reads. The arguments must outlive it.
std::unique_ptr<Source> SourceOf(const Parcel& reading, const Schema& schema, Site& site);

}  // namespace ladle
