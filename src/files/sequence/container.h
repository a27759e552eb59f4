// Hadoop's SequenceFile: a header, and pairs of a key and a value. The values hold the rows, except
// in Sqoop 2's.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/byte_buffer.h"
#include "files/byte_input.h"
#include "files/data_file.h"

namespace ladle::sequence {

inline constexpr std::string_view kMagic = "SEQ\006";
inline constexpr std::string_view kLongClass = "org.apache.hadoop.io.LongWritable";
inline constexpr std::string_view kBytesClass = "org.apache.hadoop.io.BytesWritable";
inline constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
inline constexpr std::string_view kNullClass = "org.apache.hadoop.io.NullWritable";

struct Header {
  std::string key_class;
  std::string value_class;
  std::map<std::string, std::string> metadata;
  Codec codec = Codec::kNone;

  // Whether the values are lines of text, as Hive's and Flume's are, and not Sqoop's records.
  bool HoldsText() const { return value_class == kTextClass || value_class == kBytesClass; }
};

class ValueReader {
 public:
  static Result<ValueReader> Open(const FileRange& range);

  const Header& header() const { return header_; }

  // The next values, which are padded and last until the next call. None at the end.
  Result<std::span<const std::string_view>> Next(size_t most);

  // Before the first Next(). KeyOf() then gives the key of one of the latest values.
  void KeepKeys() { keeps_keys_ = true; }
  std::string_view KeyOf(int64_t row) const { return keys_[given_ - values_.size() + row]; }

  // Names one of the latest values: "URL row 918". Reads the file again up to the range.
  std::string Locate(int64_t row) const;

 private:
  Status ReadHeader();
  Result<std::string_view> TakeSized();
  Status Gather();
  Status PassMarker();
  Status ReadRecords();
  Status ReadBlock();
  Status ReadRuns(int64_t count, std::string& bytes, std::vector<size_t>& ends);
  Status Unpack(std::string_view packed, std::string& out) const;

  FileRange range_;
  ByteInput input_;
  Header header_;
  bool has_blocks_ = false;
  std::string marker_;
  bool is_done_ = false;
  std::string bytes_;
  std::vector<size_t> ends_;  // Of each value in `bytes_`.
  size_t given_ = 0;          // How many of those.
  bool keeps_keys_ = false;
  std::vector<std::string> keys_;  // Of those values.
  size_t key_bytes_ = 0;
  std::vector<std::string_view> values_;
  int64_t first_row_ = 0;  // Of `values_`, from the start of the range.
};

// With a codec, it compresses by block. A key is the number of its row if it is a LongWritable, and
// else an empty BytesWritable. Where the values are NullWritables, what is added are the keys.
class ValueWriter {
 public:
  static Result<ValueWriter> Open(const Location& file, const Header& header);

  // Padded room for a value. Write there, and pass the end to Add().
  char* Reserve(size_t size) { return values_.Reserve(prefix_bytes_ + size) + prefix_bytes_; }
  Status Add(const char* end);

  Result<Receipt> Finish();

 private:
  char* PutKey(char* out, int64_t row) const;
  Status Flush();
  Result<std::string> PackBlock() const;

  std::shared_ptr<arrow::io::OutputStream> out_;
  Codec codec_ = Codec::kNone;
  std::string marker_;  // With the size that announces it.
  bool adds_keys_ = false;
  int32_t key_bytes_ = 0;
  size_t prefix_bytes_ = 0;  // With no codec, each value follows its sizes and its key.
  ByteBuffer values_;
  std::string value_sizes_;
  int64_t flushed_rows_ = 0;
  Receipt receipt_;
};

}  // namespace ladle::sequence
