#include "base/child_process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/strings.h"

namespace ladle {
namespace {

std::vector<char*> PointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> OverOwnEnvironment(const std::vector<std::string>& given) {
  std::vector<std::string> all = given;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view own = *entry;
    const std::string_view name = own.substr(0, own.find('=') + 1);
    if (std::ranges::none_of(given, [&](const auto& other) { return other.starts_with(name); }))
      all.emplace_back(own);
  }
  return all;
}

void Connect(posix_spawn_file_actions_t& files, int stream, int given) {
  if (given == Launch::kNothing) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  } else if (given != Launch::kInherit) {
    posix_spawn_file_actions_adddup2(&files, given, stream);
  }
}

// What Ladle ignores or blocks, the child must not inherit.
void ResetSignals(posix_spawnattr_t& attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGTERM}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
}

}  // namespace

std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) <= ' ') {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const size_t close = text[i] == '\'' || text[i] == '"' ? text.find(text[i], i + 1) : text.npos;
    if (close == text.npos) {
      words.back() += text[i];
    } else {
      words.back() += text.substr(i + 1, close - i - 1);
      i = close;
    }
  }
  return words;
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor old(std::exchange(number_, std::exchange(other.number_, -1)));
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<Pipe> Pipe::Open() {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("cannot make a pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Status ReadToEnd(const Descriptor& from, const std::function<Status(std::string_view)>& take) {
  std::string buffer(size_t{64} << 10, '\0');
  while (true) {
    const ssize_t size = read(from.number(), buffer.data(), buffer.size());
    if (size == 0) return Status::OK();
    if (size > 0) {
      ARROW_RETURN_NOT_OK(take(std::string_view(buffer).substr(0, size)));
    } else if (errno != EINTR) {
      return SystemError("cannot read a program's output");
    }
  }
}

Result<std::unique_ptr<ChildProcess>> ChildProcess::Start(Launch launch) {
  std::vector<std::string> environment = OverOwnEnvironment(launch.environment);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  ResetSignals(attributes);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  Connect(files, STDIN_FILENO, launch.input);
  Connect(files, STDOUT_FILENO, launch.output);
  Connect(files, STDERR_FILENO, launch.errors);

  pid_t id = 0;
  const int failure = posix_spawnp(&id, launch.program.c_str(), &files, &attributes,
                                   PointersTo(launch.words).data(), PointersTo(environment).data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  errno = failure;
  if (failure != 0) return SystemError("cannot run " + Shown(launch.program));
  return std::unique_ptr<ChildProcess>(new ChildProcess(id));
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  Wait();
}

void ChildProcess::Signal(int signal) {
  const std::scoped_lock lock(mutex_);
  if (id_ != 0) kill(id_, signal);
}

int ChildProcess::Wait() {
  // The number stays taken until the child is reaped, so Signal() never reaches a stranger.
  siginfo_t ending = {};
  while (waitid(P_PID, id_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  const std::scoped_lock lock(mutex_);
  waitpid(std::exchange(id_, 0), nullptr, 0);
  return ending.si_code == CLD_EXITED ? ending.si_status : 128 + ending.si_status;
}

}  // namespace ladle
