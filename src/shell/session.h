// What the commands share, and how each is declared.
#pragma once

#include <chrono>
#include <span>
#include <string_view>
#include <vector>

#include "base/lines.h"
#include "base/status.h"
#include "shell/client.h"
#include "shell/words.h"

namespace ladle::shell {

struct Session {
  Client client;
  bool verbose = false;
  std::chrono::milliseconds poll_timeout = std::chrono::seconds(10);
  Lines* lines = nullptr;  // Null in a script.
  // Whether somebody reads the questions. Answers from a pipe cannot be put right.
  bool is_terminal = false;
  bool was_warned = false;  // By the server, about what the latest command saved.
  bool has_quit = false;
};

// Such as `show link`. The parser, the help and the completion all read this.
struct Function {
  std::string_view command;
  std::string_view name;
  std::string_view help;
  std::vector<Option> options;
  // The message of a failure is shown as it is. It is empty if all has been said.
  Status (*run)(Session&, const Given&);
  bool has_form = false;
};

std::vector<Function> SettingFunctions();
std::vector<Function> ObjectFunctions();
std::vector<Function> RunFunctions();
std::vector<Function> RoleFunctions();

// Whole lines, on standard output.
void Say(std::string_view text);
// The same, on standard error.
void Complain(std::string_view text);

}  // namespace ladle::shell
