// The files that go with a Spark application.
#pragma once

#include <filesystem>

#include "base/status.h"

namespace ladle::spark {

struct Shipment {
  std::filesystem::path driver;
  std::filesystem::path script;   // Unpacks the archive on a worker, and starts a task.
  std::filesystem::path archive;  // The running program and its libraries.
};

// They are kept in Ladle's home, and made again only when the program has changed.
Result<Shipment> PackProgram(const std::filesystem::path& home);

}  // namespace ladle::spark
