// A client of any Thrift service that speaks the binary protocol.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/status.h"
#include "net/channel.h"
#include "net/sasl.h"
#include "net/thrift_value.h"
#include "net/thrift_wire.h"
#include "net/tls.h"

namespace ladle::thrift {

// With it, each call is a POST.
struct HttpRoute {
  std::string path;  // With no slash in front.
  std::map<std::string, Secret> headers;
  std::map<std::string, Secret> cookies;
};

struct Endpoint {
  std::string name;  // For messages: "the metastore".
  std::string host;
  int port = 0;
  std::optional<net::Trust> tls;
  std::optional<HttpRoute> http;
  // On a socket, a login means SASL.
  std::variant<std::monostate, net::PasswordLogin, net::KerberosLogin> login;
  bool framed = false;  // Only for a socket with no login.
  // How long the server may be silent: while connecting and logging in, and then in a call.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(20);
  std::chrono::milliseconds call_timeout = std::chrono::minutes(10);
  // What to check if the server has never answered a call: "check hive.metastore.uris".
  std::string remedy;

  std::string Address() const;
  // "the metastore at host:9083"
  std::string Describe() const { return name + " at " + Address(); }
};

// For a call that moves too much to make Values of it. Either may be empty.
struct Bulk {
  std::string_view encoded_arguments;  // Fields in the wire's form, besides the others.
  ResultReader read_result;
};

// One connection, for one thread at a time. Its failures name the server.
class Client {
 public:
  static Result<std::unique_ptr<Client>> Connect(Endpoint endpoint, const std::stop_token& stop);

  // Returns the struct of the reply: field 0 is the result, and any other a declared exception.
  // A method that the server lacks is NotImplemented, a reply past the limits a CapacityError, and
  // trouble with the connection an IOError.
  Result<Value> Call(std::string_view method, std::vector<Field> arguments,
                     const std::stop_token& stop,
                     std::optional<std::chrono::milliseconds> timeout = std::nullopt,
                     const Bulk& bulk = {});

  // False once a call has been cut short, by a failure or by `stop`. Later ones then fail.
  bool usable() const { return channel_ != nullptr; }
  const Endpoint& endpoint() const { return endpoint_; }

 private:
  explicit Client(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}
  Status Explain(const Status& failure) const;

  Endpoint endpoint_;
  std::unique_ptr<net::Channel> channel_;
  int32_t calls_answered_ = 0;
};

}  // namespace ladle::thrift
