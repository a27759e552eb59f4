// Where the lines of a conversation come from: a terminal, or a pipe.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ladle {

struct Line {
  enum class Outcome { kRead, kAbandoned, kEnd };

  Outcome outcome = Outcome::kEnd;
  std::string text;  // With its line feed.
};

struct Question {
  std::string prompt;
  // A terminal offers it for editing. From a pipe, an empty line stands for it.
  std::string suggestion;
  bool is_secret = false;  // What is typed then shows as stars.
};

class Lines {
 public:
  virtual ~Lines() = default;

  virtual Line Read(const std::string& prompt) = 0;
  // An answer is neither completed nor remembered.
  virtual Line Ask(const Question& question) = 0;

  // Oldest first.
  virtual std::vector<std::string> Remembered() const { return {}; }
  virtual void Forget() {}
};

// The words that could take the place of a line's bytes from `start` to the cursor.
struct Completions {
  size_t start = 0;
  std::vector<std::string> words;
};

struct TerminalOptions {
  std::filesystem::path history_file;
  // Such a line is not remembered.
  std::function<bool(std::string_view line)> is_secret;
  // Tab calls it with the text on each side of the cursor. Without it, a tab is only a tab.
  std::function<Completions(std::string_view before, std::string_view after)> complete;
  // Whether it is also only a tab where it indents a line, or comes amid pasted text.
  bool takes_tabs = false;
};

// With editing and history. Ctrl-C abandons the line.
std::unique_ptr<Lines> TerminalLines(TerminalOptions options);

// From a pipe or a file. As in Hive, each line shows on standard output after its prompt, as
// `shown` has it if that is given.
std::unique_ptr<Lines> EchoedLines(std::function<std::string(std::string_view)> shown = nullptr);

}  // namespace ladle
