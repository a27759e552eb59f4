#include "hive/remote/metastore_steps.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/strings.h"
#include "fs/steps.h"
#include "fs/url.h"
#include "hive/catalog/access.h"
#include "hive/catalog/partition_name.h"
#include "hive/remote/metastore_alterations.h"
#include "hive/remote/metastore_constraints.h"
#include "hive/remote/metastore_records.h"
#include "hive/remote/metastore_statistics.h"
#include "net/kerberos.h"

namespace ladle::hive {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;
using records::Pack;
using records::Unpack;
using thrift::Bool;
using thrift::String;
using thrift::Struct;
using thrift::Value;

constexpr auto kCreateDatabase = "metastore_create_database";
constexpr auto kCreateTable = "metastore_create_table";
constexpr auto kRetractTable = "metastore_retract_table";
constexpr auto kAddPartitions = "metastore_add_partitions";
constexpr auto kCreateFunction = "metastore_create_function";
constexpr auto kAlterDatabase = "metastore_alter_database";
constexpr auto kAlterTable = "metastore_alter_table";
constexpr auto kAlterPartitions = "metastore_alter_partitions";
constexpr auto kDropFunction = "metastore_drop_function";
constexpr auto kDropDatabase = "metastore_drop_database";
constexpr auto kDropTable = "metastore_drop_table";
constexpr auto kDropPartitions = "metastore_drop_partitions";
constexpr auto kPrepare = "metastore_prepare";
constexpr auto kRefresh = "metastore_refresh";

// A table has this parameter until the commit that creates it is complete. By it, a step knows that
// table from another of the same name.
constexpr auto kCreationId = "ladle.creation.id";

// The widths of the columns in which every release keeps them.
constexpr size_t kLongestPartitionName = 767;
constexpr size_t kLongestPartitionValue = 255;

Json Identify(const Table& table) { return {{"database", table.database}, {"table", table.name}}; }

Value TextOf(const Json& text) { return String(text.get<std::string>()); }

Result<std::optional<Value>> GetTable(const MetastoreClient& client, const Json& detail) {
  return client.GetTable(detail.at("database").get<std::string>(),
                         detail.at("table").get<std::string>());
}

std::string CreationIdOf(const Value& table) {
  return table[records::table::kParameters].string_pairs()[kCreationId];
}

// With Kerberos the server knows the user by the first part of the principal.
Status SetOwner(const MetastoreClient& client, Value& owner) {
  if (client.address().principal.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::string principal, net::LogInToKerberos());
  owner = String(principal.substr(0, principal.find_first_of("/@")));
  return Status::OK();
}

Status ApplyCreateDatabase(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(Value record, Unpack(detail.at("record")));
  ARROW_RETURN_NOT_OK(SetOwner(client, record.Edit(records::database::kOwner)));
  ARROW_ASSIGN_OR_RAISE(const Value reply, client.Call("create_database", {{1, record}}, 1));
  if (!reply[1].present()) return Status::OK();
  const std::string& name = record[records::database::kName].text();
  ARROW_ASSIGN_OR_RAISE(const auto present, client.GetDatabase(name));
  const auto location = records::database::kLocation;
  if (present && (*present)[location].text() == record[location].text()) return Status::OK();
  return Error("Database {} already exists, since another command has just created it", name);
}

Status DropEntry(const MetastoreClient& client, const Value& table) {
  return client
      .Call("drop_table",
            {{1, table[records::table::kDatabase]},
             {2, table[records::table::kName]},
             {3, Bool(false)}},
            1)
      .status();
}

// A server may have rules of its own for new tables.
Status CheckCreated(const Value& asked, const Value& made, std::string_view name) {
  thrift::StringPairs parameters = made[records::table::kParameters].string_pairs();
  if (EqualsIgnoringCase(parameters["transactional"], "true")) {
    return LeaveToServer(
        fmt::format("the metastore makes {} transactional, unless it is EXTERNAL", name));
  }
  const auto url_of = [](const Value& table) -> const std::string& {
    return table[records::table::kStorage][records::storage::kLocation].text();
  };
  // It may add the default port.
  if (Url::Parse(url_of(asked)).path == Url::Parse(url_of(made)).path) return Status::OK();
  return Error("the metastore would put {} at {}, and not {}; make it EXTERNAL, with a LOCATION",
               name, url_of(made), url_of(asked));
}

Status CreateEntry(const MetastoreClient& client, Value record) {
  ARROW_RETURN_NOT_OK(SetOwner(client, record.Edit(records::table::kOwner)));
  const std::string& database = record[records::table::kDatabase].text();
  const std::string& table = record[records::table::kName].text();
  const std::string name = database + "." + table;
  ARROW_RETURN_NOT_OK(client.Call("create_table", {{1, record}}, 1));
  ARROW_ASSIGN_OR_RAISE(const auto made, client.GetTable(database, table));
  if (!made || CreationIdOf(*made) != CreationIdOf(record))
    return Error("Table {} already exists, since another command has just created it", name);
  const Status checked = CheckCreated(record, *made, name);
  return checked.ok() ? checked : DropEntry(client, *made) & checked;
}

Status ApplyCreateTable(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(Value record, Unpack(detail.at("record")));
  ARROW_RETURN_NOT_OK(CreateEntry(client, record));
  const Status added = ApplyConstraintChanges(client, detail.value("constraints", Json::array()));
  return added.ok() ? added : added & DropEntry(client, record);
}

Status ApplyCreateFunction(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(Value record, Unpack(detail.at("record")));
  ARROW_RETURN_NOT_OK(SetOwner(client, record.Edit(records::function::kOwner)));
  ARROW_ASSIGN_OR_RAISE(const Value reply, client.Call("create_function", {{1, record}}, 1));
  if (!reply[1].present()) return Status::OK();
  return client
      .Call("alter_function", {{1, record[records::function::kDatabase]},
                               {2, record[records::function::kName]},
                               {3, record}})
      .status();
}

Status ApplyDropFunction(const MetastoreClient& client, const Json& detail) {
  return client
      .Call("drop_function",
            {{1, TextOf(detail.at("database"))}, {2, TextOf(detail.at("function"))}}, 1)
      .status();
}

// It leaves a table that someone has put to use since.
Status ApplyRetractTable(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(const Value record, Unpack(detail.at("record")));
  ARROW_ASSIGN_OR_RAISE(const auto table, GetTable(client, detail));
  if (!table || CreationIdOf(*table) != CreationIdOf(record)) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Names partitions,
                        client.PartitionNames(record[records::table::kDatabase].text(),
                                              record[records::table::kName].text()));
  const std::string files = (*table)[records::table::kParameters].string_pairs()["numFiles"];
  const bool is_unused = partitions.empty() && (files.empty() || files == "0");
  return is_unused ? DropEntry(client, *table) : Status::OK();
}

Status CheckPartitions(const MetastoreClient& client, const Json& detail) {
  std::set<std::string> values;
  for (const std::string& name : detail.at("partitions").get<Names>()) {
    bool fits = CountCharacters(name) <= kLongestPartitionName;
    for (std::string& value : PartitionValues(name)) {
      fits &= CountCharacters(value) <= kLongestPartitionValue;
      values.insert(std::move(value));
    }
    if (fits) continue;
    return Error("the partition {} is too long; a metastore takes {} characters, and {} in a value",
                 Shown(name), kLongestPartitionName, kLongestPartitionValue);
  }
  const Value list = thrift::StringList(Names(values.begin(), values.end()));
  return client.Call("partition_name_has_valid_characters", {{1, list}, {2, Bool(true)}}).status();
}

// Each gets the table's storage, with all that Ladle does not know of it.
Status ApplyAddPartitions(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(const auto table, GetTable(client, detail));
  if (!table) return Status::OK();  // Someone has dropped it since.
  const std::vector<Field> keys = records::ToFields((*table)[records::table::kKeys]);
  const Names names = detail.at("partitions");
  const Names locations = detail.at("locations");
  const std::string prefix = detail.at("prefix");
  Value record = Struct({{records::partition::kDatabase, TextOf(detail.at("database"))},
                         {records::partition::kTable, TextOf(detail.at("table"))},
                         {records::partition::kStorage, (*table)[records::table::kStorage]},
                         {records::partition::kParameters, thrift::StringMap(Properties())}});
  for (size_t next = 0; const auto batch : client.Batches(names)) {
    std::vector<Value> parts;
    for (const std::string& name : batch) {
      record.Edit(records::partition::kValues) = thrift::StringList(PartitionValues(name));
      record.Edit(records::partition::kStorage).Edit(records::storage::kLocation) =
          String(locations.empty() ? prefix + name : locations[next++]);
      parts.push_back(record);
    }
    const Value request = Struct({{1, record[records::partition::kDatabase]},
                                  {2, record[records::partition::kTable]},
                                  {3, thrift::List(thrift::Type::kStruct, std::move(parts))},
                                  {4, /*if not exists*/ Bool(true)},
                                  {5, /*tell which were added*/ Bool(true)}});
    ARROW_ASSIGN_OR_RAISE(const Value reply, client.Call("add_partitions_req", {{1, request}}));
    // Someone else may have added the others, when they had fewer rows.
    std::set<std::string> others(batch.begin(), batch.end());
    for (const Value& added : reply[0][1].items())
      others.erase(records::NameOfPartition(added, keys));
    ARROW_RETURN_NOT_OK(
        ForgetStatistics(client, *table, Names(others.begin(), others.end()), Files::kAddedTo));
  }
  return Status::OK();
}

Status ApplyDropDatabase(const MetastoreClient& client, const Json& detail) {
  return client
      .Call("drop_database",
            {{1, TextOf(detail.at("database"))}, {2, Bool(false)}, {3, /*cascade*/ Bool(true)}}, 1)
      .status();
}

Status ApplyDropTable(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(const auto table, GetTable(client, detail));
  // After a crash, the name may be a newer table's.
  if (!table || (*table)[records::table::kCreated].integer() != detail.at("created_seconds"))
    return Status::OK();
  return DropEntry(client, *table);
}

Status ApplyDropPartitions(const MetastoreClient& client, const Json& detail) {
  const Names names = detail.at("partitions");
  for (const auto batch : client.Batches(names)) {
    const Value request = Struct({{1, TextOf(detail.at("database"))},
                                  {2, TextOf(detail.at("table"))},
                                  {3, Struct({{1, thrift::StringList(batch)}})},
                                  {4, /*delete data*/ Bool(false)},
                                  {5, /*if exists*/ Bool(true)},
                                  {8, /*tell which were dropped*/ Bool(false)}});
    ARROW_RETURN_NOT_OK(client.Call("drop_partitions_req", {{1, request}}, 1));
  }
  return Status::OK();
}

// Changes nothing that would have to be undone.
Status ApplyPrepare(const MetastoreClient& client, const Json& detail) {
  for (const Json& target : detail.at("tables")) {
    ARROW_ASSIGN_OR_RAISE(const auto table, GetTable(client, target));
    if (!table) continue;
    ARROW_RETURN_NOT_OK(ForgetStatistics(client, *table, Files::kAboutToChange));
    for (const char* list : {"added_to", "replaced"}) {
      ARROW_RETURN_NOT_OK(
          ForgetStatistics(client, *table, target.value(list, Names()), Files::kAboutToChange));
    }
  }
  if (!detail.contains("successor")) return Status::OK();
  // Only creating it shows whether the server takes a table, and its own name is not free yet.
  ARROW_ASSIGN_OR_RAISE(Value trial, Unpack(detail.at("successor")));
  trial.Edit(records::table::kName) = String("ladle_trial_" + CreationIdOf(trial));
  ARROW_RETURN_NOT_OK(CreateEntry(client, trial));
  return DropEntry(client, trial);
}

Status ApplyRefresh(const MetastoreClient& client, const Json& detail) {
  for (const Json& target : detail.at("tables")) {
    ARROW_ASSIGN_OR_RAISE(auto table, GetTable(client, target));
    if (!table) continue;
    thrift::StringPairs parameters = (*table)[records::table::kParameters].string_pairs();
    const bool is_new = parameters.erase(kCreationId) > 0;
    table->Edit(records::table::kParameters) = thrift::StringMap(parameters);
    if (is_new || (*table)[records::table::kKeys].items().empty())
      ARROW_RETURN_NOT_OK(ForgetStatistics(client, *table, Files::kAddedTo));
    ARROW_RETURN_NOT_OK(
        ForgetStatistics(client, *table, target.value("added_to", Names()), Files::kAddedTo));
    ARROW_RETURN_NOT_OK(
        ForgetStatistics(client, *table, target.value("replaced", Names()), Files::kReplaced));
  }
  return Status::OK();
}

// The tables that a commit changes, each with the partitions that it had and that get other files.
Json TargetsOf(const std::vector<Step>& steps, std::span<const Rewrite> rewrites) {
  std::map<std::pair<std::string, std::string>, Json> targets;
  for (const Rewrite& rewrite : rewrites) {
    Json& target = targets[{rewrite.database, rewrite.table}];
    if (!rewrite.partition.empty() && !rewrite.is_new)
      target[rewrite.overwrite ? "replaced" : "added_to"].push_back(rewrite.partition);
  }
  for (const Step& step : steps) {
    if (step.kind == kAddPartitions || step.kind == kDropPartitions || step.kind == kCreateTable)
      targets.try_emplace({step.detail.at("database"), step.detail.at("table")});
  }
  Json list = Json::array();
  for (auto& [name, target] : targets) {
    target["database"] = name.first;
    target["table"] = name.second;
    list.push_back(std::move(target));
  }
  return list;
}

}  // namespace

Step MetastoreSteps::Make(const char* kind, Json detail) const {
  detail["metastore"] = address_;
  return {kind, std::move(detail)};
}

Step MetastoreSteps::Create(const Database& database) const {
  return Make(kCreateDatabase, {{"record", Pack(records::RecordOf(database))}});
}

Step MetastoreSteps::Create(const Table& table) const {
  Table marked = table;
  marked.properties[kCreationId] = NewRunId();
  Json detail = Identify(table);
  detail["record"] = Pack(records::RecordOf(marked));
  detail["constraints"] = ConstraintChanges({}, table);
  return Make(kCreateTable, std::move(detail));
}

std::optional<Step> MetastoreSteps::Retract(const Step& creation) const {
  if (creation.kind != kCreateTable) return std::nullopt;
  return Make(kRetractTable, creation.detail);
}

Step MetastoreSteps::Add(const Table& table, std::span<const std::string> partitions,
                         std::span<const std::string> locations) const {
  const std::string& root = table.storage.location;
  Json detail = Identify(table);
  detail["prefix"] = root.ends_with('/') ? root : root + "/";
  detail["partitions"] = Names(partitions.begin(), partitions.end());
  detail["locations"] = Names(locations.begin(), locations.end());
  return Make(kAddPartitions, std::move(detail));
}

Step MetastoreSteps::Create(const StoredFunction& function) const {
  return Make(kCreateFunction, {{"record", Pack(records::RecordOf(function))}});
}

Step MetastoreSteps::Alter(const Database& database) const {
  return Make(kAlterDatabase, {{"record", Pack(records::RecordOf(database))}});
}

Step MetastoreSteps::Alter(const Table& before, const Table& after, Alteration how) const {
  return Make(kAlterTable, TableAlteration(before, after, how));
}

Step MetastoreSteps::Alter(const Table& table, std::span<const Partition> partitions) const {
  return Make(kAlterPartitions, PartitionsAlteration(table, partitions));
}

Step MetastoreSteps::Drop(const StoredFunction& function) const {
  return Make(kDropFunction, {{"database", function.database}, {"function", function.name}});
}

Step MetastoreSteps::Drop(const Database& database) const {
  return Make(kDropDatabase, {{"database", database.name}});
}

Step MetastoreSteps::Drop(const Table& table) const {
  Json detail = Identify(table);
  detail["created_seconds"] = table.created_seconds;
  return Make(kDropTable, std::move(detail));
}

Step MetastoreSteps::Drop(const Table& table, std::span<const std::string> partitions) const {
  Json detail = Identify(table);
  detail["partitions"] = Names(partitions.begin(), partitions.end());
  return Make(kDropPartitions, std::move(detail));
}

std::vector<Step> MetastoreSteps::Arrange(std::vector<Step> steps,
                                          std::span<const Rewrite> rewrites) const {
  const Json targets = {{"tables", TargetsOf(steps, rewrites)}};
  const auto creation = std::ranges::find_if(steps, [](const Step& step) {
    return step.kind == kCreateTable || step.kind == kCreateDatabase;
  });
  const bool creates = creation != steps.end();
  const bool refreshes = !rewrites.empty() || (creates && creation->kind == kCreateTable);
  if (creates && std::ranges::count(steps, kDropTable, &Step::kind) == 0) {
    std::rotate(steps.begin(), creation, creation + 1);
  } else if (!targets.at("tables").empty()) {
    Json detail = targets;
    if (creates) detail["successor"] = creation->detail.at("record");
    steps.insert(steps.begin(), Preparatory(Make(kPrepare, std::move(detail))));
  }
  if (refreshes) steps.push_back(Make(kRefresh, targets));
  return steps;
}

void AddMetastoreStepHandlers(Journal& journal) {
  using Action = Status (*)(const MetastoreClient&, const Json&);
  const auto with_client = [](Action action) {
    return [action](const Json& detail) {
      return action(MetastoreClient(detail.at("metastore").get<MetastoreAddress>()), detail);
    };
  };
  const std::map<std::string_view, Action> actions = {{kCreateDatabase, ApplyCreateDatabase},
                                                      {kCreateTable, ApplyCreateTable},
                                                      {kRetractTable, ApplyRetractTable},
                                                      {kAddPartitions, ApplyAddPartitions},
                                                      {kCreateFunction, ApplyCreateFunction},
                                                      {kAlterDatabase, ApplyAlterDatabase},
                                                      {kAlterTable, ApplyAlterTable},
                                                      {kAlterPartitions, ApplyAlterPartitions},
                                                      {kDropFunction, ApplyDropFunction},
                                                      {kDropDatabase, ApplyDropDatabase},
                                                      {kDropTable, ApplyDropTable},
                                                      {kDropPartitions, ApplyDropPartitions},
                                                      {kPrepare, ApplyPrepare},
                                                      {kRefresh, ApplyRefresh}};
  for (const auto& [kind, action] : actions) {
    StepHandler& handler = journal.handlers[std::string(kind)];
    handler.apply = with_client(action);
    handler.subjects = [](const Json& detail) {
      return detail.at("metastore").get<MetastoreAddress>().Subjects();
    };
  }
  journal.handlers[kAddPartitions].check = with_client(CheckPartitions);
}

}  // namespace ladle::hive
