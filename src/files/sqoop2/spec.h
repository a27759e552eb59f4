// A directory as Sqoop 2's HDFS connector reads and writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "files/format.h"
#include "fs/hadoop_configuration.h"

namespace ladle::sqoop2_files {

// The first two hold Sqoop 2's CSV.
enum class Container { kText, kSequenceFile, kParquet };

struct Csv {
  std::string null_marker = "NULL";
};

// How far earlier runs have read a directory.
struct Watermark {
  std::optional<int64_t> newest_millis;
  // The files that were there. Any other is new, however old it is.
  std::optional<std::string> seen;

  // As an Increment carries it. Both parts are set.
  static Watermark Parse(std::string_view text);
  std::string Text() const;
};

struct SourceSpec {
  std::string path;
  Properties configuration;  // Laid over the machine's.
  Csv csv;
  std::optional<Watermark> new_since;
  // Whether CSV may be given line by line, where the Sink has no columns.
  bool may_give_lines = true;
};

struct TargetSpec {
  std::string path;
  Container container = Container::kText;
  Codec codec = Codec::kNone;
  Csv csv;
  bool append = false;
  // If not, a split with no rows leaves no file, unless there would be none.
  bool keeps_empty_files = true;
  std::optional<int> most_writers;
};

}  // namespace ladle::sqoop2_files
