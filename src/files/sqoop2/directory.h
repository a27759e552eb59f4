// A directory of Sqoop 2's files, as a Source and as a Sink.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "files/sqoop2/spec.h"
#include "fs/file_system.h"
#include "values/rules.h"

namespace ladle::sqoop2_files {

// Reads the files that are there now, each in its own format. It gives the Sink's columns; or if
// that has none, those of its Parquet files, or else LinesSchema().
Result<std::unique_ptr<Source>> OpenSource(const Location& directory, SourceSpec spec,
                                           const Journal& journal, Rules rules,
                                           const std::stop_token& stop);

// One column, which holds the lines of CSV.
inline Schema LinesSchema() {
  return {{.name = "line", .type = Type::Of(Kind::kString), .declared = "a line of Sqoop 2's CSV"}};
}

struct Target : TargetSpec {
  Location directory;
  std::string table;  // Names the records of Parquet. May be empty.
  bool needs_exact_times = false;
  // Sees the columns of an append. Refuses them, or gives a step to follow the directory's own.
  std::function<Result<Step>(const Schema& columns)> admit;
};

std::unique_ptr<Sink> MakeSink(Target target, Rules rules);

}  // namespace ladle::sqoop2_files
