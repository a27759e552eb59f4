// Takes the rows that would be refused out of a split, and keeps them for its receipt.
//
// Each batch is read as a check reads it, and then tried on a writer that keeps nothing. The real
// writer gets only the rows that passed both, and so it fails, as ever, on any other.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "engine/transfer.h"

namespace ladle {

// For one attempt at one split, on its thread.
class Sieve {
 public:
  // What a Source does to the rows before the Sink gets them. It refuses values through Reject().
  using Prepare = std::function<Result<Batch>(Batch)>;

  // `stage` and `options` must outlive it.
  Sieve(std::unique_ptr<Writer> trial, const Stage& stage, int split, const SplitOptions& options);
  ~Sieve();
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;

  // That of this thread, for the first who asks; otherwise null. So a Source that reads others can
  // sift just those whose rows may be set aside.
  static Sieve* Claim();

  // The batches of `reader`, which have `columns`, without the bad rows. It must not outlive this.
  Result<std::unique_ptr<Reader>> Sift(std::unique_ptr<Reader> reader, const Schema& columns,
                                       Prepare prepare = {});

  // As Receipt::bad_rows.
  std::string TakeLines() { return std::move(lines_); }

 private:
  class Sifted;

  Status Tell() const;

  std::unique_ptr<Writer> trial_;
  const Stage& stage_;
  int split_;
  const SplitOptions& options_;
  int64_t rows_ = 0;
  std::string lines_;
};

// For SplitOptions::on_bad_rows. A split's later attempt takes the place of its earlier one.
std::function<Status(int, int64_t, size_t)> LimitBadRows(int64_t most);

// Fails if there are more than `most`.
Result<int64_t> CountBadRows(std::span<const Receipt> receipts, int64_t most);

// Marks a failure to publish after which the target is sure to be as it was.
inline Status RolledBack(const Status& failure) {
  return {arrow::StatusCode::ExecutionError, failure.message(), failure.detail()};
}
inline bool IsRolledBack(const Status& status) { return status.IsExecutionError(); }

}  // namespace ladle
