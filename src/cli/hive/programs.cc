#include "cli/hive/programs.h"

#include <csignal>

#include "base/child_process.h"
#include "base/interrupt.h"

namespace ladle::hive_cli {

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

Result<int> RunProgram(std::vector<std::string> words) {
  if (words.empty()) return Error("! needs a command after it");
  const InterruptScope interrupts;
  ARROW_ASSIGN_OR_RAISE(const auto child,
                        ChildProcess::Start({.program = words[0], .words = std::move(words)}));
  const int code = child->Wait();
  return interrupts.token().stop_requested() ? 128 + SIGINT : code;
}

}  // namespace ladle::hive_cli
