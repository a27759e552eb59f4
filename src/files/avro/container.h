// Avro's object container: a header, and blocks of encoded records.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/byte_input.h"
#include "files/data_file.h"

namespace ladle::avro {

inline constexpr std::string_view kMagic = "Obj\001";
inline constexpr const char* kSchemaKey = "avro.schema";
// Hive's: the zone in which its timestamps are to be shown.
inline constexpr const char* kWriterZoneKey = "writer.time.zone";
// Hive's: "false" if its days before 1582-10-15 are those of the Julian calendar.
inline constexpr const char* kProlepticKey = "writer.proleptic";

using Metadata = std::map<std::string, std::string>;

// Takes Avro's name or Hadoop's. Refuses a codec that Avro does not have.
Result<Codec> CodecFor(std::string_view name);

class BlockReader {
 public:
  static Result<BlockReader> Open(const FileRange& range);

  // Empty if the header has no such key.
  std::string Note(const std::string& key) const { return FindNote(key).value_or(""); }
  std::optional<std::string> FindNote(const std::string& key) const;

  bool at_end() const { return input_.offset() >= end_; }
  // Appends the next block's records, and returns their number.
  Result<int64_t> Next(std::string& records);

  Status Damaged(std::string_view problem) const { return input_.Damaged(problem); }

 private:
  Status ReadHeader();

  ByteInput input_;
  int64_t end_ = 0;
  Metadata metadata_;
  std::string marker_;
  Codec codec_ = Codec::kNone;
};

class BlockWriter {
 public:
  static Result<BlockWriter> Open(const Location& file, Metadata metadata, Codec codec);

  Status Write(int64_t count, std::string_view records);
  Result<Receipt> Finish();

 private:
  std::shared_ptr<arrow::io::OutputStream> out_;
  Codec codec_ = Codec::kNone;
  std::string marker_;
  std::string packed_;
  Receipt receipt_;
};

}  // namespace ladle::avro
