// Where lines come from when there is neither -e nor -f.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ladle::hive_cli {

struct Line {
  enum class Outcome { kRead, kAbandoned, kEnd };

  Outcome outcome = Outcome::kEnd;
  std::string text;  // With its line feed.
};

class Lines {
 public:
  virtual ~Lines() = default;
  virtual Line Read(const std::string& prompt) = 0;
};

// With editing and history. Ctrl-C abandons the line. A line that `is_secret` is not remembered.
using LineTest = bool (*)(std::string_view line);
std::unique_ptr<Lines> TerminalLines(std::filesystem::path history_file,
                                     LineTest is_secret = nullptr);

// From a pipe or a file. As in Hive, each line shows on standard output after its prompt.
std::unique_ptr<Lines> EchoedLines();

}  // namespace ladle::hive_cli
