#include "query/scan_vectors.h"

#include <array>
#include <cstring>

#include <arrow/type.h>
#include <arrow/util/bitmap_ops.h>

#include "values/batch.h"
#include "values/decimal.h"

namespace ladle::query {
namespace {

void FillValidity(const arrow::ArrayData& column, int64_t first, int64_t count,
                  duckdb_vector vector) {
  duckdb_vector_ensure_validity_writable(vector);
  auto* bits = reinterpret_cast<uint8_t*>(duckdb_vector_get_validity(vector));
  arrow::internal::CopyBitmap(column.buffers[0]->data(), column.offset + first, count, bits, 0);
}

// DuckDB compares the twelve bytes of a short string at once, so those past its end must be zero.
void FillStrings(const ColumnView& view, int64_t first, int64_t count, duckdb_string_t* strings) {
  constexpr uint32_t kInline = 12;
  static constexpr auto kMasks = [] {
    std::array<UInt128, kInline + 1> masks{};
    for (uint32_t size = 0; size <= kInline; ++size) masks[size] = (UInt128{1} << (8 * size)) - 1;
    return masks;
  }();
  const std::string_view all = view.AllBytes();
  const char* const end = all.data() + all.size();
  for (int64_t row = 0; row < count; ++row) {
    const std::string_view text = view.Bytes(first + row);
    const auto size = static_cast<uint32_t>(text.size());
    duckdb_string_t& string = strings[row];
    if (size > kInline) {
      string.value.pointer.length = size;
      std::memcpy(string.value.pointer.prefix, text.data(), 4);
      string.value.pointer.ptr = const_cast<char*>(text.data());
      continue;
    }
    UInt128 bytes = 0;
    if (end - text.data() >= static_cast<int64_t>(sizeof bytes)) [[likely]] {
      std::memcpy(&bytes, text.data(), sizeof bytes);
    } else {
      text.copy(reinterpret_cast<char*>(&bytes), size);
    }
    bytes = (bytes & kMasks[size]) << 32 | size;
    std::memcpy(&string, &bytes, sizeof string);
  }
}

template <typename T>
void FillNarrowed(const ColumnView& view, int64_t first, int64_t count, void* data) {
  for (int64_t row = 0; row < count; ++row) {
    static_cast<T*>(data)[row] = static_cast<T>(view.Get<Int128>(first + row));
  }
}

// A map is a list of structs on both sides.
void FillList(const Type& type, const arrow::ArrayData& column, int64_t first, int64_t count,
              duckdb_vector vector) {
  const int32_t* offsets = column.GetValues<int32_t>(1) + first;
  auto* entries = static_cast<duckdb_list_entry*>(duckdb_vector_get_data(vector));
  for (int64_t row = 0; row < count; ++row) {
    entries[row] = {.offset = static_cast<uint64_t>(offsets[row] - offsets[0]),
                    .length = static_cast<uint64_t>(offsets[row + 1] - offsets[row])};
  }
  const int64_t items = offsets[count] - offsets[0];
  duckdb_list_vector_reserve(vector, items);
  duckdb_list_vector_set_size(vector, items);
  const Type item = type.kind == Kind::kMap ? Type::Struct(type.children) : type.children[0].type;
  FillVector(item, *column.child_data[0], offsets[0], items, duckdb_list_vector_get_child(vector));
}

// DuckDB takes the fields of a NULL struct to be NULL too.
void SetNull(const Type& type, duckdb_vector vector, int64_t row) {
  duckdb_vector_ensure_validity_writable(vector);
  duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
  if (type.kind != Kind::kStruct) return;
  for (size_t i = 0; i < type.children.size(); ++i) {
    SetNull(type.children[i].type, duckdb_struct_vector_get_child(vector, i), row);
  }
}

void FillStruct(const Type& type, const arrow::ArrayData& column, int64_t first, int64_t count,
                duckdb_vector vector) {
  for (size_t i = 0; i < type.children.size(); ++i) {
    FillVector(type.children[i].type, *column.child_data[i], column.offset + first, count,
               duckdb_struct_vector_get_child(vector, i));
  }
  if (!column.MayHaveNulls()) return;
  for (int64_t row = 0; row < count; ++row) {
    if (column.IsNull(first + row)) SetNull(type, vector, row);
  }
}

}  // namespace

void FillVector(const Type& type, const arrow::ArrayData& column, int64_t first, int64_t count,
                duckdb_vector vector) {
  if (count == 0) return;
  if (type.kind == Kind::kNull) {
    for (int64_t row = 0; row < count; ++row) SetNull(type, vector, row);
    return;
  }
  if (type.kind == Kind::kStruct) return FillStruct(type, column, first, count, vector);
  if (column.MayHaveNulls()) FillValidity(column, first, count, vector);
  if (IsNested(type.kind)) return FillList(type, column, first, count, vector);

  const ColumnView view(column);
  void* data = duckdb_vector_get_data(vector);
  if (HasBytes(type.kind)) {
    FillStrings(view, first, count, static_cast<duckdb_string_t*>(data));
  } else if (type.kind == Kind::kBoolean) {
    for (int64_t i = 0; i < count; ++i) static_cast<bool*>(data)[i] = view.Boolean(first + i);
  } else if (type.kind == Kind::kDecimal && type.precision <= 4) {
    FillNarrowed<int16_t>(view, first, count, data);
  } else if (type.kind == Kind::kDecimal && type.precision <= 9) {
    FillNarrowed<int32_t>(view, first, count, data);
  } else if (type.kind == Kind::kDecimal && type.precision <= 18) {
    FillNarrowed<int64_t>(view, first, count, data);
  } else {
    const int64_t width = column.type->byte_width();
    std::memcpy(data, column.buffers[1]->data() + (column.offset + first) * width, count * width);
  }
}

}  // namespace ladle::query
