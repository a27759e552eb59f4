#include "jobs/known_columns.h"

#include <algorithm>
#include <utility>

#include "files/directory_steps.h"
#include "files/jdbc_types.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

constexpr const char* kStep = "remember_columns";

std::string KindName(Kind kind) {
  return kind == Kind::kDecimal ? KindName(Kind::kNumeric) : ToString(Type::Of(kind));
}

std::optional<Kind> KindNamed(const Json& name) {
  for (int number = 1; !IsNested(static_cast<Kind>(number)); ++number) {
    const auto kind = static_cast<Kind>(number);
    if (kind != Kind::kDecimal && name == KindName(kind)) return kind;
  }
  return std::nullopt;
}

Result<std::optional<Entry>> LatestEntry(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(directory));
  std::optional<Entry> latest;
  for (const Entry& entry : entries) {
    if (!entry.is_file() || entry.size == 0 || HoldsNoRows(entry.name)) continue;
    if (!latest || entry.modified_nanos >= latest->modified_nanos) latest = entry;
  }
  return latest;
}

}  // namespace

Json ColumnsToJson(const Schema& columns) {
  Json list = Json::array();
  for (const Column& column : columns) {
    list.push_back(Json::array({column.name, KindName(column.type.kind)}));
    if (IsLargeObject(column)) list.back().push_back("large");
  }
  return list;
}

std::optional<Schema> ColumnsFromJson(const Json& list) {
  if (!list.is_array()) return std::nullopt;
  Schema columns;
  for (const Json& pair : list) {
    if (!pair.is_array() || pair.size() < 2 || !pair[0].is_string()) return std::nullopt;
    const std::optional<Kind> kind = KindNamed(pair[1]);
    if (!kind) return std::nullopt;
    columns.push_back({.name = pair[0], .type = Type::Of(*kind)});
    if (pair.back() == "large") columns.back() = AsLargeObject(columns.back());
  }
  return columns;
}

Result<std::optional<DataFile>> LatestFile(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto latest, LatestEntry(directory));
  if (!latest) return std::nullopt;
  return DataFile{directory.Child(latest->name), latest->size};
}

Step RememberColumnsStep(const Location& directory, const Schema& columns) {
  const std::string text =
      ColumnsToJson(columns).dump(-1, ' ', false, Json::error_handler_t::replace);
  return {kStep, {{"path", directory.url}, {"columns", text}}};
}

Result<std::optional<Schema>> KnownColumns(const Location& directory, Store& store) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows, store.Query("SELECT witness, columns FROM known_columns WHERE directory = ?",
                                   {directory.url}));
  ARROW_ASSIGN_OR_RAISE(const auto latest, LatestEntry(directory));
  if (rows.empty() || !latest || StampOf(*latest) != rows[0][0]) return std::nullopt;
  return ColumnsFromJson(Json::parse(rows[0][1], nullptr, /*allow_exceptions=*/false));
}

void AddKnownColumnsStepHandler(const FileSystems& file_systems, Journal& journal) {
  journal.handlers[kStep].apply = [&file_systems, store = journal.store](const Json& detail) {
    const auto& url = detail.at("path").get_ref<const std::string&>();
    const Result<Location> directory = file_systems.Resolve(url);
    // Only a later check is the poorer without it, which is no reason to hold up a commit.
    const auto latest =
        directory.ok() ? LatestEntry(*directory).ValueOr(std::nullopt) : std::nullopt;
    if (!latest) return Status::OK();
    return store->Execute(
        "INSERT OR REPLACE INTO known_columns VALUES (?, ?, ?)",
        {url, StampOf(*latest), detail.at("columns").get_ref<const std::string&>()});
  };
}

}  // namespace ladle
