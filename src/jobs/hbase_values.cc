#include "jobs/hbase_values.h"

#include <algorithm>

#include <arrow/type.h>
#include <simdutf.h>

#include "files/text/hive_scalars.h"
#include "values/storage.h"

namespace ladle {
namespace {

bool HasJavaBytes(Kind kind) {
  return kind == Kind::kBoolean || IsInteger(kind) || IsFloating(kind);
}

HiveCells ValuesOf(const HiveCells& map) {
  return {{.name = map.column.name, .type = map.column.type.children[1].type}, map.is_binary};
}

const ColumnData& ValuesIn(const ColumnData& map) { return map->child_data[0]->child_data[1]; }

ColumnData WithValues(const ColumnData& map, const Type& type, ColumnData values) {
  ColumnData changed = map->Copy();
  changed->type = ToArrow(type);
  ColumnData& entries = changed->child_data[0];
  entries = entries->Copy();
  entries->type = changed->type->field(0)->type();
  entries->child_data[1] = std::move(values);
  return changed;
}

// `set` is called for each row that is not NULL.
template <typename Set>
ColumnData Rebuild(const ColumnView& view, const Type& type, Set set) {
  ColumnBuilder builder(type);
  builder.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    if (view.IsNull(row)) {
      builder.SetNull(row);
    } else {
      set(builder, row);
    }
  }
  return builder.Finish(view.rows());
}

}  // namespace

ColumnData HiveCells::Decode(const ColumnData& cells, const Rules& rules) const {
  const Kind kind = column.type.kind;
  if (kind == Kind::kMap)
    return WithValues(cells, column.type, ValuesOf(*this).Decode(ValuesIn(cells), rules));
  const ColumnView view(*cells);
  if (is_binary && kind == Kind::kBinary) {
    return Rebuild(view, column.type, [&](ColumnBuilder& builder, int64_t row) {
      builder.SetBytes(row, view.Bytes(row));
    });
  }
  if (!is_binary || !HasJavaBytes(kind)) {
    text::Scratch scratch;
    std::vector<std::string_view> fields(view.rows());
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (!view.IsNull(row)) fields[row] = scratch.Copy(view.Bytes(row));
    }
    return text::LenientParser(column, rules).Parse(fields);
  }

  int64_t misfits = 0;
  ColumnData values = VisitFixed(kind, [&]<Kind kKind>() {
    return Rebuild(view, column.type, [&](ColumnBuilder& builder, int64_t row) {
      const std::string_view bytes = view.Bytes(row);
      if (bytes.size() != sizeof(Storage<kKind>)) {
        ++misfits;
        builder.SetNull(row);
      } else if constexpr (kKind == Kind::kBoolean) {
        builder.SetBoolean(row, bytes[0] != 0);
      } else {
        std::array<char, sizeof(Storage<kKind>)> reversed;
        std::ranges::reverse_copy(bytes, reversed.begin());
        builder.Set(row, reversed);
      }
    });
  });
  if (misfits > 0)
    rules.summary->Count(column.name, "cells of another size, read as NULL", misfits);
  return values;
}

Type HiveCells::EncodedType() const {
  const Type& type = column.type;
  if (type.kind == Kind::kMap)
    return Type::Map(type.children[0].type, ValuesOf(*this).EncodedType());
  return is_binary && HasJavaBytes(type.kind) ? Type::Of(Kind::kBinary) : type;
}

ColumnData HiveCells::Encode(const ColumnData& values) const {
  const Kind kind = column.type.kind;
  if (kind == Kind::kMap)
    return WithValues(values, EncodedType(), ValuesOf(*this).Encode(ValuesIn(values)));
  const ColumnView view(*values);
  if (kind == Kind::kBinary && !is_binary) {
    return Rebuild(view, column.type, [&](ColumnBuilder& builder, int64_t row) {
      const std::string_view bytes = view.Bytes(row);
      char* out = builder.ReserveBytes(row, simdutf::base64_length_from_binary(bytes.size()));
      builder.EndBytes(row, out + simdutf::binary_to_base64(bytes.data(), bytes.size(), out));
    });
  }
  if (!is_binary || !HasJavaBytes(kind)) return values;
  return VisitFixed(kind, [&]<Kind kKind>() {
    return Rebuild(view, EncodedType(), [&](ColumnBuilder& builder, int64_t row) {
      using Bytes = std::array<char, sizeof(Storage<kKind>)>;
      Bytes bytes =
          kKind == Kind::kBoolean ? Bytes{view.Boolean(row) ? '\1' : '\0'} : view.Get<Bytes>(row);
      std::ranges::reverse(bytes);
      builder.SetBytes(row, {bytes.data(), bytes.size()});
    });
  });
}

}  // namespace ladle
