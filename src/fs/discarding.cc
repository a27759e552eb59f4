#include "fs/discarding.h"

#include <arrow/io/memory.h>

namespace ladle {
namespace {

class Discarding : public FileSystem {
 public:
  Result<Entry> Stat(const Location& place) override {
    return Entry{.kind = Entry::Kind::kFile, .name = place.Name()};
  }
  Result<std::vector<Entry>> List(const Location&) override { return std::vector<Entry>(); }
  Status MakeDirectory(const Location&) override { return Status::OK(); }
  Status MoveTo(const Location&, const Location&) override { return Status::OK(); }
  Status Remove(const Location&) override { return Status::OK(); }
  Result<InputFile> Open(const Location& file) override {
    return Error("a rehearsal tried to read back {}; this is a fault in Ladle", file.url);
  }
  Result<OutputFile> Create(const Location&) override {
    return std::make_shared<arrow::io::MockOutputStream>();
  }
};

class OneFileInMemory final : public Discarding {
 public:
  Result<InputFile> Open(const Location&) override {
    return std::make_shared<arrow::io::BufferReader>(bytes_);
  }
  Result<OutputFile> Create(const Location&) override {
    ARROW_ASSIGN_OR_RAISE(bytes_, arrow::AllocateResizableBuffer(0));
    return std::make_shared<arrow::io::BufferOutputStream>(bytes_);
  }

 private:
  std::shared_ptr<arrow::ResizableBuffer> bytes_;
};

}  // namespace

std::shared_ptr<FileSystem> MakeDiscardingFileSystem() { return std::make_shared<Discarding>(); }

Location Nowhere(Location file) {
  file.file_system = MakeDiscardingFileSystem();
  return file;
}

std::shared_ptr<FileSystem> MakeOneFileSystem() { return std::make_shared<OneFileInMemory>(); }

}  // namespace ladle
