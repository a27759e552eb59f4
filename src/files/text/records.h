#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "files/data_file.h"
#include "files/text/bytes.h"
#include "files/text/splitter.h"
#include "files/text/window.h"

namespace ladle::text {

// Reads the records of a range, a batch at a time, as fields that are still as they were written.
class RecordReader {
 public:
  struct Options {
    Syntax syntax;
    std::vector<int> wanted;  // The positions of the fields to keep.
    size_t max_rows = 1;
    int header_lines = 0;
    int footer_lines = 0;
    // Whether the commas in a reference to a large object must be kept from ending fields.
    bool hides_lob_commas = false;
    Unpack unpack = {};  // If set, the range is the whole of a container.
    // Whether rows are being set aside, so that any number of them may be located.
    bool sets_rows_aside = false;
  };

  // Refuses a file that starts as UTF-16 or compressed data does.
  static Result<std::unique_ptr<RecordReader>> Open(const FileRange& range, Options options);

  // Reads the next batch and returns its size, which is 0 at the end. A failure carries its row.
  Result<size_t> Next();

  // These describe the latest batch.
  std::span<const Splitter::Record> records() const { return {records_.data(), rows_}; }
  Cells Column(int position) { return {columns_[position], rows_}; }
  std::string_view TextOf(size_t row) const;
  bool is_plain() const { return splitter_.is_plain(); }
  bool starts_file() const { return starts_file_; }
  // If not OK, the batch is one line that has no fields, for this reason. That is a failure of
  // Next() unless rows are set aside, and the line is sure to be the whole record.
  const Status& fault() const { return fault_; }
  // "URL line 918". Reads the file again up to there.
  std::string Locate(size_t row) const;

  RecordReader(const FileRange& range, const Options& options, Window window);

 private:
  int64_t offset() const { return window_.offset() + static_cast<int64_t>(position_); }
  Status MoveToFirstRecord(int64_t begin, const Options& options);
  Status StopBeforeFooter(const FileRange& range, Options options);
  Result<size_t> Read(size_t max_rows);
  Status Advance();
  Status Explain(Splitter::Outcome outcome) const;
  Result<bool> TakeFaultyLine();
  Result<int64_t> CountLinesBefore(int64_t offset) const;

  DataFile file_;
  // No record that starts here or later is ours.
  int64_t end_ = std::numeric_limits<int64_t>::max();
  int64_t first_record_ = -1;
  Window window_;
  size_t position_ = 0;
  Splitter splitter_;
  bool hides_lob_commas_;
  Unpack unpack_;
  bool sets_rows_aside_;
  Status fault_;

  std::vector<std::string_view> cells_;
  std::vector<std::string_view*> columns_;  // Into cells_, for each position up to the last wanted.
  std::vector<Splitter::Record> records_;
  size_t rows_ = 0;
  bool starts_file_ = false;
};

// The fields of one whole record, as they were written, in `scratch`. Otherwise, what is amiss.
Splitter::Outcome SplitLine(std::string_view line, const Syntax& syntax, Scratch& scratch,
                            std::vector<std::string_view>& fields);

}  // namespace ladle::text
