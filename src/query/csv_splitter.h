// Splits CSV that is in memory into fields, with DuckDB's reader.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "engine/connector.h"
#include "query/remote_files.h"
#include "query/session.h"

namespace ladle::query {

struct CsvSyntax {
  char separator = ',';
  std::optional<char> quote;  // It is doubled inside a value.
  size_t columns = 1;
  // Without quotes, this is NULL as an empty field is.
  std::optional<std::string> null_marker;
};

// Thread-safe. Each reader does its work on the thread that calls it.
class CsvSplitter {
 public:
  // `text` is a byte-order mark and then well-formed records that each end in LF. It must outlive
  // the reader, whose batches have the `wanted` columns as strings. At least one is wanted.
  Result<std::unique_ptr<Reader>> Split(std::string_view text, const CsvSyntax& syntax,
                                        std::span<const size_t> wanted);

 private:
  std::mutex mutex_;
  bool is_ready_ = false;
  Session session_;
  RemoteFiles files_{session_};
};

}  // namespace ladle::query
