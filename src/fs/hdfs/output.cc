#include "fs/hdfs/output.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

namespace ladle::hdfs {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Kind = Connection::Kind;
using Writer = std::shared_ptr<crate::Writer>;

// The crate queues up to 13 MB of them for a file, and then makes the caller wait.
constexpr int64_t kPieceBytes = int64_t{1} << 20;

struct Piece {
  int64_t start = 0;  // In the file.
  std::string bytes;
  std::atomic<int> loans = 0;

  int64_t end() const { return start + std::ssize(bytes); }
};

// `from` is a position in the file.
crate::Loan Lend(const std::shared_ptr<Piece>& piece, int64_t from) {
  ++piece->loans;
  return {{piece->bytes.data() + (from - piece->start), static_cast<size_t>(piece->end() - from)},
          new std::shared_ptr(piece),
          [](void* context) {
            const std::unique_ptr<std::shared_ptr<Piece>> lent(
                static_cast<std::shared_ptr<Piece>*>(context));
            --(*lent)->loans;
          }};
}

// The crate repairs a pipeline that loses one of several DataNodes. Any other failure is the end
// of its writer: a failover between two blocks, or a dead node at the start of one. So each piece
// is kept until it is acknowledged, to be sent again by a new writer.
class Output final : public arrow::io::OutputStream {
 public:
  Output(std::shared_ptr<Connection> connection, Location file, WriteMode mode)
      : connection_(std::move(connection)),
        file_(std::move(file)),
        mode_(mode),
        retrier_(connection_->options().transfer_patience, /*remedy=*/"") {}

  Status Start() {
    // After CloseSooner() the crate still asks to close that file, and must not find it open again.
    if (mode_ == WriteMode::kAppend) connection_->Settle();
    Retrier& retrier = connection_->retrier();
    ARROW_RETURN_NOT_OK(retrier.Run([&] { return NewWriter(mode_); }));
    if (mode_ != WriteMode::kAppend) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Entry entry,
                          retrier.Run([&] { return connection_->TryStat(file_.path); }));
    size_ = sent_ = entry.size;
    return Status::OK();
  }

  using OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    ARROW_RETURN_NOT_OK(CheckOpen());
    for (std::string_view rest(static_cast<const char*>(data), size); !rest.empty();) {
      if (sent_ == size_) AddPiece();
      std::string& bytes = pieces_.back()->bytes;
      const std::string_view part = rest.substr(0, kPieceBytes - bytes.size());
      bytes += part;
      size_ += std::ssize(part);
      rest.remove_prefix(part.size());
      if (bytes.size() == kPieceBytes) ARROW_RETURN_NOT_OK(Deliver(/*is_last=*/false));
    }
    return Status::OK();
  }

  Status Close() override {
    if (closed_) return failure_;
    ARROW_RETURN_NOT_OK(Deliver(/*is_last=*/true));
    return Abort();
  }

  Status Abort() override {
    closed_ = true;
    writer_.reset();
    pieces_.clear();
    return Status::OK();
  }

  bool closed() const override { return closed_; }
  Result<int64_t> Tell() const override { return size_; }

 private:
  Status CheckOpen() const {
    return closed_ && failure_.ok() ? Error("{} is closed", file_.url) : failure_;
  }

  void AddPiece() {
    std::shared_ptr<Piece> piece;
    for (; !pieces_.empty() && pieces_.front()->loans == 0; pieces_.pop_front()) {
      piece = pieces_.front();
    }
    if (piece == nullptr) piece = std::make_shared<Piece>();
    piece->start = size_;
    piece->bytes.clear();
    piece->bytes.reserve(kPieceBytes);
    pieces_.push_back(std::move(piece));
  }

  Status Deliver(bool is_last) {
    const Status outcome = retrier_.Run([&] {
      const Status attempt = TryToDeliver(is_last);
      if (!attempt.ok()) writer_.reset();
      return attempt;
    });
    if (outcome.ok()) return Status::OK();
    std::ignore = Abort();
    return failure_ = At("cannot write " + file_.url, outcome);
  }

  Status TryToDeliver(bool is_last) {
    if (writer_ == nullptr) ARROW_RETURN_NOT_OK(Resume());
    for (const std::shared_ptr<Piece>& piece : pieces_) {
      if (piece->end() <= sent_) continue;
      ARROW_RETURN_NOT_OK(connection_->Try(
          Kind::kWrite, [writer = writer_, piece, from = sent_](auto*, crate::OnFailure failed) {
            ladle_hdfs_write(writer.get(), Lend(piece, from), failed);
          }));
      sent_ = piece->end();
    }
    if (!is_last) return Status::OK();
    const auto close = [writer = writer_](auto*, crate::OnFailure failed) {
      ladle_hdfs_close(writer.get(), failed);
    };
    return connection_->Try(Kind::kWrite, close, [this] { return CloseSooner(); });
  }

  // The NameNode closes a file only once a DataNode has reported its last block. That is often a
  // moment after the crate asks, which then sleeps for half a second. Giving up the lease closes
  // the file as well, but only with every block complete: any sooner it starts a recovery.
  bool CloseSooner() {
    if (pieces_.empty() || pieces_.back()->loans > 0) return false;
    const Result<Blocks> blocks = connection_->TryLocate(file_.path);
    return blocks.ok() && blocks->complete_bytes == size_ && GiveUpLease().ValueOr(false);
  }

  // Returns whether the file is closed.
  Result<bool> GiveUpLease() {
    const auto call = [path = file_.path](const auto* client, crate::OnFailure failed) {
      bool is_closed = false;
      ladle_hdfs_recover_lease(client, path.c_str(), &is_closed, failed);
      return is_closed;
    };
    return connection_->Try<bool>(Kind::kChange, call);
  }

  Status NewWriter(WriteMode mode) {
    const auto call = [mode, path = file_.path](const auto* client, crate::OnFailure failed) {
      crate::Writer* writer = nullptr;
      if (mode == WriteMode::kAppend) {
        ladle_hdfs_append(client, path.c_str(), &writer, failed);
      } else {
        ladle_hdfs_create(client, path.c_str(), mode == WriteMode::kCreate, &writer, failed);
      }
      return Writer(writer, crate::ladle_hdfs_drop_writer);
    };
    return connection_->Try<Writer>(Kind::kChange, call).Value(&writer_);
  }

  Status Resume() {
    const int64_t kept_from = pieces_.empty() ? size_ : pieces_.front()->start;
    if (mode_ == WriteMode::kCreate && kept_from == 0) {
      sent_ = 0;
      return NewWriter(WriteMode::kCreate);
    }
    ARROW_RETURN_NOT_OK(RecoverLease());
    ARROW_ASSIGN_OR_RAISE(const Entry entry, connection_->TryStat(file_.path));
    if (entry.size < kept_from || entry.size > size_) {
      return Error("{}: a failure left the file at {} of its {} bytes; run the command again",
                   connection_->options().host, entry.size, size_);
    }
    sent_ = entry.size;
    return NewWriter(WriteMode::kAppend);
  }

  // Has the DataNodes agree on the length of the last block, and the NameNode close the file.
  Status RecoverLease() {
    if (Clock::now() >= next_recovery_) {
      const Result<bool> answer = GiveUpLease();
      // The NameNode says so while it waits for the report of a block that is whole.
      if (!answer.status().IsAlreadyExists()) ARROW_RETURN_NOT_OK(answer);
      const bool is_closed = answer.ok() && *answer;
      // Before Hadoop 2.9 each call starts the recovery anew, which takes a heartbeat.
      recovery_pause_ = is_closed ? 0s : std::clamp(2 * recovery_pause_, 1s, 4s);
      next_recovery_ = Clock::now() + recovery_pause_;
      if (is_closed) return Status::OK();
    }
    return Transient(
        Error("{}: the DataNodes of the last block are gone; see that they run and can be reached "
              "from here (hdfs dfsadmin -report)",
              connection_->options().host));
  }

  const std::shared_ptr<Connection> connection_;
  const Location file_;
  const WriteMode mode_;
  Retrier retrier_;
  Writer writer_;  // Null after a failure.
  std::deque<std::shared_ptr<Piece>> pieces_;
  int64_t size_ = 0;
  int64_t sent_ = 0;  // How much of the file the writer has been given.
  std::chrono::seconds recovery_pause_ = 0s;
  Clock::time_point next_recovery_;
  bool closed_ = false;
  Status failure_;
};

}  // namespace

Result<OutputFile> OpenOutput(std::shared_ptr<Connection> connection, const Location& file,
                              WriteMode mode) {
  auto output = std::make_shared<Output>(std::move(connection), file, mode);
  const std::string_view verb = mode == WriteMode::kAppend ? "append to" : "create";
  ARROW_RETURN_NOT_OK(At(fmt::format("cannot {} {}", verb, file.url), output->Start()));
  return output;
}

}  // namespace ladle::hdfs
