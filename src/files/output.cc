#include "files/output.h"

#include <utility>

#include <unistd.h>

namespace ladle {

Status WriteWhole(const Location& file, std::string_view bytes) {
  ARROW_ASSIGN_OR_RAISE(const auto stream, file.Create());
  ARROW_RETURN_NOT_OK(stream->Write(bytes));
  return stream->Close();
}

Status ReplaceWhole(const Location& file, std::string_view bytes) {
  const Location hidden = file.Parent().Child(fmt::format(".ladle-writing-{}", getpid()));
  Status status = WriteWhole(hidden, bytes);
  if (status.ok()) status = hidden.MoveTo(file);
  if (!status.ok()) std::ignore = hidden.Remove();
  return status;
}

}  // namespace ladle
