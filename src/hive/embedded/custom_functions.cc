#include "hive/embedded/custom_functions.h"

#include <memory>
#include <ranges>

#include "base/strings.h"
#include "hive/embedded/additions.h"
#include "hive/syntax/parser.h"

namespace ladle::hive::embedded {
namespace {

constexpr size_t kMaxDefinitionDepth = 50;

bool IsBuiltIn(const std::string& name) { return KindOfFunction(name).ok(); }

}  // namespace

// While a definition is being resolved its name stands for nothing, so a function can be mapped to
// the built-in of its own name, and none can call itself.
template <typename Resolve>
Result<CustomFunctionPtr> CustomFunctions::Remembered(const Key& key, const std::string& database,
                                                      Resolve resolve) {
  const auto [entry, is_new] = known_.try_emplace(key);
  if (!is_new) return entry->second;
  open_databases_.push_back(database);
  Result<CustomFunctionPtr> function =
      open_databases_.size() > kMaxDefinitionDepth
          ? Error("more than {} custom functions build on each other", kMaxDefinitionDepth)
          : resolve();
  open_databases_.pop_back();
  if (function.ok()) return entry->second = *function;
  known_.erase(entry);
  return function;
}

Result<CustomFunctionPtr> CustomFunctions::Find(const std::string& name,
                                                const std::string& database) {
  const std::string home = !database.empty()         ? database
                           : open_databases_.empty() ? context_.database
                                                     : open_databases_.back();
  CustomFunctionPtr found;
  const auto& temporary = context_.additions.temporary_functions;
  if (const auto entry = temporary.find(name); entry != temporary.end()) {
    if (entry->second.macro) return entry->second.macro;
    ARROW_ASSIGN_OR_RAISE(found, Remembered({"temporary", name}, home, [&] {
                            return OfClass(name, entry->second.class_name);
                          }));
    if (found) return found;
  }
  ARROW_ASSIGN_OR_RAISE(const HiveFunctionSettings* settings, FromSettings());
  if (const auto entry = settings->names.find(name); entry != settings->names.end()) {
    ARROW_ASSIGN_OR_RAISE(found, Remembered({"settings", name}, home,
                                            [&] { return OfSetting(name, entry->second); }));
    if (found) return found;
  }
  const size_t dot = name.find('.');
  if (dot == name.npos) return IsBuiltIn(name) ? nullptr : FindPermanent(home, name);
  ARROW_ASSIGN_OR_RAISE(found, FindPermanent(name.substr(0, dot), name.substr(dot + 1)));
  // A permanent function that the settings stand in for belongs to every database.
  if (found || !settings->names.contains(name.substr(dot + 1))) return found;
  return Find(name.substr(dot + 1), home);
}

Result<std::vector<std::string>> CustomFunctions::Names() {
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names,
                        context_.catalog.ListFunctions(context_.database));
  ARROW_ASSIGN_OR_RAISE(const HiveFunctionSettings* settings, FromSettings());
  for (const auto& name : std::views::keys(settings->names)) names.push_back(name);
  for (const auto& name : std::views::keys(context_.additions.temporary_functions))
    names.push_back(name);
  return names;
}

Result<CustomFunctionPtr> CustomFunctions::Define(const CreateMacro& macro) {
  Schema parameters;
  for (const ColumnDefinition& parameter : macro.parameters) {
    if (std::ranges::count(parameters, parameter.name, &Column::name) > 0) {
      return ErrorAt(parameter.at, ErrorCode::kOther,
                     fmt::format("the macro already has a parameter {}", Shown(parameter.name)));
    }
    parameters.push_back({.name = parameter.name, .type = parameter.type});
  }
  open_databases_.push_back(macro.name.database.empty() && !open_databases_.empty()
                                ? open_databases_.back()
                                : context_.DatabaseOf({.database = macro.name.database}));
  auto defined = DefineMacro(std::move(parameters), *macro.body, tables_, context_.functions);
  open_databases_.pop_back();
  return defined;
}

Result<const HiveFunctionSettings*> CustomFunctions::FromSettings() {
  std::optional<HiveFunctionSettings>& settings = context_.additions.function_settings;
  if (!settings) {
    ARROW_ASSIGN_OR_RAISE(settings, ReadHiveFunctionSettings(context_.settings));
  }
  return &*settings;
}

Result<CustomFunctionPtr> CustomFunctions::FindPermanent(const std::string& database,
                                                         const std::string& name) {
  return Remembered({database + ".", name}, database, [&]() -> Result<CustomFunctionPtr> {
    ARROW_ASSIGN_OR_RAISE(const auto stored, context_.catalog.FindFunction(database, name));
    if (!stored) return nullptr;
    const std::string full_name = database + "." + name;
    if (stored->macro.empty()) return OfClass(full_name, stored->class_name);
    return At("in the macro " + full_name, OfStatement(stored->macro, {}));
  });
}

Result<CustomFunctionPtr> CustomFunctions::OfClass(const std::string& name,
                                                   const std::string& class_name) {
  ARROW_ASSIGN_OR_RAISE(const HiveFunctionSettings* settings, FromSettings());
  if (const auto entry = settings->classes.find(class_name); entry != settings->classes.end())
    return OfSetting(class_name, entry->second);
  const std::string bare = name.substr(name.find('.') + 1);
  if (const auto entry = settings->names.find(bare); entry != settings->names.end())
    return Remembered({"settings", bare}, context_.database,
                      [&] { return OfSetting(bare, entry->second); });
  return Numbered(
      ErrorCode::kNoSuchFunction,
      Error(
          "the function {} is a Java class, and Ladle runs no Java; map it to a built-in function "
          "or a macro that does the same, under [hive-classes] in {}, as in \"{}\" = \"{}\"",
          name, settings->file.native(), class_name,
          IsBuiltIn(bare) ? bare : "(text string) upper(trim(text))"));
}

Result<CustomFunctionPtr> CustomFunctions::OfSetting(const std::string& key,
                                                     const std::string& value) {
  const std::string place =
      fmt::format("{} in {}", Shown(key), context_.additions.function_settings->file.native());
  if (Trim(value).starts_with('(')) {
    constexpr std::string_view kStart = "create macro m";
    return At(place, OfStatement(std::string(kStart) + value,
                                 {.column = 1 - static_cast<int>(kStart.size())}));
  }
  const std::string name = ToLower(Trim(value));
  ARROW_ASSIGN_OR_RAISE(CustomFunctionPtr other, Find(name, ""));
  if (other) return other;
  ARROW_RETURN_NOT_OK(
      Numbered(ErrorCode::kNoSuchFunction, At(place, KindOfFunction(name).status())));
  return std::make_shared<const CustomFunction>(CustomFunction{.built_in = name});
}

Result<CustomFunctionPtr> CustomFunctions::OfStatement(const std::string& text, Position start) {
  ARROW_ASSIGN_OR_RAISE(const Statement statement, Parse(text, start));
  const auto* macro = std::get_if<CreateMacro>(&statement);
  return macro ? Define(*macro) : Error("its definition is not that of a macro");
}

}  // namespace ladle::hive::embedded
