// Makes the crate's calls: so that Ctrl-C ends a wait, with retries, and with failures in words.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/retry.h"
#include "fs/file_system.h"
#include "fs/hdfs/crate.h"
#include "fs/hdfs/options.h"

namespace ladle::hdfs {

struct Blocks {
  std::shared_ptr<crate::Reader> reader;
  int64_t complete_bytes = 0;  // Without a last block that is not yet committed and reported.
};

// Thread-safe. A failure names the host but no place. It is a KeyError if the path is missing, and
// AlreadyExists if it is taken.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // It runs on another thread, and goes on if the caller stops waiting. So it must own all that it
  // uses, and hand back its results in the value that it returns.
  template <typename T>
  using Call = std::function<T(const crate::Client*, crate::OnFailure)>;

  // Whom a call waits for. A write needs both kinds of node.
  enum class Kind { kQuestion, kChange, kRead, kWrite };

  explicit Connection(Options options);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  const Options& options() const { return options_; }

  // One attempt. What is worth another fails as Transient(). It also succeeds, and leaves the call
  // to itself, once `has_worked` says so.
  Status Try(Kind kind, Call<void> call, const std::function<bool()>& has_worked = nullptr);
  template <typename T>
  Result<T> Try(Kind kind, const Call<T>& call) {
    const auto value = std::make_shared<T>();
    ARROW_RETURN_NOT_OK(Try(kind, [value, call](const auto* client, crate::OnFailure failed) {
      *value = call(client, failed);
    }));
    return std::move(*value);
  }

  // Waits for the calls that were left to themselves.
  void Settle();

  // Repeats attempts at the NameNode's calls.
  Retrier& retrier() { return retrier_; }

  template <typename T>
  Result<T> Ask(const Call<T>& call) {
    return retrier_.Run([&] { return Try<T>(Kind::kQuestion, call); });
  }
  // For a change that does no harm if it is made twice.
  Status Change(const Call<void>& call) {
    return retrier_.Run([&] { return Try(Kind::kChange, call); });
  }

  // One attempt. Unlike Location::Stat(), it fails for a missing path.
  Result<Entry> TryStat(const std::string& path);
  Result<Blocks> TryLocate(const std::string& path);

 private:
  using Clock = std::chrono::steady_clock;
  struct Outcome;

  Status Connect();
  Status Await(Kind kind, Call<void> call, const std::function<bool()>& has_worked);
  Status Explain(Kind kind, const Outcome& outcome);
  Status GiveUp(Status failure);

  const Options options_;
  Retrier retrier_;
  std::mutex mutex_;
  crate::Client* client_ = nullptr;
  std::vector<std::shared_future<Outcome>> left_calls_;
  bool seeks_active_ = false;
  Status given_up_;
  Clock::time_point fails_until_;
};

// Its name is its whole path.
Entry EntryOf(const crate::FileStatus& status);

}  // namespace ladle::hdfs
