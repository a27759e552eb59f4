// Other programs, started without a shell.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "base/status.h"

namespace ladle {

// Runs the very program that is running, even if its file has been replaced.
inline constexpr const char* kThisProgram = "/proc/self/exe";

// An open file or pipe, closed when destroyed. Children do not inherit it unless it is given.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

struct Pipe {
  static Result<Pipe> Open();

  Descriptor reading;
  Descriptor writing;
};

// Hands on each piece that arrives, until the last writer has closed its end.
Status ReadToEnd(const Descriptor& from, const std::function<Status(std::string_view)>& take);

// Splits a command at spaces outside quotes, and drops the quotes.
std::vector<std::string> SplitWords(std::string_view text);

struct Launch {
  static constexpr int kInherit = -1;
  static constexpr int kNothing = -2;  // /dev/null.

  std::string program;                   // A path, or a name to look for on PATH.
  std::vector<std::string> words;        // Its name, and then its arguments.
  std::vector<std::string> environment;  // Each NAME=VALUE is laid over this process's.
  int input = kNothing;
  int output = kInherit;
  int errors = kInherit;
};

class ChildProcess {
 public:
  static Result<std::unique_ptr<ChildProcess>> Start(Launch launch);
  // Kills it, unless it has been waited for.
  ~ChildProcess();

  // From any thread. Does nothing once it has ended.
  void Signal(int signal);
  // Its exit code, or 128 plus the signal that ended it. Call it once.
  int Wait();

 private:
  explicit ChildProcess(pid_t id) : id_(id) {}

  std::mutex mutex_;
  pid_t id_;  // 0 once the system may give the number to another.
};

}  // namespace ladle
