// Lets DuckDB's own readers read files that are on a server.
#pragma once

#include <memory>
#include <string>

#include "base/status.h"
#include "fs/file_system.h"
#include "query/session.h"

namespace ladle::query {

class RemoteFiles {
 public:
  explicit RemoteFiles(Session& session) : session_(session) {}

  // Returns a path by which SQL can read the file. It has no wildcard.
  Result<std::string> Add(const Location& file, int64_t size);

  // Forgets all files. No query may be using one.
  void Clear();

  struct Table;

 private:
  Session& session_;
  std::shared_ptr<Table> table_;  // Shared with DuckDB, from the first file on.
};

}  // namespace ladle::query
