// libpq without blocking, so that every wait can be interrupted.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include <libpq-fe.h>

#include "base/status.h"
#include "sql/postgres/address.h"
#include "sql/stall_watch.h"

namespace ladle::postgres {

// One result, in the server's text.
class Reply {
 public:
  explicit Reply(PGresult* result = nullptr) : result_(result, PQclear) {}

  explicit operator bool() const { return result_ != nullptr; }
  PGresult* get() const { return result_.get(); }
  ExecStatusType status() const { return PQresultStatus(get()); }
  int rows() const { return PQntuples(get()); }
  int columns() const { return PQnfields(get()); }

  bool IsNull(int row, int column) const { return PQgetisnull(get(), row, column) != 0; }
  // A NULL is empty, false or zero.
  std::string_view Text(int row, int column) const;
  bool Flag(int row, int column) const { return Text(row, column) == "t"; }
  int64_t Number(int row, int column) const;

  int64_t rows_changed() const;

 private:
  std::unique_ptr<PGresult, void (*)(PGresult*)> result_;
};

class Session {
 public:
  // Calls give up soon after `stop` is requested. The token is looked at each time, so it must
  // outlive the session.
  explicit Session(const std::stop_token& stop) : stop_(stop) {}
  ~Session() { Close(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Takes the first candidate that answers.
  Status Connect(const Address& address);
  // From now on a stalled connection is given up, unless the address has a timeout of its own.
  Status WatchForStalls();
  // Cancels what is running: a server that works or waits does not notice a closed connection.
  void Close();

  // The address, with only the candidate that answered.
  const Address& address() const { return address_; }
  PGconn* handle() const { return handle_.get(); }
  // 180001 for 18.1.
  int version() const { return PQserverVersion(handle_.get()); }
  int process_id() const { return PQbackendPID(handle_.get()); }
  bool has_timed_out() const { return has_timed_out_; }
  std::string_view server_encoding() const;
  bool in_transaction() const { return PQtransactionStatus(handle_.get()) == PQTRANS_INTRANS; }
  // Whether the latest statement has not been seen to end.
  bool is_cut_off() const;

  // One statement, with parameters in binary. It is safe to have a user's SQL inside it.
  Status Send(const std::string& statement, std::span<const std::string_view> parameters = {});
  // Any number of statements. With `row_by_row`, each row is a reply of its own.
  Status SendScript(const std::string& script, bool row_by_row = false);

  // Null once all that was sent is answered. `copy_target` helps to find the row of a failure.
  Result<Reply> NextReply(std::string_view copy_target = {});
  // The last reply, or the one that starts a COPY.
  Result<Reply> LastReply(std::string_view copy_target = {});

  Result<Reply> Run(const std::string& statement);
  Result<Reply> RunScript(const std::string& script);

  // During COPY TO: moves as much of the next row as fits into `room`, and gives its size. That is
  // 0 when no rows are left, and LastReply() then tells why.
  Result<size_t> ReceiveRow(std::span<char> room);
  // From now until no rows are left, sleep until many have come: wake-ups cost more than rows.
  void ExpectManyRows();

  // During COPY FROM. True if the server seems to have refused a row; ending the COPY tells.
  Result<bool> SendRows(std::string_view bytes);
  Status EndRows();

 private:
  using Clock = std::chrono::steady_clock;

  Status TryCandidate(const Candidate& candidate);
  Status Lost() const;
  Status Flush();
  Status Await(bool writable, Clock::time_point silent_since);
  Status AwaitRows(Clock::time_point silent_since);
  void SetWakeUpBytes(int bytes);

  const std::stop_token& stop_;
  Address address_;
  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_{nullptr, PQfinish};
  StallWatch watch_;
  bool has_timed_out_ = false;
  int wake_up_bytes_ = 1;
  bool heard_ = false;    // Whether a wait has met bytes from the server.
  bool noticed_ = false;  // Whether it has ever sent a notice.
};

}  // namespace ladle::postgres
