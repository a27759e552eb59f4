#include "hive/functions/generators.h"

#include <algorithm>

#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "values/numbers.h"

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

// Of a map's keys and values, or of an array's places and items.
Expression Rows(const Call& call, Schema columns, bool numbered) {
  const Type row = Type::Struct(std::move(columns));
  const Expression rows = call.Compute(Type::List(row), RowsKernel(numbered, call.outer),
                                       {.variant = call.outer ? "outer" : ""});
  return Compose(row, "unnest({})", {rows});
}

// Hive names them by their places, from 0.
void AddColumn(std::string_view stem, Type type, Schema& columns) {
  columns.push_back({.name = fmt::format("{}{}", stem, columns.size()), .type = std::move(type)});
}

// One value stands for itself.
Expression RowOf(std::span<const Expression> values) {
  if (values.size() == 1) return values[0];
  Schema columns;
  std::vector<std::string> fields;
  for (const Expression& value : values) {
    AddColumn("col", value.type, columns);
    fields.push_back(columns.back().name + " := " + value.sql);
  }
  return Derived(Type::Struct(columns), fmt::format("struct_pack({})", fmt::join(fields, ", ")),
                 values);
}

Result<Expression> Explode(Call& call) {
  const Schema& children = call[0].type.children;
  switch (call[0].type.kind) {
    case Kind::kList:
      return RowsOf(call, call[0], {{.name = "col", .type = children[0].type}});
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

Result<Expression> Inline(Call& call) {
  const Type item = call[0].type.children[0].type;
  if (item.kind != Kind::kStruct) return call.WrongType(0, "an array of structs");
  if (item.children.size() == 1) {
    ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Field(call[0], item.children[0].name));
  }
  return RowsOf(call, call[0], item.children);
}

Result<Expression> Stack(Call& call) {
  ARROW_RETURN_NOT_OK(call.RequireAtLeast(0, 1));
  const auto height = static_cast<size_t>(*ParseInteger(*call.Constant(0)));
  std::vector<Expression> values(call.arguments.begin() + 1, call.arguments.end());
  if (height > values.size())
    return Error("stack cannot make {} rows of {} values", height, values.size());
  const size_t width = (values.size() + height - 1) / height;
  values.resize(width * height, NullLiteral());
  Schema columns;
  while (columns.size() < width) {
    ARROW_ASSIGN_OR_RAISE(Type type, Unify(call.functions, Every(values, columns.size(), width),
                                           "the values of a column"));
    AddColumn("col", std::move(type), columns);
  }
  std::vector<Expression> rows;
  while (rows.size() < height)
    rows.push_back(RowOf(std::span(values).subspan(rows.size() * width, width)));
  return RowsOf(call, Derived(Type::List(rows[0].type), "[" + JoinSql(rows) + "]", rows), columns);
}

Result<Expression> ReplicateRows(Call& call) {
  static constexpr int64_t kMostCopies = 1'000'000;
  Schema columns;
  for (const Expression& value : call.arguments) AddColumn("col", value.type, columns);
  const auto replicate = [](Inputs inputs, Output& output, size_t rows) -> Status {
    for (size_t row = 0; row < rows; ++row) {
      const int64_t count = inputs[0].IsNull(row) ? 0 : std::max(inputs[0].Get<int64_t>(row), 0L);
      if (count > kMostCopies)
        return Error("replicate_rows makes at most {} copies, not {}", kMostCopies, count);
      const Items items = output.SetItems(row, count);
      for (size_t item = items.first; item < items.end(); ++item) {
        for (size_t i = 0; i < inputs.size(); ++i)
          output.child(0).child(i).Copy(item, inputs[i], row);
      }
    }
    return Status::OK();
  };
  return RowsOf(call,
                call.Compute(Type::List(Type::Struct(columns)), replicate, {.has_effects = true}),
                columns);
}

}  // namespace

Expression RowsOf(const Call& call, Expression array, Schema columns) {
  if (call.outer) {
    array = Apply(call.functions, "outer", {&array, 1}, array.type,
                  RowsKernel(/*numbered=*/false, /*outer=*/true));
  }
  return Compose(Type::Struct(std::move(columns)), "unnest({})", {array});
}

Expression Tuple(const Call& call, Lookup lookup) {
  using Text = std::string_view;
  const size_t width = call.size() - 1;
  Schema columns;
  while (columns.size() < width) AddColumn("c", Type::Of(Kind::kString), columns);
  const auto fill = [lookup = std::move(lookup), names = std::vector<Text>(width),
                     values = std::vector<std::optional<Text>>()](Inputs inputs, Output& output,
                                                                  size_t rows) mutable {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < names.size(); ++i)
        names[i] = inputs[i + 1].IsNull(row) ? Text() : inputs[i + 1].Get<Text>(row);
      values.assign(names.size(), std::nullopt);
      if (!inputs[0].IsNull(row)) lookup(inputs[0].Get<Text>(row), names, values);
      for (size_t i = 0; i < names.size(); ++i) {
        Output& column = names.size() == 1 ? output : output.child(i);
        values[i] && !inputs[i + 1].IsNull(row) ? column.Set(row, *values[i]) : column.SetNull(row);
      }
    }
    return Status::OK();
  };
  Expression row = call.Compute(width == 1 ? columns[0].type : Type::Struct(columns), fill);
  row.type = Type::Struct(std::move(columns));
  return row;
}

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
      {"inline",
       {kArray},
       Inline,
       "inline(array)",
       "A row for each struct, with a column for each field",
       FunctionKind::kTable},
      {"stack",
       {kInt, kAny, Repeated(kAny)},
       Stack,
       "stack(n, a, ...)",
       "Lays the values out in `n` rows",
       FunctionKind::kTable},
      {"replicate_rows",
       {kBigint, kAny, Repeated(kAny)},
       ReplicateRows,
       "replicate_rows(n, a, ...)",
       "`n` rows of all the arguments, up to a million",
       FunctionKind::kTable},
  };
}

}  // namespace ladle::hive
