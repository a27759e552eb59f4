// Lets DuckDB's own readers read files that are on a server, or in memory.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"
#include "fs/file_system.h"
#include "query/session.h"

namespace ladle::query {

class RemoteFiles {
 public:
  explicit RemoteFiles(Session& session) : session_(session) {}

  // Returns a path by which SQL can read the file. It has no wildcard.
  Result<std::string> Add(const Location& file, int64_t size);

  // The same for text in memory, which must last until the query has ended. Other queries may
  // be running meanwhile.
  Result<std::string> Add(std::string_view text);

  // Forgets all files. No query may be using one.
  void Clear();

  struct Table;

 private:
  Status Register();

  Session& session_;
  std::shared_ptr<Table> table_;  // Shared with DuckDB, from the first file on.
};

}  // namespace ladle::query
