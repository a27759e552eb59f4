#include "fs/ranged_input.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "fs/positional_input.h"

namespace ladle {
namespace {

constexpr int64_t kShortestRange = int64_t{64} << 10;
// A range is this many times as long as what has been read in a row, so few requests read a whole
// file, and little is sent in vain when the reader turns elsewhere.
constexpr int64_t kGrowth = 8;
// Threads, or a columnar file's columns, read several stretches by turns.
constexpr size_t kMostCursors = 16;

struct Cursor {
  int64_t start = 0;
  int64_t position = 0;
  int64_t range_end = 0;
  Download download;  // Null between ranges.
};

class Input final : public PositionalInput {
 public:
  Input(std::string url, int64_t size, Retrier& retrier, DownloadOpener open)
      : PositionalInput(std::move(url), size), retrier_(retrier), open_(std::move(open)) {}

  Status Close() override {
    const std::scoped_lock lock(mutex_);
    cursors_.clear();
    is_closed_ = true;
    return Status::OK();
  }

  bool closed() const override { return is_closed_; }

 private:
  Status Fill(int64_t position, std::span<char> out) override {
    Cursor cursor = TakeCursor(position);
    while (cursor.position < position + std::ssize(out)) {
      const std::span rest = out.subspan(cursor.position - position);
      ARROW_RETURN_NOT_OK(
          At("cannot read " + url(), retrier_.Run([&] { return Advance(cursor, rest); })));
    }
    const std::scoped_lock lock(mutex_);
    cursors_.push_back(std::move(cursor));
    if (cursors_.size() > kMostCursors) cursors_.pop_front();
    return Status::OK();
  }

  Cursor TakeCursor(int64_t position) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(cursors_, position, &Cursor::position);
    if (found == cursors_.end()) return {.start = position, .position = position};
    Cursor cursor = std::move(*found);
    cursors_.erase(found);
    return cursor;
  }

  // Fills some of `out`.
  Status Advance(Cursor& cursor, std::span<char> out) {
    Download download = std::exchange(cursor.download, nullptr);
    if (download == nullptr) {
      const int64_t length = Available(
          cursor.position,
          std::max({kShortestRange, std::ssize(out), kGrowth * (cursor.position - cursor.start)}));
      ARROW_ASSIGN_OR_RAISE(download, open_(cursor.position, length));
      cursor.range_end = cursor.position + length;
    }
    out = out.first(std::min(std::ssize(out), cursor.range_end - cursor.position));
    ARROW_ASSIGN_OR_RAISE(const size_t count, download(out));
    if (count < out.size()) return Transient(Error("the server sent less than it was asked for"));
    cursor.position += std::ssize(out);
    if (cursor.position < cursor.range_end) cursor.download = std::move(download);
    return Status::OK();
  }

  Retrier& retrier_;
  const DownloadOpener open_;
  bool is_closed_ = false;
  std::mutex mutex_;
  std::deque<Cursor> cursors_;  // Those not in use, the stalest first.
};

}  // namespace

InputFile RangedInput(std::string url, int64_t size, Retrier& retrier, DownloadOpener open) {
  return std::make_shared<Input>(std::move(url), size, retrier, std::move(open));
}

}  // namespace ladle
