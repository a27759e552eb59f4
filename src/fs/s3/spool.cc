#include "fs/s3/spool.h"

#include <algorithm>
#include <condition_variable>
#include <istream>
#include <mutex>

#include <fcntl.h>
#include <unistd.h>

#include "base/nameless_file.h"
#include "base/strings.h"

namespace ladle::s3 {
namespace {

constexpr int64_t kBlockBytes = int64_t{256} << 10;
// A part for each of eight writers. More would take a Parquet import past 256 MB.
constexpr int64_t kMostBlocks = (int64_t{40} << 20) / kBlockBytes;
// Each also costs a thread, a connection and their buffers.
constexpr int kMostSealed = 16;

using Block = std::unique_ptr<char[]>;

// Blocks are used again, since fresh memory costs more in page faults than the copy into it.
class Blocks {
 public:
  // Null if there is none, and none will soon be free.
  Block Take(bool may_wait) {
    std::unique_lock lock(mutex_);
    if (free_.empty() && made_ < kMostBlocks) {
      ++made_;
      return std::make_unique_for_overwrite<char[]>(kBlockBytes);
    }
    if (may_wait) returned_.wait(lock, [this] { return !free_.empty() || promised_ == 0; });
    if (free_.empty()) return nullptr;
    Block block = std::move(free_.back());
    free_.pop_back();
    return block;
  }

  void Promise(size_t count) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return sealed_ < kMostSealed; });
    ++sealed_;
    promised_ += count;
  }

  void GiveBack(std::vector<Block>& blocks, bool were_promised) {
    const std::scoped_lock lock(mutex_);
    if (were_promised) {
      --sealed_;
      promised_ -= blocks.size();
    }
    std::ranges::move(blocks, std::back_inserter(free_));
    returned_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Block> free_;
  int64_t made_ = 0;
  int sealed_ = 0;
  size_t promised_ = 0;  // The blocks of the sealed spools.
};

Blocks& SharedBlocks() {
  static Blocks blocks;
  return blocks;
}

}  // namespace

class Spool::Reader final : private std::streambuf, public std::iostream {
 public:
  explicit Reader(const Spool& spool) : std::iostream(this), spool_(spool) {}

 private:
  using Offset = std::streamoff;

  // A file that cannot be read ends early, and the server refuses a request that is short.
  int underflow() override {
    const int64_t in_memory = std::ssize(spool_.blocks_) * kBlockBytes;
    int64_t count = std::min(kBlockBytes - next_ % kBlockBytes, spool_.size_ - next_);
    if (count <= 0) return EOF;
    char* start = nullptr;
    if (next_ < in_memory) {
      start = spool_.blocks_[next_ / kBlockBytes].get() + next_ % kBlockBytes;
    } else {
      from_file_.resize(kBlockBytes);
      start = from_file_.data();
      count = pread(spool_.overflow_, start, count, next_ - in_memory);
      if (count <= 0) return EOF;
    }
    setg(start, start, start + count);
    next_ += count;
    return static_cast<unsigned char>(*start);
  }

  std::streampos seekoff(Offset offset, seekdir from, openmode mode) override {
    const Offset here = next_ - (egptr() - gptr());
    return seekpos(offset + (from == beg ? 0 : from == cur ? here : spool_.size_), mode);
  }

  std::streampos seekpos(std::streampos position, openmode /*mode*/) override {
    setg(nullptr, nullptr, nullptr);
    next_ = position;
    return position;
  }

  const Spool& spool_;
  int64_t next_ = 0;
  std::string from_file_;
};

Spool::~Spool() {
  SharedBlocks().GiveBack(blocks_, is_sealed_);
  if (overflow_ >= 0) close(overflow_);
}

Status Spool::Append(std::string_view bytes) {
  while (overflow_ < 0 && !bytes.empty()) {
    const int64_t used = size_ % kBlockBytes;
    if (used == 0) {
      // A small file, such as a commit's sign of life, must not queue behind the uploads.
      Block block = SharedBlocks().Take(/*may_wait=*/size_ + std::ssize(bytes) >= kBlockBytes);
      if (block == nullptr) break;
      blocks_.push_back(std::move(block));
    }
    const size_t count = bytes.copy(blocks_.back().get() + used, kBlockBytes - used);
    bytes.remove_prefix(count);
    size_ += static_cast<int64_t>(count);
  }
  return bytes.empty() ? Status::OK() : Spill(bytes);
}

Status Spool::Spill(std::string_view bytes) {
  const std::string folder = EnvironmentVariable("TMPDIR").value_or("/tmp");
  if (overflow_ < 0) overflow_ = OpenNamelessFile(folder);
  while (overflow_ >= 0 && !bytes.empty()) {
    const ssize_t count = write(overflow_, bytes.data(), bytes.size());
    if (count < 0) break;
    bytes.remove_prefix(count);
    size_ += count;
  }
  if (bytes.empty()) return Status::OK();
  return Error("{}; set TMPDIR to a folder with room",
               SystemError("cannot keep a part in " + folder).message());
}

void Spool::Seal() {
  if (!std::exchange(is_sealed_, true)) SharedBlocks().Promise(blocks_.size());
}

std::shared_ptr<std::iostream> Spool::Open() const { return std::make_shared<Reader>(*this); }

}  // namespace ladle::s3
