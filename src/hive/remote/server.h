// A client of HiveServer2, and of Spark's Thrift server.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/status.h"
#include "hive/remote/server_rows.h"
#include "hive/remote/server_url.h"
#include "net/thrift.h"

namespace ladle::hive {

// Takes a line of the server's log of a statement.
using ServerLog = std::function<void(std::string_view line)>;

// A statement that has run, and has its rows still to give. Destroying it frees it on the server.
class ServerResult {
 public:
  virtual ~ServerResult() = default;
  // None, unless it is a statement with rows.
  virtual const Schema& columns() const = 0;
  // A few megabytes of them at a time, and none at the end.
  virtual Result<TextRows> Next() = 0;
};

// For one thread at a time. It must outlive its results.
//
// A statement's failure is the server's message on one line, and has Hive's ErrorNumber(). An
// IOError leaves open whether the statement took effect.
class ServerSession {
 public:
  // On the first of the URL's servers that answers.
  static Result<std::unique_ptr<ServerSession>> Open(const ServerUrl& url,
                                                     const std::stop_token& stop);
  ServerSession(const ServerSession&) = delete;
  ServerSession& operator=(const ServerSession&) = delete;
  ~ServerSession();

  // Waits until one statement, without its semicolon, has run. `stop` cancels it on the server,
  // then or while its rows are read.
  Result<std::unique_ptr<ServerResult>> Run(std::string_view statement, const std::stop_token& stop,
                                            const ServerLog& log = {});

  // Runs it, and takes all its rows, which had better be few.
  Result<TextRows> Query(std::string_view statement, const std::stop_token& stop);

  // False once the connection is lost.
  bool usable() const { return client_->usable(); }
  // "HiveServer2 at HOST:PORT"
  std::string Describe() const { return client_->endpoint().Describe(); }

 private:
  class Operation;

  ServerSession(std::unique_ptr<thrift::Client> client, thrift::Value handle, int64_t most_rows)
      : client_(std::move(client)), handle_(std::move(handle)), most_rows_(most_rows) {}

  std::unique_ptr<thrift::Client> client_;
  thrift::Value handle_;
  int64_t most_rows_;  // Of one fetch.
};

}  // namespace ladle::hive
