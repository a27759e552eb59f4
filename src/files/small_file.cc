#include "files/small_file.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "base/local_file.h"

namespace ladle {

Result<std::string> ReadWhole(const Location& file) {
  constexpr int64_t kMostMegabytes = 64;
  if (file.IsLocal()) return ReadSmallFile(file.path);
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.Open());
  ARROW_ASSIGN_OR_RAISE(const int64_t size, At(file.url, input->GetSize()));
  if (size > kMostMegabytes << 20)
    return Error("{} is larger than {} MB; is it the right file?", file.url, kMostMegabytes);
  ARROW_ASSIGN_OR_RAISE(const auto bytes, At(file.url, input->ReadAt(0, size)));
  return bytes->ToString();
}

}  // namespace ladle
