// Filling in a link or a job: by questions, or from the options of a command.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "shell/session.h"
#include "sqoop2/model.h"

namespace ladle::shell {

// One of the parts that a Validation has.
struct Part {
  std::string_view prefix;  // Of its options: link, from, to or driver.
  sqoop2::Forms& forms;
  sqoop2::Resources resources;
};

enum class Purpose { kCreate, kUpdate, kClone };

struct Draft {
  Purpose purpose;
  Names kind;
  std::string& name;
  std::vector<Part> parts;
  std::function<Result<sqoop2::Validation>()> save;
};

// Asks, unless there are `options` or this is a script. On a terminal it asks again for as long as
// the server refuses. Gives kOk or kWarning, and prints the warnings.
Result<sqoop2::Severity> FillAndSave(const Session& session, Draft& draft,
                                     std::span<const std::string> options);

// What `text` means for this input as an option's value. Empty text is null, but for a string.
Result<sqoop2::InputValue> ParseValue(const sqoop2::Input& input, std::string_view text);

}  // namespace ladle::shell
