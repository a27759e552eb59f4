#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "base/status.h"
#include "sql/connection.h"

namespace ladle {

// Lends the connections of one snapshot to one reader at a time, and makes up for those that
// break. Thread-safe.
class Lender {
 public:
  // A connection that is out. Unless it is given back, it is closed, and counts as lost.
  class Loan {
   public:
    Loan(Lender& lender, std::unique_ptr<Connection> connection)
        : lender_(lender), connection_(std::move(connection)) {}
    ~Loan();
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    Connection& connection() const { return *connection_; }
    void GiveBack() { is_sound_ = true; }

   private:
    Lender& lender_;
    std::unique_ptr<Connection> connection_;
    bool is_sound_ = false;
  };

  // `rejoin` may be empty.
  Lender(std::vector<std::unique_ptr<Connection>> connections, Rejoin rejoin)
      : idle_(std::move(connections)), rejoin_(std::move(rejoin)) {}

  // If none is idle, it opens one in place of a lost one, or else waits for one that is out.
  Result<std::unique_ptr<Loan>> Borrow(const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::unique_ptr<Connection>> idle_;
  Rejoin rejoin_;
  int out_ = 0;
  int lost_ = 0;
};

}  // namespace ladle
