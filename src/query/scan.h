// Readers as a table in DuckDB's SQL.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "query/remote_files.h"
#include "query/session.h"
#include "values/type.h"

namespace ladle::query {

struct Scan {
  // What one thread reads at a time.
  struct Part {
    // Shows in the column `tag` of each of the part's rows.
    int64_t tag = 0;
    // Its reader gives the columns whose indexes are `wanted`, in that order. May be called on any
    // thread, and more than once.
    std::function<Result<std::unique_ptr<Reader>>(std::vector<int> wanted)> open;
  };

  Schema schema;
  std::vector<Part> parts;
  // A guess, by which DuckDB orders joins.
  int64_t rows = 0;
  // With one, an aggregate such as collect_list sees the rows in their order.
  int64_t most_threads = 1;
};

// Parts are read in parallel, except where the order of their rows would show.
class Scans {
 public:
  explicit Scans(Session& session) : session_(session), remote_files_(session) {}
  Scans(const Scans&) = delete;
  Scans& operator=(const Scans&) = delete;

  // Returns an item for a FROM clause. Its columns are `tag`, then c0, c1, ...
  Result<std::string> Add(Scan scan);

  RemoteFiles& remote_files() { return remote_files_; }

  // Forgets all scans and files. No query may be using one.
  void Clear() {
    scans_.clear();
    remote_files_.Clear();
  }

 private:
  Status Register();

  Session& session_;
  RemoteFiles remote_files_;
  bool registered_ = false;
  std::deque<Scan> scans_;
};

}  // namespace ladle::query
