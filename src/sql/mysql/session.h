// The client library's connection, with errors as Status and waits that can be interrupted.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include <mysql.h>

#include "base/status.h"
#include "sql/connection.h"
#include "sql/mysql/options.h"
#include "sql/stall_watch.h"

namespace ladle::mysql {

// Must be destroyed before its session.
using Statement = std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)>;

inline std::span<const MYSQL_FIELD> FieldsOf(const Statement& statement) {
  return {statement->fields, statement->field_count};
}

// Receives the results of Session::Run().
class Receiver {
 public:
  virtual ~Receiver() = default;
  virtual Status BeginRows(std::span<const MYSQL_FIELD> /*fields*/) { return Status::OK(); }
  virtual Status Row(const std::vector<std::optional<std::string_view>>& cells) = 0;
  virtual Status EndRows() { return Status::OK(); }
  virtual Status Updated(int64_t /*rows*/) { return Status::OK(); }
};

// For one thread at a time.
class Session {
 public:
  // Both must outlive it. `stop` may be replaced between calls.
  Session(const Options& options, const std::stop_token& stop) : options_(options), stop_(stop) {}
  ~Session() { Close(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // `flags` are the library's CLIENT_ ones.
  Status Open(const Endpoint& endpoint, const std::string& database, unsigned long flags);

  // From now on a stalled connection is given up, unless the options have a timeout of their own.
  Status WatchForStalls();

  // Does not wait for a statement that is still running, but has the server end it.
  void Close();

  const Options& options() const { return options_; }
  const Endpoint& endpoint() const { return endpoint_; }
  std::string_view announced_version() const { return mysql_get_server_info(handle_); }
  unsigned long server_thread() const { return server_thread_; }
  bool has_timed_out() const { return gave_up_ == GaveUp::kTimedOut; }
  bool escapes_with_backslashes() const;
  // Whether the latest statement has not been seen to end.
  bool is_running() const { return running_; }

  Status Run(std::string_view sql, Receiver& receiver);
  Result<Rows> Query(std::string_view sql);
  Status Execute(std::string_view sql) { return Query(sql).status(); }

  // From now on Run() takes several statements, with semicolons between them.
  Status AllowScripts();

  // Runs a LOAD DATA LOCAL, with `data` for whatever file the server asks for.
  Status LoadData(std::string_view sql, std::string_view data);

  // Is never interrupted.
  Status Commit(std::string_view sql = "COMMIT");

  // Of the latest statement.
  int64_t affected_rows() const;
  // What it said of the transaction, under session_track_transaction_info. May be empty.
  std::string_view transaction_state() const;
  // Its first warning or note about the data, as a failure.
  Status CheckWarnings();

  Result<Statement> Prepare(std::string_view sql);
  // Runs a statement that gives no rows. `request` is the body of a COM_STMT_EXECUTE packet.
  Status ExecutePacket(const Statement& statement, std::string_view request);

  // Runs a statement that has no parameters. Until NextRow() has given the empty end, or a
  // failure, nothing but that and Close() may be called.
  Status StartRows(const Statement& statement);
  // A row in the binary protocol, valid until the next call.
  Result<std::string_view> NextRow(const Statement& statement);
  // The packets after that row, as far as the library has them already. Taking many at once is
  // cheaper than NextRow().
  std::string_view Received() const;
  void Skip(size_t bytes, int64_t packets);
  // For the rest of these rows, wakes up only when many have come, or a little later.
  void ExpectManyRows();

 private:
  enum class GaveUp { kNo, kStopped, kTimedOut, kStalled };

  static int Wait(my_socket socket, my_bool for_reading, int timeout);
  int WaitFor(int socket, bool for_reading);

  Status Begin();
  Status Failed();
  Status Failed(unsigned number, const char* sql_state, const char* message);
  Status Failed(const Statement& statement);
  Status ReceiveRows(Receiver& receiver);
  Result<std::string_view> EndRows(const Statement& statement, unsigned long size);
  void SetWakeUpBytes(int bytes);

  const Options& options_;
  const std::stop_token& stop_;
  Endpoint endpoint_;
  MYSQL* handle_ = nullptr;
  unsigned long server_thread_ = 0;

  std::optional<std::chrono::milliseconds> timeout_;
  GaveUp gave_up_ = GaveUp::kNo;
  StallWatch watch_;
  Status stall_;
  bool running_ = false;  // The server may be working for us.
  bool interruptible_ = true;
  bool many_rows_ = false;
  std::string_view local_file_;  // What is left of it.
};

}  // namespace ladle::mysql
