#include "files/orc/library.h"

#include <cstdlib>
#include <new>
#include <ostream>
#include <string_view>

#include "base/strings.h"
#include "files/read_ahead.h"

namespace ladle::orc_file {
namespace {

void Check(const Status& status) {
  if (!status.ok()) throw Thrown(status);
}

// ORC has no checksums, and liborc allocates and clears whatever size a damaged file claims.
class WaryPool final : public orc::MemoryPool {
 public:
  char* malloc(uint64_t size) override {
    constexpr uint64_t kMostBytes = uint64_t{1} << 30;
    if (size > kMostBytes)
      throw orc::ParseError("a part of it claims more than the limit of 1 GiB");
    void* const bytes = std::malloc(size + 1);
    if (bytes == nullptr) throw std::bad_alloc();
    return static_cast<char*>(bytes);
  }
  void free(char* bytes) override { std::free(bytes); }
};

class Input final : public orc::InputStream {
 public:
  explicit Input(const DataFile& file) : url_(file.location.url), size_(file.size) {
    Check(OpenColumnar(file).Value(&file_));
  }

  uint64_t getLength() const override { return size_; }
  uint64_t getNaturalReadSize() const override { return kInputBufferBytes; }
  const std::string& getName() const override { return url_; }

  void read(void* out, uint64_t size, uint64_t offset) override {
    int64_t count = -1;
    if (offset <= size_ && size <= size_ - offset) {
      Check(At(url_, file_->ReadAt(offset, size, out)).Value(&count));
    }
    if (std::cmp_not_equal(count, size)) throw orc::ParseError("a part of it lies past its end");
  }

 private:
  std::string url_;
  uint64_t size_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
};

// liborc writes each stream of a stripe on its own, and many of them are tiny.
class Output final : public orc::OutputStream {
 public:
  explicit Output(const Location& file) : url_(file.url) { Check(file.Create().Value(&file_)); }

  uint64_t getLength() const override { return size_; }
  uint64_t getNaturalWriteSize() const override { return kBufferBytes; }
  const std::string& getName() const override { return url_; }

  void write(const void* bytes, size_t size) override {
    size_ += size;
    buffer_.append(static_cast<const char*>(bytes), size);
    if (buffer_.size() >= kBufferBytes) flush();
  }
  void flush() override {
    Check(file_->Write(buffer_));
    buffer_.clear();
  }
  void close() override {
    flush();
    Check(file_->Close());
  }

 private:
  static constexpr size_t kBufferBytes = size_t{256} * 1024;

  std::string url_;
  std::shared_ptr<arrow::io::OutputStream> file_;
  std::string buffer_;
  uint64_t size_ = 0;
};

}  // namespace

Status Explain(const std::exception& thrown, const Location& file, std::string_view likely) {
  const std::string_view words = SplitOn(thrown.what(), '\n').front();
  // liborc does not export the class of this one.
  if (words.starts_with("Time zone file ")) {
    return Error("{} has timestamps, which need their zone's rules: {}", file.url, words);
  }
  return Error("{} {}: {}", file.url, likely, words);
}

std::unique_ptr<orc::Reader> OpenInput(const DataFile& file) {
  static WaryPool pool;
  // liborc would only print a warning of a version that it does not know, and go on.
  thread_local std::ostream nowhere(nullptr);
  auto reader = orc::createReader(std::make_unique<Input>(file),
                                  orc::ReaderOptions().setMemoryPool(pool).setErrorStream(nowhere));
  if (const orc::FileVersion version = reader->getFormatVersion();
      version != orc::FileVersion::v_0_11() && version != orc::FileVersion::v_0_12()) {
    throw orc::ParseError("it claims the unknown version " + version.toString());
  }
  return reader;
}

std::unique_ptr<orc::OutputStream> OpenOutput(const Location& file) {
  return std::make_unique<Output>(file);
}

}  // namespace ladle::orc_file
