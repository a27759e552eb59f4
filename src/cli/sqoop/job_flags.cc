#include "cli/sqoop/job_flags.h"

#include "base/strings.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/option_values.h"

namespace ladle::sqoop {
namespace {

constexpr int kDefaultMappers = 4;
constexpr int kMostMappers = 1000;

Result<int> Mappers(const Options& options) {
  if (!options.num_mappers) return kDefaultMappers;
  ARROW_ASSIGN_OR_RAISE(const int64_t count, WholeNumber("num-mappers", options.num_mappers));
  if (count > kMostMappers) return Error("--num-mappers can be at most {}", kMostMappers);
  if (count >= 1) return static_cast<int>(count);
  Log(Level::kWarning, "mapreduce.JobBase",
      fmt::format("Invalid mapper count; using {} mappers.", kDefaultMappers));
  return kDefaultMappers;
}

Result<Typing> TypingOf(const Options& options) {
  if (!IsOn(Property(options, {"sqoop.bigdecimal.format.string"}), true)) {
    return Error(
        "Ladle writes decimals without exponents; drop sqoop.bigdecimal.format.string=false");
  }
  Typing typing = {.native_decimals = IsOn(
                       Property(options, {"sqoop.parquet.logical_types.decimal.enable"}), false),
                   .native_types = options.native_types.has_value()};
  ARROW_ASSIGN_OR_RAISE(const auto mappings, NameList("map-column-java", options.map_column_java));
  for (const std::string_view mapping : mappings) {
    const size_t equals = mapping.rfind('=');
    if (equals == mapping.npos)
      return Error("Malformed mapping {}; write COLUMN=TYPE", Shown(mapping));
    const std::string_view typed = Trim(mapping.substr(0, equals));
    const std::string name = PercentDecodeIfEncoded(typed);
    ARROW_ASSIGN_OR_RAISE(
        const Kind kind, At("--map-column-java", KindOfJavaType(Trim(mapping.substr(equals + 1)))));
    for (const auto& [earlier_name, earlier_kind] : typing.mapped) {
      if (earlier_name == name && earlier_kind != kind)
        return Error("--map-column-java gives {} two types; keep one", name);
    }
    typing.mapped.emplace_back(name, kind);
  }
  return typing;
}

// Sqoop's tasks print times in the zone that their Java options name.
Options::Value Zone(const Options& options) {
  constexpr std::string_view kOption = "-Duser.timezone=";
  const std::string java =
      Property(options,
               {"mapreduce.map.java.opts", "mapred.map.child.java.opts", "mapred.child.java.opts"})
          .value_or("");
  const size_t found = java.rfind(kOption);
  if (found == java.npos) return std::nullopt;
  return java.substr(found + kOption.size(), java.find(' ', found) - found - kOption.size());
}

}  // namespace

Result<JobSpec> CommonJob(const Options& options) {
  JobSpec spec = {.zone = Zone(options)};
  ARROW_ASSIGN_OR_RAISE(spec.typing, TypingOf(options));
  ARROW_ASSIGN_OR_RAISE(spec.splits, Mappers(options));
  ARROW_ASSIGN_OR_RAISE(spec.running, RunningOf(options));
  if (options.dry_run) spec.mode = JobSpec::Mode::kDryRun;
  if (options.check) spec.mode = JobSpec::Mode::kCheck;
  if (options.allow) ARROW_RETURN_NOT_OK(At("--allow", spec.allowed.Add(*options.allow)));
  return spec;
}

}  // namespace ladle::sqoop
