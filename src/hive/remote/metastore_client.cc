#include "hive/remote/metastore_client.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "base/retry.h"
#include "base/strings.h"
#include "fs/url.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using std::chrono::milliseconds;
using thrift::String;
using thrift::StringList;
using thrift::Struct;
using thrift::Value;

constexpr std::string_view kRemedy =
    "check that it is running, and that hive.metastore.uris and hive.metastore.sasl.enabled are "
    "those of the cluster";

// Without this the server hides insert-only tables behind an error.
Value Capabilities() {
  constexpr int kInsertOnlyTables = 2;
  return Struct({{1, thrift::List(thrift::Type::kI32, {thrift::I32(kInsertOnlyTables)})}});
}

// The first line, without the names of Java's classes.
std::string CauseOf(const Value& exception) {
  std::string_view message = SplitOn(exception[1].text(), '\n')[0];
  std::vector<std::string_view> words = SplitOn(message, ' ');
  std::erase_if(words, [](std::string_view word) {
    return word.starts_with("java.") || word.starts_with("javax.") ||
           (word.starts_with("org.") && word.find("Exception") != word.npos);
  });
  return fmt::to_string(fmt::join(words, " "));
}

// All of its exceptions are one class, so only their words tell them apart.
std::string_view RemedyFor(std::string_view cause) {
  const std::string lower = ToLower(cause);
  const auto has = [&](std::string_view words) { return lower.find(words) != lower.npos; };
  return has("permission denied") || has("unable to create") || has("not authorized")
             ? "ask for permission, or work as a user who has it"
             : "put that right, or see the metastore's log";
}

std::vector<Value> ItemsOf(const Value& list) { return {list.items().begin(), list.items().end()}; }

}  // namespace

Result<std::vector<std::string>> MetastoreAddress::ParseServers(std::string_view uris) {
  std::vector<std::string> servers;
  for (const std::string_view uri : SplitOn(uris, ',')) {
    const Url url = Url::Parse(Trim(uri));
    const size_t colon = url.authority.rfind(':');
    const auto port = colon == 0 || colon == uri.npos
                          ? std::nullopt
                          : ParseUnsigned(url.authority.substr(colon + 1));
    if (url.scheme != "thrift" || !port || !std::in_range<uint16_t>(*port) ||
        url.authority.find('@') != uri.npos) {
      return Error(
          "hive.metastore.uris must be thrift://HOST:PORT, or several with commas between");
    }
    servers.emplace_back(url.authority);
  }
  return servers;
}

std::vector<std::string> MetastoreAddress::Subjects() const {
  std::vector<std::string> subjects;
  subjects.reserve(servers.size());
  for (const std::string& server : servers) subjects.push_back("thrift://" + ToLower(server));
  return subjects;
}

struct MetastoreClient::Connection {
  explicit Connection(milliseconds patience) : retrier(patience, std::string(kRemedy)) {}

  std::mutex mutex;
  Retrier retrier;
  size_t server = 0;
  std::unique_ptr<thrift::Client> client;
};

// Each new connection costs the server a session with its database, and a script has many
// statements and steps.
MetastoreClient::MetastoreClient(MetastoreAddress address, std::stop_token stop)
    : address_(std::move(address)), stop_(std::move(stop)) {
  static std::mutex mutex;
  static std::map<nlohmann::json, std::shared_ptr<Connection>> connections;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Connection>& shared = connections[nlohmann::json(address_)];
  if (shared == nullptr)
    shared = std::make_shared<Connection>(milliseconds(address_.patience_millis));
  connection_ = shared;
}

Result<std::unique_ptr<thrift::Client>> MetastoreClient::Connect(const std::string& server) const {
  const size_t colon = server.rfind(':');
  thrift::Endpoint endpoint = {.name = "the metastore",
                               .host = server.substr(0, colon),
                               .port = std::stoi(server.substr(colon + 1)),
                               .call_timeout = milliseconds(address_.timeout_millis)};
  std::erase_if(endpoint.host, [](char c) { return c == '[' || c == ']'; });
  const milliseconds timeout = std::min(endpoint.connect_timeout, endpoint.call_timeout);
  endpoint.connect_timeout = timeout;
  if (!address_.principal.empty())
    endpoint.login = net::KerberosLogin{.service = address_.principal};
  ARROW_ASSIGN_OR_RAISE(auto client, thrift::Client::Connect(std::move(endpoint), stop_));
  if (address_.principal.empty()) {
    ARROW_RETURN_NOT_OK(
        client->Call("set_ugi", {{1, String(address_.user)}, {2, StringList({})}}, stop_, timeout));
  }
  return client;
}

// Tries each server in turn, beginning with the one that last answered.
Result<Value> MetastoreClient::CallOnce(std::string_view method,
                                        const std::vector<thrift::Field>& arguments) const {
  Connection& connection = *connection_;
  const auto call = [&]() -> Result<Value> {
    if (connection.client == nullptr || !connection.client->usable()) {
      ARROW_ASSIGN_OR_RAISE(connection.client, Connect(address_.servers[connection.server]));
    }
    return connection.client->Call(method, arguments, stop_);
  };
  std::vector<std::string> failures;
  while (failures.size() < address_.servers.size()) {
    Result<Value> reply = call();
    if (!reply.status().IsIOError()) return reply;
    // One remedy will do for all.
    const std::string& message = reply.status().message();
    failures.push_back(message.substr(0, message.rfind(';')));
    connection.server = (connection.server + 1) % address_.servers.size();
  }
  return Transient(Error("{}", fmt::join(failures, "; ")));
}

Result<Value> MetastoreClient::Call(std::string_view method,
                                    const std::vector<thrift::Field>& arguments,
                                    int excused) const {
  const std::scoped_lock lock(connection_->mutex);
  bool is_answered = false;
  Result<Value> reply = connection_->retrier.Run([&] {
    Result<Value> once = CallOnce(method, arguments);
    is_answered = !IsTransient(once.status());
    return once;
  });
  if (!is_answered) return CheckStop(stop_) & Status::IOError(reply.status().message());
  ARROW_RETURN_NOT_OK(reply);
  for (const thrift::Field& field : reply->fields()) {
    if (field.number == 0 || field.number == excused) continue;
    const std::string cause = CauseOf(field.value);
    return Error("{} refused {}: {}; {}", connection_->client->endpoint().Describe(), method, cause,
                 RemedyFor(cause));
  }
  return reply;
}

Result<std::optional<Value>> MetastoreClient::GetDatabase(std::string_view name) const {
  ARROW_ASSIGN_OR_RAISE(const Value reply, Call("get_database", {{1, String(name)}}, 1));
  return reply[0].present() ? std::optional(reply[0]) : std::nullopt;
}

// Releases before 2.3 have only the older call, and those from 4.0.1 only the newer.
Result<std::optional<Value>> MetastoreClient::GetTable(std::string_view database,
                                                       std::string_view name) const {
  const Value request = Struct({{1, String(database)}, {2, String(name)}, {3, Capabilities()}});
  Result<Value> reply = Call("get_table_req", {{1, request}}, 2);
  const bool is_old = reply.status().IsNotImplemented();
  if (is_old) reply = Call("get_table", {{1, String(database)}, {2, String(name)}}, 2);
  ARROW_RETURN_NOT_OK(reply);
  const Value& table = is_old ? (*reply)[0] : (*reply)[0][1];
  return table.present() ? std::optional(table) : std::nullopt;
}

Result<std::vector<Value>> MetastoreClient::GetTables(std::string_view database,
                                                      std::span<const std::string> names) const {
  const Value request =
      Struct({{1, String(database)}, {2, StringList(names)}, {3, Capabilities()}});
  Result<Value> reply = Call("get_table_objects_by_name_req", {{1, request}}, 3);
  const bool is_old = reply.status().IsNotImplemented();
  if (is_old)
    reply = Call("get_table_objects_by_name", {{1, String(database)}, {2, StringList(names)}}, 3);
  ARROW_RETURN_NOT_OK(reply);
  return ItemsOf(is_old ? (*reply)[0] : (*reply)[0][1]);
}

Result<std::vector<Value>> MetastoreClient::GetPartitions(
    std::string_view database, std::string_view table, std::span<const std::string> names) const {
  ARROW_ASSIGN_OR_RAISE(
      const Value reply,
      Call("get_partitions_by_names",
           {{1, String(database)}, {2, String(table)}, {3, StringList(names)}}, 2));
  return ItemsOf(reply[0]);
}

Result<std::vector<std::string>> MetastoreClient::Names(
    std::string_view method, const std::vector<thrift::Field>& arguments) const {
  ARROW_ASSIGN_OR_RAISE(const Value reply, Call(method, arguments));
  std::vector<std::string> names = reply[0].strings();
  std::ranges::sort(names);
  return names;
}

Result<std::vector<std::string>> MetastoreClient::DatabaseNames() const {
  return Names("get_all_databases", {});
}

Result<std::vector<std::string>> MetastoreClient::TableNames(std::string_view database) const {
  return Names("get_all_tables", {{1, String(database)}});
}

Result<std::vector<std::string>> MetastoreClient::ViewNames(std::string_view database) const {
  return Names("get_tables_by_type",
               {{1, String(database)}, {2, String("*")}, {3, String("VIRTUAL_VIEW")}});
}

Result<std::vector<std::string>> MetastoreClient::FunctionNames(std::string_view database) const {
  return Names("get_functions", {{1, String(database)}, {2, String("*")}});
}

Result<std::vector<std::string>> MetastoreClient::PartitionNames(std::string_view database,
                                                                 std::string_view table) const {
  constexpr int16_t kAll = -1;
  return Names("get_partition_names",
               {{1, String(database)}, {2, String(table)}, {3, thrift::I16(kAll)}});
}

std::vector<std::span<const std::string>> MetastoreClient::Batches(
    std::span<const std::string> names) const {
  std::vector<std::span<const std::string>> batches;
  for (; !names.empty(); names = names.subspan(batches.back().size()))
    batches.push_back(names.first(std::min(names.size(), address_.batch_size)));
  return batches;
}

}  // namespace ladle::hive
