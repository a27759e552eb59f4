// Table functions. Each builds Generator::sql, with a struct of the columns for its type.
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

// Turns each array or map into an array of its rows.
Kernel RowsKernel(bool numbered, bool outer) {
  return [=](Inputs inputs, Output& output, size_t rows) {
    const Input& input = inputs[0];
    const size_t values = input.type().children.size();
    const size_t first_value = numbered ? 1 : 0;
    for (size_t row = 0; row < rows; ++row) {
      const Items from = input.IsNull(row) ? Items() : input.Get<Items>(row);
      const Items to = output.SetItems(row, from.count == 0 && outer ? 1 : from.count);
      Output& item = output.child(0);
      if (to.count > from.count) item.SetNull(to.first);
      for (size_t i = 0; i < from.count; ++i) {
        if (numbered) item.child(0).Set(to.first + i, static_cast<int32_t>(i));
        for (size_t value = 0; value < values; ++value) {
          Output& column = first_value + values == 1 ? item : item.child(first_value + value);
          column.Copy(to.first + i, input.child(value), from.first + i);
        }
      }
    }
    return Status::OK();
  };
}

Result<Expression> Rows(const Call& call, Schema columns, bool numbered) {
  const Type row = Type::Struct(std::move(columns));
  const bool is_single = row.children.size() == 1;
  if (is_single && !call.outer) return call.Native(row, "unnest");
  const Expression rows =
      call.Compute(Type::List(is_single ? row.children[0].type : row),
                   RowsKernel(numbered, call.outer), {.variant = call.outer ? "outer" : ""});
  return Compose(row, "unnest({})", {rows});
}

Result<Expression> Explode(Call& call) {
  const Schema& children = call[0].type.children;
  switch (call[0].type.kind) {
    case Kind::kList:
      return Rows(call, {{.name = "col", .type = children[0].type}}, false);
    case Kind::kMap:
      return Rows(
          call,
          {{.name = "key", .type = children[0].type}, {.name = "value", .type = children[1].type}},
          false);
    default:
      return call.WrongType(0, "an array or a map");
  }
}

Result<Expression> PosExplode(Call& call) {
  return Rows(call,
              {{.name = "pos", .type = Type::Of(Kind::kInt32)},
               {.name = "val", .type = call[0].type.children[0].type}},
              true);
}

}  // namespace

Expression Generator::ColumnOf(std::string_view item_sql, size_t column) const {
  return {.type = columns[column].type,
          .sql = columns.size() == 1
                     ? std::string(item_sql)
                     : fmt::format("struct_extract_at({}, {})", item_sql, column + 1)};
}

Signatures GeneratorSignatures() {
  using enum Takes;
  return {
      {"explode",
       {kAny},
       Explode,
       "explode(x)",
       "A row for each item of an array, or for each key and value of a map",
       FunctionKind::kTable},
      {"posexplode",
       {kArray},
       PosExplode,
       "posexplode(array)",
       "A row for each item, with its place from 0",
       FunctionKind::kTable},
  };
}

}  // namespace ladle::hive
