#include "server/log.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <string>

#include <fcntl.h>
#include <unistd.h>

namespace ladle::server {
namespace {

constexpr off_t kFullBytes = off_t{16} << 20;

std::mutex mutex;
std::filesystem::path log_file;

}  // namespace

Status LogTo(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (descriptor < 0) return SystemError("cannot write " + file.native());
  dup2(descriptor, STDOUT_FILENO);
  dup2(descriptor, STDERR_FILENO);
  close(descriptor);
  log_file = file;
  return Status::OK();
}

void Log(std::string_view message) {
  const std::time_t now = std::time(nullptr);
  std::tm local = {};
  std::array<char, 32> time = {};
  std::strftime(time.data(), time.size(), "%FT%T%z", localtime_r(&now, &local));
  std::string line = fmt::format("{} {}", time.data(), message);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  line += '\n';

  const std::scoped_lock lock(mutex);
  if (!log_file.empty() && lseek(STDERR_FILENO, 0, SEEK_END) > kFullBytes) {
    std::rename(log_file.c_str(), (log_file.native() + ".1").c_str());
    std::ignore = LogTo(log_file);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace ladle::server
