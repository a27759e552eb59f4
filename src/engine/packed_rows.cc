#include "engine/packed_rows.h"

#include <algorithm>
#include <cstdint>

#include "base/unaligned.h"
#include "values/storage.h"

namespace ladle {
namespace {

// Bytes follow their size in one byte, which may instead say NULL, or that a longer size follows.
// Any other value follows a flag for NULL.
constexpr uint8_t kLong = 254;
constexpr uint8_t kNull = 255;
using LongSize = uint32_t;

void PackBytes(const ColumnView column, std::span<char*> rows) {
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    char* out = rows[row];
    const bool is_null = column.IsNull(row);
    const std::string_view bytes = is_null ? "" : column.Bytes(row);
    out = StoreBytes(out,
                     is_null ? kNull : static_cast<uint8_t>(std::min<size_t>(bytes.size(), kLong)));
    if (bytes.size() >= kLong) out = StoreBytes(out, static_cast<LongSize>(bytes.size()));
    rows[row] = out + bytes.copy(out, bytes.size());
  }
}

void UnpackBytes(std::span<const char*> rows, ColumnBuilder& column) {
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    const char* in = rows[row];
    if (size_t size = Take<uint8_t>(in); size == kNull) {
      column.SetNull(row);
    } else {
      if (size == kLong) size = Take<LongSize>(in);
      column.SetBytes(row, {in, size});
      in += size;
    }
    rows[row] = in;
  }
}

template <Kind kKind>
void PackFixed(const ColumnView column, std::span<char*> rows) {
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    char* out = rows[row];
    out = StoreBytes(out, column.IsNull(row));
    if constexpr (kKind == Kind::kBoolean) {
      out = StoreBytes(out, column.Boolean(row));
    } else {
      out = StoreBytes(out, column.Get<Storage<kKind>>(row));
    }
    rows[row] = out;
  }
}

template <Kind kKind>
void UnpackFixed(std::span<const char*> rows, ColumnBuilder& column) {
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    const bool is_null = Take<bool>(rows[row]);
    const auto value = Take<Storage<kKind>>(rows[row]);
    if (is_null) {
      column.SetNull(row);
    } else if constexpr (kKind == Kind::kBoolean) {
      column.SetBoolean(row, value);
    } else {
      column.Set(row, value);
    }
  }
}

}  // namespace

void AddPackedSizes(const Schema& schema, const arrow::RecordBatch& batch,
                    std::span<size_t> sizes) {
  size_t fixed = 0;
  for (int i = 0; i < batch.num_columns(); ++i) {
    const Kind kind = schema[i].type.kind;
    if (HasBytes(kind)) {
      ++fixed;
      const ColumnView column(*batch.column_data(i));
      for (int64_t row = 0; row < std::ssize(sizes); ++row) {
        const size_t size = column.IsNull(row) ? 0 : column.Bytes(row).size();
        sizes[row] += size + (size >= kLong ? sizeof(LongSize) : 0);
      }
    } else if (kind != Kind::kNull) {
      fixed += sizeof(bool) + VisitFixed(kind, []<Kind kKind>() { return sizeof(Storage<kKind>); });
    }
  }
  for (size_t& size : sizes) size += fixed;
}

void PackRows(const Schema& schema, const arrow::RecordBatch& batch, std::span<char*> rows) {
  for (int i = 0; i < batch.num_columns(); ++i) {
    const Kind kind = schema[i].type.kind;
    if (kind == Kind::kNull) continue;
    const ColumnView column(*batch.column_data(i));
    if (HasBytes(kind)) {
      PackBytes(column, rows);
    } else {
      VisitFixed(kind, [&]<Kind kKind>() { PackFixed<kKind>(column, rows); });
    }
  }
}

Batch UnpackRows(const Schema& schema, std::span<const char*> rows, BatchBuilder& builder) {
  builder.Start(std::ssize(rows));
  for (size_t i = 0; i < schema.size(); ++i) {
    const Kind kind = schema[i].type.kind;
    if (HasBytes(kind)) {
      UnpackBytes(rows, builder[i]);
    } else if (kind != Kind::kNull) {
      VisitFixed(kind, [&]<Kind kKind>() { UnpackFixed<kKind>(rows, builder[i]); });
    }
  }
  return builder.Finish(std::ssize(rows));
}

}  // namespace ladle
