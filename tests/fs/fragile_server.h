// A stand-in for HDFS or S3 over a local folder, at whose every change a test can step in.
#pragma once

#include <filesystem>
#include <functional>

#include <arrow/io/file.h>
#include <fcntl.h>
#include <unistd.h>

#include "fs/local.h"

namespace ladle {

class FragileServer final : public FileSystem {
 public:
  explicit FragileServer(bool has_renames) : has_renames_(has_renames) {}

  // Called before and after each change. A failure after it is an answer that got lost.
  std::function<Status()> moment = [] { return Status::OK(); };
  // Nothing may be moved to this URL.
  std::string forbidden;

  bool has_renames() const override { return has_renames_; }
  Result<Entry> Stat(const Location& place) override { return local_->Stat(place); }
  Result<std::vector<Entry>> List(const Location& place) override { return local_->List(place); }
  Result<InputFile> Open(const Location& file) override { return local_->Open(file); }

  Status MakeDirectory(const Location& directory) override {
    return Change([&] { return local_->MakeDirectory(directory); });
  }

  Status MoveTo(const Location& from, const Location& to) override {
    if (to.url == forbidden) return Error("permission denied");
    if (has_renames_) {
      return Change([&] {
        return std::filesystem::is_directory(to.path) ? Error("{} is in the way", to.url)
                                                      : local_->MoveTo(from, to);
      });
    }
    ARROW_RETURN_NOT_OK(Change([&] {
      std::error_code error;
      std::filesystem::create_directories(to.Parent().path, error);
      std::filesystem::remove(to.path, error);
      std::filesystem::copy_file(from.path, to.path, error);
      return error ? Error("cannot copy {}", from.url) : Status::OK();
    }));
    return Remove(from);
  }

  Status Remove(const Location& place) override {
    if (!has_renames_ && std::filesystem::is_directory(place.path)) {
      ARROW_ASSIGN_OR_RAISE(const auto files, place.ListTree());
      for (const Entry& file : files) ARROW_RETURN_NOT_OK(Remove(place.Child(file.name)));
      // What has come since the listing stays.
      if (!place.ListTree()->empty()) return Status::OK();
      ARROW_RETURN_NOT_OK(local_->Remove(place));
      return Change([] { return Status::OK(); });
    }
    return Change([&] { return local_->Remove(place); });
  }

  // It is empty for a moment, as on HDFS.
  Result<OutputFile> Create(const Location& file) override {
    OutputFile output;
    ARROW_RETURN_NOT_OK(Change([&] {
      if (!has_renames_) ARROW_RETURN_NOT_OK(local_->MakeDirectory(file.Parent()));
      return arrow::io::FileOutputStream::Open(file.path).Value(&output);
    }));
    return output;
  }

  Result<bool> CreateNew(const Location& file, std::string_view bytes) override {
    int descriptor = -1;
    Status status = Change([&] {
      descriptor = open(file.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
      return descriptor >= 0 || errno == EEXIST ? Status::OK() : SystemError(file.url);
    });
    if (descriptor >= 0) {
      if (write(descriptor, bytes.data(), bytes.size()) < 0) status = SystemError(file.url);
      close(descriptor);
    }
    ARROW_RETURN_NOT_OK(status);
    return descriptor >= 0;
  }

 private:
  Status Change(const std::function<Status()>& change) const {
    ARROW_RETURN_NOT_OK(moment());
    ARROW_RETURN_NOT_OK(change());
    return moment();
  }

  bool has_renames_;
  std::shared_ptr<FileSystem> local_ = LocalFileSystem();
};

}  // namespace ladle
