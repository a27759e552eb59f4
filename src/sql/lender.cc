#include "sql/lender.h"

#include "base/interrupt.h"
#include "engine/failures.h"

namespace ladle {

Lender::Loan::~Loan() {
  if (!is_sound_) connection_.reset();
  const std::scoped_lock lock(lender_.mutex_);
  if (is_sound_) {
    lender_.idle_.push_back(std::move(connection_));
  } else {
    ++lender_.lost_;
  }
  --lender_.out_;
  lender_.changed_.notify_all();
}

Result<std::unique_ptr<Lender::Loan>> Lender::Borrow(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (idle_.empty() && lost_ > 0 && rejoin_) {
    --lost_;
    ++out_;  // Others wait for it, rather than give the snapshot up.
    lock.unlock();
    // If the server takes no new connection, an old one may still serve.
    std::unique_ptr<Connection> joined = rejoin_(stop).ValueOr(nullptr);
    const bool has_joined = joined != nullptr;
    auto loan = std::make_unique<Loan>(*this, std::move(joined));
    if (has_joined) return loan;
    loan.reset();
    lock.lock();
  }
  changed_.wait(lock, stop, [this] { return !idle_.empty() || out_ == 0; });
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  if (idle_.empty()) return SnapshotIsGone(Error("the snapshot went with its last connection"));
  auto loan = std::make_unique<Loan>(*this, std::move(idle_.back()));
  idle_.pop_back();
  ++out_;
  return loan;
}

}  // namespace ladle
