#include "files/orc/writer.h"

#include <algorithm>
#include <map>
#include <utility>

#include <malloc.h>

#include "base/strings.h"
#include "files/codec.h"
#include "files/orc/encoder.h"
#include "files/orc/library.h"
#include "values/conversion.h"
#include "values/rejection.h"

namespace ladle {
namespace {

constexpr std::string_view kFailure = "cannot be written as ORC";

constexpr uint64_t kFewColumns = 32;
// A stripe waits in memory, compressed, until it is whole.
constexpr uint64_t kStripeBytes = uint64_t{8} << 20;

// Each column has several streams, and each of those has several buffers of this size.
uint64_t BlockBytes(uint64_t columns) { return (columns > kFewColumns ? 16 : 64) * uint64_t{1024}; }

// The nearest type that ORC has, and that Hive 3 reads.
Type StoredType(const Type& type, const Orc& format) {
  constexpr int kUInt64Digits = 20;
  switch (type.kind) {
    case Kind::kUInt64:
      return Type::Decimal(kUInt64Digits, 0);
    case Kind::kString:
      return format.hive_table ? type : Type::Of(Kind::kString);
    case Kind::kNull:
    case Kind::kNumeric:
    case Kind::kTime:
      return Type::Of(Kind::kString);
    case Kind::kBinary:
      return Type::Of(Kind::kBinary);
    case Kind::kInstant:
      return Type::Of(Kind::kTimestamp);
    default:
      return type;
  }
}

Result<Schema> StoredSchema(const Schema& schema, const Orc& format) {
  Schema stored;
  std::map<std::string, std::string_view> named;
  for (const Column& column : schema) {
    if (const auto [other, added] = named.emplace(ToLower(column.name), column.name); !added) {
      return Error(
          "the columns {} and {} would have one name in ORC; rename one with AS in a --query",
          other->second, column.name);
    }
    stored.push_back({.name = column.name, .type = StoredType(column.type, format)});
  }
  return stored;
}

Result<orc::CompressionKind> CompressionOf(Codec codec) {
  switch (codec) {
    case Codec::kNone:
      return orc::CompressionKind_NONE;
    case Codec::kGzip:
    case Codec::kDeflate:
      return orc::CompressionKind_ZLIB;
    case Codec::kSnappy:
      return orc::CompressionKind_SNAPPY;
    case Codec::kLz4:
      return orc::CompressionKind_LZ4;
    case Codec::kZstd:
      return orc::CompressionKind_ZSTD;
    default:
      return Error("ORC has no codec {}; use snappy, zlib, zstd, lz4 or none", NameOf(codec));
  }
}

class OrcWriter final : public Writer {
 public:
  OrcWriter(Location file, Schema stored, Conversion conversion, orc::CompressionKind compression)
      : file_(std::move(file)),
        schema_(std::move(stored)),
        conversion_(std::move(conversion)),
        type_(orc_file::ToOrc(Type::Struct(schema_))),
        out_(orc_file::OpenOutput(file_)) {
    const uint64_t block_bytes = BlockBytes(type_->getMaximumColumnId());
    orc::WriterOptions options;
    options.setStripeSize(kStripeBytes)
        .setCompression(compression)
        .setCompressionBlockSize(block_bytes)
        .setMemoryBlockSize(block_bytes)
        .setOutputBufferCapacity(block_bytes);
    // When set for speed, its LZ4 saves next to nothing.
    if (compression == orc::CompressionKind_LZ4) {
      options.setCompressionStrategy(orc::CompressionStrategy_COMPRESSION);
    }
    writer_ = orc::createWriter(*type_, out_.get(), options);
    vectors_ = writer_->createRowBatch(1);
  }

  // Most of each stream's tables are never touched. Unless their pages are given back, the next
  // file's tables fall on them in other places, until all are in use.
  ~OrcWriter() override {
    writer_.reset();
    if (type_->getMaximumColumnId() > kFewColumns) malloc_trim(0);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, conversion_.Apply(batch));
    return orc_file::Catching(file_, kFailure, [&] {
      ARROW_RETURN_NOT_OK(orc_file::Encode(schema_, *fitted, *vectors_));
      if (!Rejections::IsTrial()) writer_->add(*vectors_);
      rows_ += batch.num_rows();
      return Status::OK();
    });
  }

  Result<Receipt> Finish() override {
    return orc_file::Catching(file_, kFailure, [&]() -> Result<Receipt> {
      writer_->close();
      return Receipt{
          .rows = rows_, .bytes = static_cast<int64_t>(out_->getLength()), .staged = file_.Name()};
    });
  }

 private:
  Location file_;
  Schema schema_;
  Conversion conversion_;
  std::unique_ptr<orc::Type> type_;
  std::unique_ptr<orc::OutputStream> out_;
  std::unique_ptr<orc::Writer> writer_;
  std::unique_ptr<orc::ColumnVectorBatch> vectors_;
  int64_t rows_ = 0;
};

}  // namespace

bool OrcHas(Codec codec) { return CompressionOf(codec).ok(); }

int MostOrcWriters(size_t columns, Codec codec) {
  constexpr uint64_t kBudgetBytes = uint64_t{160} << 20;
  constexpr uint64_t kBlocksPerColumn = 12;
  // zlib and zstd keep their tables for each stream.
  constexpr uint64_t kTableBytesPerColumn = uint64_t{320} * 1024;
  const bool has_tables = codec != Codec::kNone && codec != Codec::kSnappy && codec != Codec::kLz4;
  const uint64_t column_bytes =
      kBlocksPerColumn * BlockBytes(columns) + (has_tables ? kTableBytesPerColumn : 0);
  return static_cast<int>(
      std::max<uint64_t>(kBudgetBytes / (kStripeBytes + columns * column_bytes), 1));
}

Result<std::unique_ptr<Writer>> OpenOrcWriter(const Location& file, const Orc& format, Codec codec,
                                              const Schema& schema, const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(const orc::CompressionKind compression, CompressionOf(codec));
  ARROW_ASSIGN_OR_RAISE(Schema stored, StoredSchema(schema, format));
  ARROW_ASSIGN_OR_RAISE(Conversion conversion, Conversion::Make(schema, stored, rules));
  return orc_file::Catching(file, kFailure, [&]() -> Result<std::unique_ptr<Writer>> {
    return std::make_unique<OrcWriter>(file, std::move(stored), std::move(conversion), compression);
  });
}

}  // namespace ladle
