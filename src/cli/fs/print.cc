// -cat, -text, -head and -tail.
#include <algorithm>
#include <chrono>
#include <thread>

#include <arrow/buffer.h>

#include "cli/fs/commands.h"
#include "files/display/display.h"
#include "values/numbers.h"

namespace ladle::fs_shell {
namespace {

// What -head and -tail show.
constexpr int64_t kGlimpseBytes = 1024;

// As in Hadoop, its path is no pattern.
Result<Item> TheFile(const Shell& shell) {
  ARROW_ASSIGN_OR_RAISE(Item file, shell.Look(shell.operands().front()));
  if (!file.exists()) return file.Missing();
  if (file.is_directory()) return file.Problem("Is a directory");
  return file;
}

}  // namespace

Status Concatenate(Shell& shell) {
  return shell.ForEachMatch([](const Item& file) { return ReadAll(file, Print); });
}

Status Text(Shell& shell) {
  return shell.ForEachMatch([](const Item& file) {
    return file.entry.is_file() ? Display({file.location, file.size()}, Print)
                                : ReadAll(file, Print);
  });
}

Status Head(Shell& shell) {
  ARROW_ASSIGN_OR_RAISE(const Item file, TheFile(shell));
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.location.Open());
  ARROW_ASSIGN_OR_RAISE(const auto bytes, input->ReadAt(0, kGlimpseBytes));
  return Print(std::string_view(*bytes));
}

Status Tail(Shell& shell) {
  const std::optional<int64_t> pause_millis = ParseInteger(shell.ValueOf("s").value_or("5000"));
  if (pause_millis.value_or(-1) < 0)
    return shell.Misuse(Error("-s takes a number of milliseconds"));
  ARROW_ASSIGN_OR_RAISE(const Item file, TheFile(shell));
  for (int64_t offset = std::max<int64_t>(file.size() - kGlimpseBytes, 0);;) {
    ARROW_ASSIGN_OR_RAISE(const InputFile input, file.location.Open());
    ARROW_RETURN_NOT_OK(input->Seek(offset));
    ARROW_RETURN_NOT_OK(ReadPieces(*input, file.location.url, [&](std::string_view piece) {
      offset += std::ssize(piece);
      return Print(piece);
    }));
    if (!shell.Has("f")) return Status::OK();
    ARROW_RETURN_NOT_OK(Flush());
    std::this_thread::sleep_for(std::chrono::milliseconds(*pause_millis));
  }
}

}  // namespace ladle::fs_shell
