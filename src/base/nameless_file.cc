#include "base/nameless_file.h"

#include <cerrno>
#include <cstdlib>
#include <string>

#include <fcntl.h>
#include <unistd.h>

namespace ladle {

int OpenNamelessFile(const std::filesystem::path& directory) {
  constexpr int kTemporary = 020000000 | O_DIRECTORY;  // O_TMPFILE, which glibc 2.17 lacks.
  int descriptor = open(directory.c_str(), kTemporary | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return descriptor;
  std::string name = directory / "ladle-XXXXXX";
  descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

}  // namespace ladle
