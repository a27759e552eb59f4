#include "cli/hive/programs.h"

#include <csignal>

#include "base/child_process.h"
#include "base/interrupt.h"

namespace ladle::hive_cli {

Result<int> RunProgram(std::vector<std::string> words) {
  if (words.empty()) return Error("! needs a command after it");
  const InterruptScope interrupts;
  ARROW_ASSIGN_OR_RAISE(const auto child,
                        ChildProcess::Start({.program = words[0], .words = std::move(words)}));
  const int code = child->Wait();
  return interrupts.token().stop_requested() ? 128 + SIGINT : code;
}

}  // namespace ladle::hive_cli
