#include "dataset/standard_streams.h"

#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/nameless_file.h"
#include "dataset/spec.h"

namespace ladle::dataset {
namespace {

constexpr size_t kPieceBytes = size_t{256} * 1024;
constexpr int kPollMillis = 100;

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

Result<int64_t> Pour(int from, int to, const std::string& name, const std::stop_token& stop) {
  std::string piece(kPieceBytes, '\0');
  for (int64_t total = 0;;) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    if (pollfd wait = {.fd = from, .events = POLLIN}; poll(&wait, 1, kPollMillis) <= 0) continue;
    const ssize_t count = read(from, piece.data(), piece.size());
    if (count == 0) return total;
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count < 0) return SystemError("cannot read " + name);
    if (!WriteAll(to, std::string_view(piece).substr(0, count)))
      return SystemError(fmt::format("cannot keep {} on disk (TMPDIR chooses where)", name));
    total += count;
  }
}

class OutputStream final : public arrow::io::OutputStream {
 public:
  static inline std::atomic<bool> is_used = false;

  using arrow::io::OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    is_used = true;
    written_ += size;
    return WriteAll(STDOUT_FILENO, {static_cast<const char*>(data), static_cast<size_t>(size)})
               ? Status::OK()
               : SystemError("cannot write to standard output");
  }
  Status Close() override {
    is_closed_ = true;
    return Status::OK();
  }
  bool closed() const override { return is_closed_; }
  Result<int64_t> Tell() const override { return written_; }

 private:
  int64_t written_ = 0;
  bool is_closed_ = false;
};

class OutputSystem final : public FileSystem {
 public:
  Result<Entry> Stat(const Location& /*place*/) override { return Refusal(); }
  Result<std::vector<Entry>> List(const Location& /*directory*/) override { return Refusal(); }
  Status MakeDirectory(const Location& /*directory*/) override { return Refusal(); }
  Status MoveTo(const Location& /*from*/, const Location& /*to*/) override { return Refusal(); }
  Status Remove(const Location& /*place*/) override { return Refusal(); }
  Result<InputFile> Open(const Location& /*file*/) override { return Refusal(); }
  Result<OutputFile> Create(const Location& /*file*/) override {
    if (OutputStream::is_used)
      return Error("the copy broke off after rows had gone to standard output; run it again");
    return std::make_shared<OutputStream>();
  }

 private:
  static Status Refusal() { return Error("standard output can only be written"); }
};

}  // namespace

Result<DataFile> SpoolPipe(const std::string& pipe, const std::filesystem::path& scratch,
                           const FileSystems& file_systems, const std::stop_token& stop) {
  static std::mutex mutex;
  static std::map<std::string, DataFile> spooled;
  const std::scoped_lock lock(mutex);
  if (const auto found = spooled.find(pipe); found != spooled.end()) return found->second;

  const bool is_standard = pipe == kStandardStream;
  const std::string name = is_standard ? "standard input" : pipe;
  // Without O_NONBLOCK, no Ctrl-C would end the wait for a writer.
  const int from = is_standard ? dup(STDIN_FILENO) : open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  if (from < 0) return SystemError("cannot open " + name);
  const int to = OpenNamelessFile(scratch);
  const Result<int64_t> size =
      to < 0 ? SystemError("cannot write in " + scratch.string()) : Pour(from, to, name, stop);
  close(from);
  ARROW_RETURN_NOT_OK(size);
  ARROW_ASSIGN_OR_RAISE(Location file, file_systems.ResolveLocal("/"));
  file.path = fmt::format("/proc/self/fd/{}", to);
  file.url = name;
  return spooled[pipe] = {.location = file, .size = *size, .has_lobs_beside = false};
}

Location StandardOutput() {
  return {std::make_shared<OutputSystem>(), "/standard output", "standard output"};
}

}  // namespace ladle::dataset
