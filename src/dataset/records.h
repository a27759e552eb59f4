// Finds where records end. DuckDB's CSV reader is not used, as it drops all that
// follows an unclosed quote, passes over surplus empty fields, fails on mixed line ends, and does
// not tell on which line a row was.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "dataset/spec.h"
#include "dataset/text_input.h"
#include "files/byte_buffer.h"

namespace ladle::dataset {

// With neither a separator nor a quote, each line is a record.
struct Dialect {
  char separator = kNoCharacter;
  char quote = kNoCharacter;
  bool has_backslashes = false;  // Whether they escape a quote inside quotes.
  bool is_spaced = false;        // Whether a space after a separator belongs to it.
};

struct Record {
  enum class Outcome { kWhole, kNeedsMore, kUnclosed, kTextAfterQuote };

  Outcome outcome = Outcome::kWhole;
  size_t bytes = 0;  // With its line end.
  size_t fields = 1;
  int64_t lines = 1;
};

// Looks at the front of padded `text`, which `is_last` if the file ends with it. A whole record is
// added to `plain`, if that is not null: with inner quotes doubled, no spaces around quoted fields
// and no line end.
Record ScanRecord(std::string_view text, bool is_last, const Dialect& dialect, ByteBuffer* plain);

// Where to read a file from.
struct TextStart {
  int64_t offset = 0;
  int64_t line = 1;        // The number of the line there.
  int64_t first_line = 1;  // Those before it are passed over, whatever they hold.
};

class RecordReader {
 public:
  static Result<RecordReader> Open(const FileRange& range, TextStart start,
                                   const std::string& encoding, Dialect dialect,
                                   bool passes_faults = false);

  // As ScanRecord(). Gives the number of fields, and 0 at the end.
  Result<size_t> Next(ByteBuffer* plain);

  // Whether rows are being set aside, so that a fault of one is no reason to stop.
  bool passes_faults() const { return passes_faults_; }
  // If not OK, the latest record has no fields, for this reason.
  const Status& fault() const { return fault_; }
  // The latest record as it was written, with its line end. It lasts until the next call.
  std::string_view written() const { return written_; }

  // On which the latest record starts.
  int64_t line() const { return line_; }
  // Of the next record, if the file can be read from there.
  std::optional<TextStart> NextStart() const;

 private:
  Result<size_t> Take(const Dialect& dialect, ByteBuffer* plain);
  void Pass(const Record& record);
  int64_t offset() const { return input_.offset() + static_cast<int64_t>(position_); }

  std::string url_;
  Dialect dialect_;
  TextInput input_;
  std::optional<int64_t> end_;
  size_t position_ = 0;
  int64_t line_ = 0;
  int64_t next_line_ = 1;
  bool passes_faults_ = false;
  Status fault_;
  std::string_view written_;
};

// "URL line 918"
std::string PlaceOf(std::string_view url, int64_t line);

}  // namespace ladle::dataset
