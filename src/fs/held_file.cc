#include "fs/held_file.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <arrow/io/file.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pinned_path.h"

namespace ladle {
namespace {

constexpr rlim_t kWantedDescriptors = 1 << 18;

// Half of them are left for all else.
rlim_t RaiseLimit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised = {std::clamp(kWantedDescriptors, limit.rlim_cur, limit.rlim_max),
                         limit.rlim_max};
  return (setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised : limit).rlim_cur / 2;
}

// The local file system, but for one path.
class Holding final : public FileSystem {
 public:
  Holding(const Location& file, int descriptor)
      : inner_(file.file_system), path_(file.path), descriptor_(descriptor) {}
  ~Holding() override { close(descriptor_); }
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;

  std::string PathOf(const Location& place) const {
    return place.path == path_ ? fmt::format("/proc/self/fd/{}", descriptor_) : place.path;
  }

  Result<Entry> Stat(const Location& place) override {
    if (place.path != path_) return inner_->Stat(place);
    struct stat facts = {};
    if (fstat(descriptor_, &facts) != 0) return SystemError("cannot read " + place.url);
    return Entry{.kind = Entry::Kind::kFile,
                 .name = place.Name(),
                 .size = facts.st_size,
                 .modified_nanos = facts.st_mtim.tv_sec * 1'000'000'000 + facts.st_mtim.tv_nsec,
                 .identity = std::to_string(facts.st_ino)};
  }
  Result<InputFile> Open(const Location& file) override {
    if (file.path != path_) return inner_->Open(file);
    ARROW_ASSIGN_OR_RAISE(InputFile input,
                          At(file.url, arrow::io::ReadableFile::Open(PathOf(file))));
    return input;
  }

  bool is_local() const override { return true; }
  Result<std::vector<Entry>> List(const Location& place) override { return inner_->List(place); }
  Status MakeDirectory(const Location& place) override { return inner_->MakeDirectory(place); }
  Status MoveTo(const Location& from, const Location& to) override {
    return inner_->MoveTo(from, to);
  }
  Status Remove(const Location& place) override { return inner_->Remove(place); }
  Result<OutputFile> Create(const Location& file) override { return inner_->Create(file); }

 private:
  std::shared_ptr<FileSystem> inner_;
  std::string path_;
  int descriptor_;
};

}  // namespace

bool Hold(Location& file) {
  if (!file.IsLocal()) return false;
  static const rlim_t most = access("/proc/self/fd", X_OK) == 0 ? RaiseLimit() : 0;
  const int descriptor = OpenReachable(file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK).ValueOr(-1);
  if (descriptor < 0) return false;
  auto holding = std::make_shared<Holding>(file, descriptor);
  if (std::cmp_greater_equal(descriptor, most)) return false;
  file.file_system = std::move(holding);
  return true;
}

std::string DirectPath(const Location& file) {
  const auto* holding = dynamic_cast<const Holding*>(file.file_system.get());
  return holding == nullptr ? file.path : holding->PathOf(file);
}

}  // namespace ladle
