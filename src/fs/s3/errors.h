#pragma once

#include <string>

#include "base/status.h"

namespace ladle::s3 {

// What a server answered in place of success.
struct Refusal {
  std::string server;
  int status = 0;
  std::string code;  // Such as NoSuchBucket. The answer to a HEAD has none.
  std::string message;

  // One line: the server, the cause and the remedy. Transient() if asking again may help.
  Status Explain() const;
};

}  // namespace ladle::s3
