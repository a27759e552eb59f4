#pragma once

#include <string_view>

#include "base/lines.h"
#include "base/status.h"
#include "shell/session.h"

namespace ladle::shell {

Status Execute(Session& session, std::string_view line);

// Whether its first word is a command's name.
bool IsCommand(std::string_view line);
// Null unless the line starts with a command and one of its functions.
const Function* FunctionOf(std::string_view line);

// Asks the server for the names of links, jobs and connectors.
Completions Complete(const Client& client, std::string_view before);

}  // namespace ladle::shell
