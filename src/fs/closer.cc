#include "fs/closer.h"

#include <utility>

namespace ladle {
namespace {

// Together these bound what the files hold in memory.
constexpr size_t kMostPending = 16;
constexpr int64_t kSmallBytes = int64_t{1} << 20;

}  // namespace

class Closer::Output final : public arrow::io::OutputStream {
 public:
  Output(Closer& closer, OutputFile file) : closer_(closer), file_(std::move(file)) {}

  using OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    if (closed()) return Error("a file was written after its end; this is a fault in Ladle");
    size_ += size;
    return file_->Write(data, size);
  }

  Status Close() override {
    if (closed()) return Status::OK();
    OutputFile file = std::exchange(file_, nullptr);
    if (size_ > kSmallBytes) return file->Close();
    ARROW_RETURN_NOT_OK(closer_.WaitUntil(kMostPending - 1));
    closer_.pending_.push_back(
        std::async(std::launch::async, [file = std::move(file)] { return file->Close(); }));
    return Status::OK();
  }

  Status Abort() override {
    return closed() ? Status::OK() : std::exchange(file_, nullptr)->Abort();
  }
  bool closed() const override { return file_ == nullptr; }
  Result<int64_t> Tell() const override { return size_; }

 private:
  Closer& closer_;
  OutputFile file_;
  int64_t size_ = 0;
};

// It has just one file.
class Closer::Files final : public FileSystem {
 public:
  Files(Closer& closer, Location file) : closer_(closer), file_(std::move(file)) {}

  Result<Entry> Stat(const Location&) override { return file_.Stat(); }
  Result<std::vector<Entry>> List(const Location&) override { return file_.List(); }
  Status MakeDirectory(const Location&) override { return file_.MakeDirectory(); }
  Status MoveTo(const Location&, const Location& to) override { return file_.MoveTo(to); }
  Status Remove(const Location&) override { return file_.Remove(); }
  Result<InputFile> Open(const Location&) override { return file_.Open(); }
  Result<OutputFile> Create(const Location&) override {
    ARROW_ASSIGN_OR_RAISE(OutputFile output, file_.Create());
    return std::make_shared<Output>(closer_, std::move(output));
  }

 private:
  Closer& closer_;
  Location file_;
};

Location Closer::Attend(Location file) {
  if (!file.IsLocal()) file.file_system = std::make_shared<Files>(*this, file);
  return file;
}

Status Closer::WaitUntil(size_t most_pending) {
  while (pending_.size() > most_pending) {
    const Status closed = pending_.front().get();
    pending_.pop_front();
    ARROW_RETURN_NOT_OK(closed);
  }
  return Status::OK();
}

}  // namespace ladle
