// Calls to a Hive metastore, on whichever of its servers answers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "net/thrift.h"

namespace ladle::hive {

// All that it takes to reach one. Steps record it, so it holds no secret.
struct MetastoreAddress {
  std::vector<std::string> servers;  // Each is HOST:PORT.
  std::string user;
  std::string principal;  // The servers' own. Empty without Kerberos.
  int64_t timeout_millis = 0;
  int64_t patience_millis = 0;  // How long to go on trying when no server answers.
  size_t batch_size = 1;

  // Reads the value of hive.metastore.uris.
  static Result<std::vector<std::string>> ParseServers(std::string_view uris);

  // What commits are about, in the sense of StepHandler.
  std::vector<std::string> Subjects() const;

  NLOHMANN_DEFINE_TYPE_INTRUSIVE(MetastoreAddress, servers, user, principal, timeout_millis,
                                 patience_millis, batch_size)
};

// Copies, and all clients with one address, share a connection. Thread-safe.
class MetastoreClient {
 public:
  // Connects at the first call.
  explicit MetastoreClient(MetastoreAddress address, std::stop_token stop = {});

  // Gives the reply's struct, whose field 0 is the result. An exception is a failure, unless its
  // field is `excused`. The call is repeated if the connection breaks, so it must bear that.
  // No answer is an IOError, and a method that this release lacks is NotImplemented.
  Result<thrift::Value> Call(std::string_view method, const std::vector<thrift::Field>& arguments,
                             int excused = 0) const;

  // These give the metastore's records, and leave out what does not exist.
  Result<std::optional<thrift::Value>> GetDatabase(std::string_view name) const;
  Result<std::optional<thrift::Value>> GetTable(std::string_view database,
                                                std::string_view name) const;
  Result<std::vector<thrift::Value>> GetTables(std::string_view database,
                                               std::span<const std::string> names) const;
  // Give it one of Batches().
  Result<std::vector<thrift::Value>> GetPartitions(std::string_view database,
                                                   std::string_view table,
                                                   std::span<const std::string> names) const;

  // In order.
  Result<std::vector<std::string>> DatabaseNames() const;
  Result<std::vector<std::string>> TableNames(std::string_view database) const;
  Result<std::vector<std::string>> ViewNames(std::string_view database) const;
  Result<std::vector<std::string>> FunctionNames(std::string_view database) const;
  Result<std::vector<std::string>> PartitionNames(std::string_view database,
                                                  std::string_view table) const;

  std::vector<std::span<const std::string>> Batches(std::span<const std::string> names) const;
  const MetastoreAddress& address() const { return address_; }

 private:
  struct Connection;

  Result<thrift::Value> CallOnce(std::string_view method,
                                 const std::vector<thrift::Field>& arguments) const;
  Result<std::unique_ptr<thrift::Client>> Connect(const std::string& server) const;
  Result<std::vector<std::string>> Names(std::string_view method,
                                         const std::vector<thrift::Field>& arguments) const;

  MetastoreAddress address_;
  std::stop_token stop_;
  std::shared_ptr<Connection> connection_;
};

}  // namespace ladle::hive
