#include "hbase/gateway.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle::hbase {
namespace {

using thrift::I32;
using thrift::String;
using thrift::Value;

// The fields of a ColumnDescriptor.
enum FamilyField : int16_t {
  kName = 1,
  kVersions = 2,
  kCompression = 3,
  kBloomFilter = 5,
  kBlockCache = 8,
  kSecondsToLive = 9,
};

constexpr int kThrift2 = 2;
constexpr size_t kMostUnframedBytes = size_t{64} << 20;
constexpr size_t kCallHeaderBytes = 1024;

// An exception's message is often a Java stack trace.
std::string Gist(std::string_view trace) {
  constexpr size_t kMostBytes = 400;
  std::string line(trace.substr(0, std::min(trace.find('\n'), kMostBytes)));
  constexpr std::string_view kPackage = "org.apache.hadoop.hbase.";
  for (size_t at = 0; (at = line.find(kPackage)) != line.npos;) line.erase(at, kPackage.size());
  return line;
}

bool Says(const Status& failure, std::string_view words) {
  return failure.message().find(words) != std::string::npos;
}

std::string RemedyFor(const Status& failure, const thrift::Endpoint& endpoint) {
  const bool logs_in = std::holds_alternative<net::KerberosLogin>(endpoint.login);
  if (!logs_in && Says(failure, "speaks SASL"))
    return "it asks for Kerberos, so add ?principal=hbase/_HOST@REALM to the URL";
  // One that wants Kerberos neither answers a plain call nor hangs up.
  if (!logs_in && Says(failure, "no answer"))
    return "if it uses Kerberos, add ?principal=hbase/_HOST@REALM to the URL; or else check that "
           "the port is a Thrift 1 gateway's";
  if (Says(failure, "speaks HTTP")) return "add ?transport=http to the URL";
  if (Says(failure, "cannot connect") || Says(failure, "cannot find the host"))
    return "check the address, and that the Thrift gateway runs (hbase thrift start)";
  return fmt::format(
      "check {}that the port is a Thrift 1 gateway's, with the binary protocol and not the compact",
      logs_in ? "the URL's principal, and " : "");
}

}  // namespace

std::vector<std::string> NamesOf(std::span<const Family> families) {
  std::vector<std::string> names;
  for (const Family& family : families) names.push_back(family.name);
  return names;
}

// The call needs nothing of the cluster, so an answer comes at once.
Status Gateway::Greet(bool framed) {
  thrift::Endpoint endpoint = address_.endpoint;
  endpoint.framed = framed;
  ARROW_ASSIGN_OR_RAISE(auto client, thrift::Client::Connect(endpoint, stop_));
  const Result<Value> reply =
      client->Call("getThriftServerType", {}, stop_, endpoint.connect_timeout);
  // Releases before 2.2 do not have it.
  if (!reply.status().IsNotImplemented()) ARROW_RETURN_NOT_OK(reply);
  if (reply.ok() && (*reply)[0].integer() == kThrift2) {
    return Error("{} speaks Thrift 2; start one for Thrift 1 with: hbase thrift start",
                 endpoint.Describe());
  }
  address_.framed = framed;
  client_ = std::move(client);
  ++connections_;
  return Status::OK();
}

Status Gateway::Connect() {
  // Unframed comes first. A framed server takes it for a bad length and hangs up, whereas an
  // unframed one would take a frame for the start of a long name, and wait for the rest.
  Status first = Greet(address_.framed.value_or(false));
  if (!first.IsIOError()) return first;
  const bool hung_up = Says(first, "closed the connection") || Says(first, "connection was lost");
  const bool is_plain =
      !address_.endpoint.http && std::holds_alternative<std::monostate>(address_.endpoint.login);
  if (hung_up && is_plain && !address_.framed) {
    if (const Status second = Greet(true); !second.IsIOError()) return second;
  }
  const std::string& message = first.message();
  return Error("{}; {}{}", message.substr(0, message.rfind("; ")),
               RemedyFor(first, address_.endpoint),
               is_plain && address_.framed && !Says(first, "cannot")
                   ? fmt::format(", and that it is {}framed", *address_.framed ? "" : "un")
                   : "");
}

Result<Value> Gateway::CallOnce(std::string_view method, std::vector<thrift::Field> arguments,
                                const thrift::Bulk& bulk) {
  if (client_ == nullptr || !client_->usable()) ARROW_RETURN_NOT_OK(Connect());
  ARROW_ASSIGN_OR_RAISE(Value reply,
                        client_->Call(method, std::move(arguments), stop_, std::nullopt, bulk));
  for (const thrift::Field& field : reply.fields()) {
    if (field.number != 0)
      return Error("HBase refused {}: {}", method, Gist(field.value[1].text()));
  }
  return std::move(reply.Edit(0));
}

Result<Value> Gateway::Call(std::string_view method, const std::vector<thrift::Field>& arguments,
                            const thrift::Bulk& bulk) {
  Result<Value> result = CallOnce(method, arguments, bulk);
  return result.status().IsIOError() ? CallOnce(method, arguments, bulk) : std::move(result);
}

Result<std::vector<std::string>> Gateway::ListTables() {
  ARROW_ASSIGN_OR_RAISE(const Value names, Call("getTableNames", {}));
  return names.strings();
}

Result<std::optional<std::vector<Family>>> Gateway::FindFamilies(const std::string& table) {
  ARROW_RETURN_NOT_OK(CheckTableName(table));
  const Result<Value> described = Call("getColumnDescriptors", {{1, String(table)}});
  // Thrift 1 has one kind of exception for everything.
  if (!described.ok() && Says(described.status(), "TableNotFoundException")) return std::nullopt;
  ARROW_RETURN_NOT_OK(described);
  std::vector<Family> families;
  for (const Value& item : described->items()) {
    if (item.type != thrift::Type::kStruct) continue;
    families.push_back({.name = std::string(FamilyOf(item[kName].text())),
                        .versions = static_cast<int>(item[kVersions].integer()),
                        .compression = item[kCompression].text(),
                        .bloom_filter = item[kBloomFilter].text(),
                        .seconds_to_live = static_cast<int>(item[kSecondsToLive].integer())});
  }
  return families;
}

Result<std::vector<Family>> Gateway::Families(const std::string& table) {
  ARROW_ASSIGN_OR_RAISE(auto families, FindFamilies(table));
  if (families) return *std::move(families);
  const std::optional<std::string> nearest =
      Nearest(table, ListTables().ValueOr(std::vector<std::string>()));
  return Error("HBase has no table {}; {}", table,
               nearest ? fmt::format("did you mean {}?", *nearest)
                       : "`ladle hbase list` shows those that there are");
}

Result<std::vector<Family>> Gateway::Require(const std::string& table,
                                             std::span<const std::string> cells) {
  ARROW_ASSIGN_OR_RAISE(std::vector<Family> families, Families(table));
  for (const std::string& cell : cells) {
    if (std::ranges::count(families, FamilyOf(cell), &Family::name) > 0) continue;
    return Error(
        "the HBase table {} has no family {}; use one of {}, or add it with alter in HBase's "
        "shell, as the gateway cannot",
        table, Shown(FamilyOf(cell)), fmt::join(NamesOf(families), ", "));
  }
  ARROW_ASSIGN_OR_RAISE(const bool enabled, IsEnabled(table));
  if (enabled) return families;
  return Error("the HBase table {0} is disabled; run `ladle hbase enable {0}`", table);
}

Result<bool> Gateway::IsEnabled(const std::string& table) {
  ARROW_ASSIGN_OR_RAISE(const Value enabled, Call("isTableEnabled", {{1, String(table)}}));
  return enabled.integer() != 0;
}

Result<std::vector<KeyRange>> Gateway::Regions(const std::string& table) {
  ARROW_ASSIGN_OR_RAISE(const Value regions, Call("getTableRegions", {{1, String(table)}}));
  // Only the starts count, as the list may show a region both before and after it was split.
  std::vector<std::string> starts = {""};
  for (const Value& region : regions.items()) starts.push_back(region[1].text());
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  std::vector<KeyRange> ranges;
  ranges.reserve(starts.size());
  for (size_t i = 0; i < starts.size(); ++i)
    ranges.push_back({starts[i], i + 1 < starts.size() ? starts[i + 1] : ""});
  return ranges;
}

Status Gateway::Create(const std::string& table, std::span<const Family> families) {
  ARROW_RETURN_NOT_OK(CheckTableName(table));
  std::vector<Value> descriptors;
  for (const Family& family : families) {
    ARROW_RETURN_NOT_OK(CheckFamilyName(family.name));
    if (std::ranges::count(families, family.name, &Family::name) > 1)
      return Error("the family {} is named twice", family.name);
    descriptors.push_back(thrift::Struct({{kName, String(family.name + ":")},
                                          {kVersions, I32(family.versions)},
                                          {kCompression, String(family.compression)},
                                          {kBloomFilter, String(family.bloom_filter)},
                                          {kBlockCache, thrift::Bool(true)},
                                          {kSecondsToLive, I32(family.seconds_to_live)}}));
  }
  Status status =
      Call("createTable",
           {{1, String(table)}, {2, thrift::List(thrift::Type::kStruct, std::move(descriptors))}})
          .status();
  if (status.ok() || !Says(status, "already in use")) return status;
  return Error("the HBase table {} exists already", table);
}

Status Gateway::Enable(const std::string& table) {
  ARROW_RETURN_NOT_OK(Families(table));
  ARROW_ASSIGN_OR_RAISE(const bool enabled, IsEnabled(table));
  return enabled ? Status::OK() : Call("enableTable", {{1, String(table)}}).status();
}

Status Gateway::Disable(const std::string& table) {
  ARROW_RETURN_NOT_OK(Families(table));
  ARROW_ASSIGN_OR_RAISE(const bool enabled, IsEnabled(table));
  return enabled ? Call("disableTable", {{1, String(table)}}).status() : Status::OK();
}

Status Gateway::Drop(const std::string& table) {
  ARROW_RETURN_NOT_OK(Families(table));
  ARROW_ASSIGN_OR_RAISE(const bool enabled, IsEnabled(table));
  if (!enabled) return Call("deleteTable", {{1, String(table)}}).status();
  return Error("the HBase table {0} is enabled; first run `ladle hbase disable {0}`", table);
}

Status Gateway::Mutate(const std::string& table, std::string_view rows) {
  return Call("mutateRows", {{1, String(table)}}, {.encoded_arguments = rows}).status();
}

size_t Gateway::MostRowBytes() const {
  return address_.framed == true ? address_.most_frame_bytes - kCallHeaderBytes
                                 : kMostUnframedBytes;
}

}  // namespace ladle::hbase
