#include "engine/sorter.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/interrupt.h"
#include "engine/scratch_file.h"

namespace ladle {
namespace {

// Each run that is read has a buffer, which holds a record at least. Where the buffers would take
// more than this, the runs are merged in several passes.
constexpr size_t kAllBuffersBytes = size_t{32} << 20;
constexpr size_t kBufferBytes = size_t{256} * 1024;

// Most comparisons are settled by the first bytes of the keys, with no look at the records.
struct Entry {
  uint64_t prefix = 0;
  SortRecord record;

  static Entry Of(SortRecord record) {
    uint64_t prefix = 0;
    std::memcpy(&prefix, record.key().data(), std::min(record.key().size(), sizeof(prefix)));
    return {SwapBytes(prefix), record};
  }

  bool operator<(const Entry& other) const {
    return prefix != other.prefix ? prefix < other.prefix : record.key() < other.record.key();
  }
};

// The bytes of the file that hold some records in order.
struct SortedRun {
  int64_t begin = 0;
  int64_t end = 0;
};

class RunFile {
 public:
  explicit RunFile(std::filesystem::path directory) : file_(std::move(directory), "sort") {}

  Status Append(SortRecord record) {
    pending_ += record.whole();
    return pending_.size() < kBufferBytes ? Status::OK() : Flush();
  }

  // Of the records since the last one.
  Result<SortedRun> EndRun() {
    ARROW_RETURN_NOT_OK(Flush());
    return SortedRun{std::exchange(run_begin_, size_), size_};
  }

  Status Read(int64_t offset, std::span<char> room) const { return file_.Read(offset, room); }

 private:
  Status Flush() {
    ARROW_RETURN_NOT_OK(file_.Append(pending_));
    size_ += std::ssize(pending_);
    pending_.clear();
    return Status::OK();
  }

  ScratchFile file_;
  std::string pending_;
  int64_t size_ = 0;
  int64_t run_begin_ = 0;
};

class RunReader {
 public:
  RunReader(const RunFile& file, SortedRun run) : file_(file), unread_(run) {}

  // Has no record at the end.
  const Entry& current() const { return current_; }

  Status Advance() {
    if (current_.record) position_ += current_.record.whole().size();
    current_ = {};
    if (position_ == buffer_.size() && unread_.begin == unread_.end) return Status::OK();
    ARROW_RETURN_NOT_OK(Have(SortRecord::kHeaderBytes));
    ARROW_RETURN_NOT_OK(Have(SortRecord(&buffer_[position_]).whole().size()));
    current_ = Entry::Of(SortRecord(&buffer_[position_]));
    return Status::OK();
  }

 private:
  Status Have(size_t bytes) {
    if (buffer_.size() - position_ >= bytes) return Status::OK();
    const size_t kept = buffer_.size() - position_;
    std::copy_n(buffer_.end() - kept, kept, buffer_.begin());
    position_ = 0;
    const int64_t more =
        std::min<int64_t>(std::max(bytes, kBufferBytes) - kept, unread_.end - unread_.begin);
    buffer_.resize(kept + more);
    return file_.Read(std::exchange(unread_.begin, unread_.begin + more),
                      std::span(buffer_).subspan(kept));
  }

  const RunFile& file_;
  SortedRun unread_;
  std::vector<char> buffer_;
  size_t position_ = 0;
  Entry current_;
};

// Reads several runs as one.
class RunMerger {
 public:
  Status Open(const RunFile& file, std::span<const SortedRun> runs) {
    for (const SortedRun& run : runs) {
      RunReader& reader = readers_.emplace_back(file, run);
      ARROW_RETURN_NOT_OK(reader.Advance());
      if (reader.current().record) heap_.push_back(&reader);
    }
    std::ranges::make_heap(heap_, IsLater);
    return Status::OK();
  }

  Result<SortRecord> Next() {
    if (std::exchange(has_begun_, true) && !heap_.empty()) {
      std::ranges::pop_heap(heap_, IsLater);
      ARROW_RETURN_NOT_OK(heap_.back()->Advance());
      if (heap_.back()->current().record) {
        std::ranges::push_heap(heap_, IsLater);
      } else {
        heap_.pop_back();
      }
    }
    return heap_.empty() ? SortRecord() : heap_.front()->current().record;
  }

 private:
  static bool IsLater(const RunReader* a, const RunReader* b) {
    return b->current() < a->current();
  }

  std::deque<RunReader> readers_;
  std::vector<RunReader*> heap_;
  bool has_begun_ = false;
};

// Records in memory.
struct Load {
  std::unique_ptr<char[]> bytes;
  size_t capacity = 0;
  size_t used = 0;
  std::vector<Entry> entries;

  // Old rows are often in order already, which a merge sort gains most from.
  void Sort() { std::stable_sort(entries.begin(), entries.end()); }
};

// One half of its memory is filled while another thread sorts and writes the other.
class SpillingSorter final : public Sorter {
 public:
  SpillingSorter(std::filesystem::path scratch, size_t memory_bytes, std::stop_token stop)
      : half_bytes_(memory_bytes / 2), stop_(std::move(stop)), file_(std::move(scratch)) {}

  Result<char*> Reserve(size_t bytes) override {
    if (filling_.used + filling_.entries.size() * sizeof(Entry) + bytes > half_bytes_) {
      ARROW_RETURN_NOT_OK(StartSpill());
    }
    if (filling_.used + bytes > filling_.capacity) {
      filling_.capacity = std::max(half_bytes_, bytes);
      filling_.bytes = std::make_unique_for_overwrite<char[]>(filling_.capacity);
    }
    return &filling_.bytes[std::exchange(filling_.used, filling_.used + bytes)];
  }

  void Add(SortRecord record) override {
    filling_.entries.push_back(Entry::Of(record));
    buffer_bytes_ = std::max(buffer_bytes_, record.whole().size());
  }

  Result<SortRecord> Next() override {
    if (!std::exchange(is_giving_, true)) ARROW_RETURN_NOT_OK(StartGiving());
    if (merger_) return merger_->Next();
    return given_ < filling_.entries.size() ? filling_.entries[given_++].record : SortRecord();
  }

 private:
  Status AwaitSpill() { return spill_.valid() ? spill_.get() : Status::OK(); }

  Status StartSpill() {
    if (filling_.entries.empty()) {
      filling_.used = 0;
      return Status::OK();
    }
    ARROW_RETURN_NOT_OK(AwaitSpill());
    std::swap(filling_, spilling_);
    filling_.entries.clear();
    filling_.used = 0;
    spill_ = std::async(std::launch::async, [this] {
      spilling_.Sort();
      for (const Entry& entry : spilling_.entries) ARROW_RETURN_NOT_OK(file_.Append(entry.record));
      return file_.EndRun().Value(&runs_.emplace_back());
    });
    return Status::OK();
  }

  Status StartGiving() {
    if (!spill_.valid()) {
      filling_.Sort();
      return Status::OK();
    }
    ARROW_RETURN_NOT_OK(StartSpill());
    ARROW_RETURN_NOT_OK(AwaitSpill());
    filling_ = {};
    spilling_ = {};
    const size_t most = std::max<size_t>(kAllBuffersBytes / buffer_bytes_, 2);
    while (runs_.size() > most)
      ARROW_RETURN_NOT_OK(JoinFirstRuns(std::min(most, runs_.size() - most + 1)));
    return merger_.emplace().Open(file_, runs_);
  }

  Status JoinFirstRuns(size_t count) {
    RunMerger merger;
    ARROW_RETURN_NOT_OK(merger.Open(file_, std::span(runs_).first(count)));
    while (true) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      ARROW_ASSIGN_OR_RAISE(const SortRecord record, merger.Next());
      if (!record) break;
      ARROW_RETURN_NOT_OK(file_.Append(record));
    }
    runs_.erase(runs_.begin(), runs_.begin() + count);
    return file_.EndRun().Value(&runs_.emplace_back());
  }

  size_t half_bytes_;
  std::stop_token stop_;
  size_t buffer_bytes_ = kBufferBytes;
  Load filling_;
  // These three belong to the spill while there is one.
  Load spilling_;
  RunFile file_;
  std::vector<SortedRun> runs_;
  bool is_giving_ = false;
  size_t given_ = 0;
  std::optional<RunMerger> merger_;
  std::future<Status> spill_;  // Last, so that it ends before the rest is destroyed.
};

}  // namespace

char* SortRecord::Start(char* out, std::string_view key, size_t value_bytes) {
  out = StoreBytes(out, static_cast<uint32_t>(key.size()));
  return std::ranges::copy(key, StoreBytes(out, static_cast<uint32_t>(value_bytes))).out;
}

std::unique_ptr<Sorter> MakeSorter(std::filesystem::path scratch, size_t memory_bytes,
                                   std::stop_token stop) {
  return std::make_unique<SpillingSorter>(std::move(scratch), memory_bytes, std::move(stop));
}

}  // namespace ladle
