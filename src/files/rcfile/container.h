// Hive's RCFile: a header, and groups of rows. A group has a key, which gives the size of each
// field, and then the fields of each column in turn. Those parts are compressed one by one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "files/byte_input.h"
#include "files/data_file.h"
#include "files/text/bytes.h"

namespace ladle::rcfile {

inline constexpr std::string_view kMagic = "RCF\001";
inline constexpr std::string_view kColumnCountKey = "hive.io.rcfile.column.number";

// One column of a group.
class FieldCursor {
 public:
  // The next fields, which are padded. False if their sizes make no sense.
  bool Take(text::Cells cells);

 private:
  friend class GroupReader;

  std::string bytes_;
  std::string_view fields_;
  std::string_view sizes_;
  int64_t size_ = -1;
  int64_t repeats_ = 0;
};

class GroupReader {
 public:
  static Result<GroupReader> Open(const FileRange& range);

  size_t column_count() const { return column_count_; }

  // Goes to the next group that has rows, and returns how many. 0 at the end.
  Result<int64_t> Next();
  // The cursor lasts until the next group.
  Status Load(size_t column, FieldCursor& cursor);

  Status Damaged(std::string_view problem) const { return input_.Damaged(problem); }
  // Names a row of the range: "URL row 918". Reads the keys before the range.
  std::string Locate(int64_t row) const;

 private:
  struct Stored {
    int64_t offset = 0;
    int64_t packed_bytes = 0;
    int64_t plain_bytes = 0;
    std::string_view sizes;  // In `key_`.
  };

  Status ReadHeader();
  Result<int64_t> ReadKey(int64_t record_bytes);
  Status Unpack(int64_t packed_bytes, int64_t plain_bytes, std::string& out);

  FileRange range_;
  ByteInput input_;
  Codec codec_ = Codec::kNone;
  size_t column_count_ = 0;
  std::string marker_;
  bool is_done_ = false;
  int64_t next_group_ = 0;
  std::string key_;
  std::vector<Stored> columns_;
};

class GroupWriter {
 public:
  static Result<GroupWriter> Open(const Location& file, size_t column_count, Codec codec);

  // Call Add() for each column, and then EndRows().
  void Add(size_t column, std::span<const std::string_view> fields);
  Status EndRows(int64_t rows);

  Result<Receipt> Finish();

 private:
  struct Gathered {
    std::string bytes;
    std::string sizes;
    int64_t size = -1;
    int64_t repeats = 0;

    void EndRun();
  };

  Status Flush();
  Status Pack(std::string_view plain, std::string& out) const;

  std::shared_ptr<arrow::io::OutputStream> out_;
  Codec codec_ = Codec::kNone;
  std::string marker_;
  std::vector<Gathered> columns_;
  int64_t group_rows_ = 0;
  Receipt receipt_;
};

}  // namespace ladle::rcfile
