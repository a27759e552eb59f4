#include "hive/remote/metastore_tenants.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/remote/metastore_records.h"

namespace ladle::hive {
namespace {

using thrift::Value;

// Each database costs three calls.
constexpr size_t kMostSurveyedDatabases = 50;
constexpr size_t kMostNames = 300;
constexpr int kLevelsBeneath = 2;

bool IsAtOrUnder(std::string_view url, std::string_view top) {
  return url.starts_with(top) &&
         (url.size() == top.size() || top.ends_with('/') || url[top.size()] == '/');
}

// False if no table or database can have that directory for its usual one.
bool AddName(std::string_view directory, std::set<std::string>& names) {
  if (directory.ends_with(".db")) directory.remove_suffix(3);
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (directory.empty() || !std::ranges::all_of(directory, is_plain)) return false;
  names.insert(ToLower(directory));
  return true;
}

void AddNamesBeneath(const Location& directory, int levels, std::set<std::string>& names) {
  for (const Entry& entry : directory.List().ValueOr(std::vector<Entry>())) {
    if (names.size() >= kMostNames) return;
    if (entry.is_directory() && AddName(entry.name, names) && levels > 1)
      AddNamesBeneath(directory.Child(entry.name), levels - 1, names);
  }
}

// What the user may not see is passed over.
template <typename T>
Result<T> OrNothing(Result<T> fetched) {
  if (fetched.status().IsInvalid()) return T();
  return fetched;
}

}  // namespace

Status TenantFinder::Fetch(const std::vector<std::string>& databases,
                           const TablesByDatabase& tables) {
  for (const std::string& name : databases) {
    ARROW_ASSIGN_OR_RAISE(const auto record, OrNothing(client_.GetDatabase(name)));
    if (record)
      candidates_[name].tenant = {records::ToDatabase(*record, file_systems_).location, name, "",
                                  ""};
  }
  for (const auto& [database, names] : tables) {
    if (names.empty()) continue;
    ARROW_ASSIGN_OR_RAISE(const auto found, OrNothing(client_.GetTables(database, names)));
    for (const Value& record : found) {
      const Table table = records::ToTable(record, file_systems_);
      if (table.storage.location.empty()) continue;
      candidates_[table.FullName()] = {{table.storage.location, table.database, table.name, ""},
                                       !table.partition_keys.empty(),
                                       std::nullopt};
    }
  }
  return Status::OK();
}

Status TenantFinder::Survey() {
  if (std::exchange(has_surveyed_, true) || databases_->size() > kMostSurveyedDatabases)
    return Status::OK();
  TablesByDatabase tables;
  for (size_t count = 0; const std::string& database : *databases_) {
    ARROW_ASSIGN_OR_RAISE(tables[database], OrNothing(client_.TableNames(database)));
    count += tables[database].size();
    if (count > client_.address().batch_size) return Status::OK();
  }
  knows_all_ = true;
  return Fetch(*databases_, tables);
}

Status TenantFinder::LookUp(std::set<std::string> names) {
  std::vector<std::string> databases;
  std::ranges::set_intersection(*databases_, names, std::back_inserter(databases));
  std::erase_if(databases, [&](const std::string& name) { return looked_up_.contains(name); });
  std::erase_if(names, [&](const std::string& name) { return !looked_up_.insert(name).second; });
  if (names.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(
      const Value reply,
      client_.Call("get_table_meta", {{1, thrift::String("*")},
                                      {2, thrift::String(fmt::to_string(fmt::join(names, "|")))},
                                      {3, thrift::StringList({})}}));
  // A name may be in thousands of databases. Those on the path always count.
  TablesByDatabase tables;
  for (size_t count = 0; const Value& table : reply[0].items()) {
    const std::string& database = table[1].text();
    if (looked_up_.contains(database) || ++count <= kMostNames)
      tables[database].push_back(table[2].text());
  }
  return Fetch(databases, tables);
}

Status TenantFinder::AddPartitions(Candidate& table, const std::string& url,
                                   std::vector<Tenant>& tenants) {
  const Tenant& own = table.tenant;
  if (!table.partitions) {
    ARROW_ASSIGN_OR_RAISE(table.partitions,
                          OrNothing(client_.PartitionNames(own.database, own.table)));
  }
  const std::string prefix = url.substr(std::min(own.location.size() + 1, url.size()));
  for (auto name = std::ranges::lower_bound(*table.partitions, prefix);
       name != table.partitions->end() && name->starts_with(prefix); ++name) {
    std::string location = own.location + "/" + *name;
    if (IsAtOrUnder(location, url))
      tenants.push_back({std::move(location), own.database, own.table, *name});
  }
  return Status::OK();
}

Result<std::vector<Tenant>> TenantFinder::Find(const Location& directory) {
  if (!databases_) ARROW_RETURN_NOT_OK(client_.DatabaseNames().Value(&databases_));
  if (!has_surveyed_ && directory.Stat().ValueOr(Entry()).exists()) ARROW_RETURN_NOT_OK(Survey());
  if (!knows_all_) {
    std::set<std::string> names = {"default"};
    for (const std::string_view level : SplitOn(directory.UrlPath(), '/')) AddName(level, names);
    if (directory.Name().find('=') == std::string::npos)
      AddNamesBeneath(directory, kLevelsBeneath, names);
    ARROW_RETURN_NOT_OK(LookUp(std::move(names)));
  }
  std::vector<Tenant> tenants;
  for (auto& [name, candidate] : candidates_) {
    const std::string& location = candidate.tenant.location;
    const bool is_inside = IsAtOrUnder(location, directory.url);
    if (is_inside) tenants.push_back(candidate.tenant);
    if (candidate.has_keys && (is_inside || IsAtOrUnder(directory.url, location)))
      ARROW_RETURN_NOT_OK(AddPartitions(candidate, directory.url, tenants));
  }
  return tenants;
}

}  // namespace ladle::hive
