// A table that is filled under a name of its own, so that several connections can see it.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "base/status.h"
#include "sql/definer.h"

namespace ladle {

inline constexpr std::string_view kUnfinishedPrefix = "ladle_unfinished_";

// Unless it is finished, it is dropped when this is destroyed. Where the server has a Guard, that
// is so even if the process is killed: the statement that drops it is waiting there already.
class UnfinishedTable {
 public:
  static std::string NewName();

  // Also drops those in its schema that a crash of the server left. `keeper` has no transaction.
  static Result<std::unique_ptr<UnfinishedTable>> Create(const Connect& connect,
                                                         std::unique_ptr<Connection> keeper,
                                                         Blueprint blueprint,
                                                         const std::stop_token& stop);

  UnfinishedTable(std::unique_ptr<Connection> keeper, Blueprint blueprint)
      : keeper_(std::move(keeper)), blueprint_(std::move(blueprint)) {}
  // Whatever loads it must be gone by then.
  ~UnfinishedTable();
  UnfinishedTable(const UnfinishedTable&) = delete;
  UnfinishedTable& operator=(const UnfinishedTable&) = delete;

  // Puts it in its place. Its rows must have been committed.
  Status Finish(const std::function<Status()>& before_commit, const std::stop_token& stop);

 private:
  std::unique_ptr<Connection> keeper_;
  Blueprint blueprint_;
  std::unique_ptr<Connection> dropper_;  // Set once the table may exist.
  bool is_finished_ = false;
  bool is_dropped_ = false;
  std::stop_source give_up_;
  std::jthread waiter_;
};

}  // namespace ladle
