// The calls of HBase's Thrift 1 gateway. The numbers of fields are those of its Hbase.thrift.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hbase/address.h"
#include "net/thrift.h"

namespace ladle::hbase {

// HBase's own defaults, which are not Thrift's.
struct Family {
  static constexpr int kForever = INT32_MAX;

  std::string name;
  int versions = 1;
  std::string compression = "NONE";
  std::string bloom_filter = "ROW";
  int seconds_to_live = kForever;
};

std::vector<std::string> NamesOf(std::span<const Family> families);

// From `start` to before `stop`. An empty one is no bound.
struct KeyRange {
  std::string start;
  std::string stop;
};

// One connection, for one thread at a time. It is opened when it is needed, and again if it is
// lost: the gateway drops one that is idle.
class Gateway {
 public:
  Gateway(Address address, std::stop_token stop)
      : address_(std::move(address)), stop_(std::move(stop)) {}

  // Once a call has been made, it says whether the transport is framed.
  const Address& address() const { return address_; }
  const std::stop_token& stop() const { return stop_; }
  // How many it has opened.
  int connections() const { return connections_; }

  Result<std::vector<std::string>> ListTables();
  // Nothing if there is no such table.
  Result<std::optional<std::vector<Family>>> FindFamilies(const std::string& table);
  // Refuses a table that is missing.
  Result<std::vector<Family>> Families(const std::string& table);
  // Refuses one that is disabled too, or that lacks the family of one of `cells`.
  Result<std::vector<Family>> Require(const std::string& table, std::span<const std::string> cells);
  Result<bool> IsEnabled(const std::string& table);
  // In order, and with no gap.
  Result<std::vector<KeyRange>> Regions(const std::string& table);

  Status Create(const std::string& table, std::span<const Family> families);
  // These two leave a table alone that is so already.
  Status Enable(const std::string& table);
  Status Disable(const std::string& table);
  Status Drop(const std::string& table);

  // Sends Mutations::Encoded(). It is not atomic, and may be repeated.
  Status Mutate(const std::string& table, std::string_view rows);
  // What one of those rows may take, once a call has been made.
  size_t MostRowBytes() const;

  // Returns the result. If the connection turns out to be lost, it is made once more.
  Result<thrift::Value> Call(std::string_view method, const std::vector<thrift::Field>& arguments,
                             const thrift::Bulk& bulk = {});
  // For a call that must not be repeated. A failure of the connection is an IOError.
  Result<thrift::Value> CallOnce(std::string_view method, std::vector<thrift::Field> arguments,
                                 const thrift::Bulk& bulk = {});

 private:
  Status Connect();
  Status Greet(bool framed);

  Address address_;
  std::stop_token stop_;
  std::unique_ptr<thrift::Client> client_;
  int connections_ = 0;
};

}  // namespace ladle::hbase
