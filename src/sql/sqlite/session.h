// One open SQLite file, with Status for its error codes.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <sqlite3.h>

#include "base/status.h"
#include "sql/connection.h"

namespace ladle::sqlite {

struct Address {
  std::string path;  // Or a file: URI.
  bool read_only = false;
  bool may_create = false;  // As in Login.
  std::chrono::milliseconds busy_timeout{30'000};
  std::vector<std::string> pragmas;  // Whole statements.
};

struct Finalize {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using Statement = std::unique_ptr<sqlite3_stmt, Finalize>;

class Session {
 public:
  // Work and waits end once `interrupted` is true.
  static Result<std::unique_ptr<Session>> Open(const Address& address, bool create,
                                               std::function<bool()> interrupted);

  sqlite3* handle() const { return handle_.get(); }
  bool in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }

  // Takes the first statement off `sql`. Null if that is only a comment.
  Result<Statement> PrepareNext(std::string_view& sql);
  Result<Statement> Prepare(std::string_view sql);
  // Whether there is a row.
  Result<bool> Step(sqlite3_stmt* statement) {
    const int code = sqlite3_step(statement);
    if (code == SQLITE_ROW || code == SQLITE_DONE) return code == SQLITE_ROW;
    return Failure();
  }
  Result<Rows> Query(std::string_view sql);

  void WaitForLocks(bool waits) { waits_ = waits; }

  // Takes the write lock for an instant, if it is free.
  Result<bool> HasNoWriter();

  // Of the latest call.
  Status Failure() const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  bool WaitForLock(int tries);

  std::string path_;
  bool waits_ = true;
  std::chrono::milliseconds busy_timeout_{};
  std::chrono::steady_clock::time_point busy_since_;
  std::function<bool()> interrupted_;
  std::unique_ptr<sqlite3, Close> handle_;
};

// Text, a BLOB's bytes, or a number in SQLite's words. It is valid until the next step.
std::string_view BytesOf(sqlite3_value* value);

}  // namespace ladle::sqlite
