#include "fs/whole_file.h"

#include <arrow/buffer.h>

#include "base/local_file.h"
#include "base/pinned_path.h"
#include "engine/run.h"

namespace ladle {

Result<std::string> ReadWhole(const Location& file) {
  if (file.IsLocal()) return ReadReachableFile(file.path);  // It may be a pipe.
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.Open());
  ARROW_ASSIGN_OR_RAISE(const int64_t size, input->GetSize());
  ARROW_RETURN_NOT_OK(CheckSmallText(file.url, "", size));
  ARROW_ASSIGN_OR_RAISE(const auto bytes, input->ReadAt(0, size));
  ARROW_RETURN_NOT_OK(CheckSmallText(file.url, std::string_view(*bytes), size));
  return bytes->ToString();
}

Status WriteWhole(const Location& file, std::string_view bytes) {
  ARROW_ASSIGN_OR_RAISE(const auto stream, file.Create());
  ARROW_RETURN_NOT_OK(stream->Write(bytes));
  return stream->Close();
}

Status ReplaceWhole(const Location& file, std::string_view bytes) {
  const Location hidden = file.Parent().Child(".ladle-writing-" + NewRunId());
  Status status = WriteWhole(hidden, bytes);
  if (status.ok()) status = hidden.MoveTo(file);
  if (!status.ok()) std::ignore = hidden.Remove();
  return status;
}

}  // namespace ladle
