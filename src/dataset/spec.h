// Files that name their own columns, as `copy` and `verify` read and write them. Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/write_mode.h"
#include "files/format.h"
#include "values/type.h"

namespace ladle::dataset {

enum class FileKind { kCsv, kJsonLines, kParquet, kOrc, kAvro };

constexpr bool IsText(FileKind kind) { return kind <= FileKind::kJsonLines; }
std::string_view NameOf(FileKind kind);
std::string_view SuffixOf(FileKind kind);
// Takes a suffix without its dot, in any letter case.
Result<FileKind> KindNamed(std::string_view name);
// What stands between the last dot and any codec's extension, in lower case.
std::string SuffixOfFile(std::string_view path);
std::optional<FileKind> KindOfFile(std::string_view path);
constexpr bool NamesTabs(std::string_view suffix) { return suffix == "tsv" || suffix == "tab"; }

// In the place of a path, for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

// As a separator or a quote, it is never met inside a line.
inline constexpr char kNoCharacter = '\n';

// What is unset is found out from each file.
struct CsvOptions {
  std::optional<char> separator;
  std::optional<char> quote;
  bool has_backslashes = false;
  std::optional<int64_t> skipped_lines;
  std::optional<bool> has_header;
  std::vector<std::string> names;
  std::optional<std::string> null_marker;
  bool keeps_empty_rows = false;

  bool operator==(const CsvOptions& other) const = default;
};

enum class DateOrder { kUnknown, kDayFirst, kMonthFirst };

struct Spelling {
  DateOrder date_order = DateOrder::kUnknown;
  bool decimal_comma = false;

  bool operator==(const Spelling& other) const = default;
};

// What a source that was to `guess_early` fails with, if a later value does not survive the guess.
inline Status WrongGuess() { return Status::TypeError("the first rows were not like the rest"); }
inline bool IsWrongGuess(const Status& status) { return status.IsTypeError(); }

struct SourceSpec {
  std::string path;  // A file, a directory or a glob, as typed.
  std::optional<FileKind> kind;
  std::vector<std::string> columns;  // Empty for all.
  // The rest is for text.
  std::string encoding;  // Empty for UTF-8.
  CsvOptions csv;
  Spelling spelling;
  Schema types;  // They beat the target's, and any guess.
};

struct TargetSpec {
  std::string path;  // As typed.
  FileKind kind = FileKind::kCsv;
  Codec codec = Codec::kNone;
  // Whether a path that does not exist becomes a file, rather than a directory.
  bool names_file = false;
  WriteMode mode = WriteMode::kCreate;
  std::vector<std::string> partition_by;
  char separator = ',';
  bool has_header = true;
  bool keeps_empty_rows = false;
};

}  // namespace ladle::dataset
