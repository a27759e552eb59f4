#include "hive/functions/casts.h"

#include "base/strings.h"
#include "hive/functions/call.h"
#include "hive/functions/cast_kernels.h"
#include "hive/functions/text_forms.h"
#include "hive/functions/types.h"
#include "hive/syntax/error.h"
#include "query/sql_text.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

// Whether DuckDB's own cast is right for every value.
bool IsNative(const Type& from, const Type& to) {
  if (from.kind == Kind::kNull) return true;
  const bool is_exact = IsInteger(from.kind) || from.kind == Kind::kDecimal;
  switch (to.kind) {
    case Kind::kString:
      return from.kind == Kind::kString &&
             (to.length == 0 ||
              (from.length != 0 && from.length <= to.length && (from.padded || !to.padded)));
    case Kind::kDecimal:
      return is_exact && from.scale <= to.scale && WholeDigits(AsDecimal(from)) <= WholeDigits(to);
    default:
      break;
  }
  if (!IsNumber(to.kind))
    return from.kind == to.kind && !IsNested(to.kind) && to.kind != Kind::kTime;
  return from.kind >= Kind::kBoolean && from.kind <= to.kind;  // A wider number.
}

// Fails where `kernel` turns a value into NULL. Texts that stand for NULL are NULL.
Kernel Refusing(Kernel kernel, const Column& column, const Type& from, const Type& to) {
  const bool reads_text = from.kind == Kind::kString && !HasBytes(to.kind);
  return [=, kernel = std::move(kernel), name = column.name, text_of = TextFunctionFor(from.kind)](
             Inputs inputs, Output& output, size_t rows) -> Status {
    ARROW_RETURN_NOT_OK(kernel(inputs, output, rows));
    char room[kPrintRoom];
    for (size_t row = 0; row < rows; ++row) {
      // Any text at all converts to a boolean.
      if (inputs[0].IsNull(row) || (!output.IsNull(row) && to.kind != Kind::kBoolean)) continue;
      const std::string_view text = text_of(inputs[0], row, room);
      if (reads_text && (text.empty() || text == "null" || text == "\\N")) {
        output.SetNull(row);
      } else if (output.IsNull(row)) {
        return Error(
            "column {}: {} does not fit {}; change the column's type, or write the CAST to accept "
            "what it gives",
            name, Shown(text), ToString(to));
      }
    }
    return Status::OK();
  };
}

class Caster {
 public:
  // With a column, it converts as INSERT does.
  Caster(const Functions& functions, const Column* column)
      : functions_(functions), column_(column) {}

  Result<Expression> Convert(const Expression& value, const Type& to) const {
    if (ToString(value.type) == ToString(to)) return value;
    if (IsNative(value.type, to)) return NativeCast(value, to);
    if (IsNested(to.kind)) return ConvertNested(value, to);

    const Kind from = value.type.kind;
    Expression source = value;
    if (to.kind == Kind::kString && to.length != 0) {
      ARROW_ASSIGN_OR_RAISE(source, Convert(value, Type::Of(Kind::kString)));
    } else if (IsInteger(from) || (from == Kind::kBoolean && to.kind != Kind::kString)) {
      source = NativeCast(value, Type::Of(Kind::kInt64));
    }
    // No value is lost on its way to a string, so DuckDB may as well be free to move the call.
    const bool is_checked = column_ != nullptr && !(HasBytes(to.kind) && to.length == 0);
    auto kernel = CastKernel(source.type, to, is_checked ? Strictness::kAssign : Strictness::kCast);
    if (!kernel) return Impossible(value.type, to);

    Traits traits{.variant = ToString(to), .has_effects = is_checked};
    if (is_checked) {
      kernel = Refusing(std::move(*kernel), *column_, source.type, to);
      traits.variant += " for " + column_->name;
    }
    const Type computed = IsInteger(to.kind) ? Type::Of(Kind::kInt64) : to;
    return NativeCast(
        Apply(functions_, "cast", {&source, 1}, computed, std::move(*kernel), std::move(traits)),
        to);
  }

 private:
  Status Impossible(const Type& from, const Type& to) const {
    const Status failure = Error("cannot convert {} to {}", ToString(from), ToString(to));
    return Numbered(ErrorCode::kWrongArguments,
                    column_ == nullptr ? failure : At("column " + column_->name, failure));
  }

  Result<Expression> ConvertNested(const Expression& value, const Type& to) const {
    if (value.type.kind != to.kind || value.type.children.size() != to.children.size()) {
      return Impossible(value.type, to);
    }
    if (to.kind == Kind::kStruct) {
      return Once(value, [&](const Expression& fields) { return ConvertStruct(fields, to); });
    }
    if (to.kind == Kind::kList) {
      return MapItems(value,
                      [&](const Expression& item) { return Convert(item, to.children[0].type); });
    }
    // Keys that differ might become equal, or NULL.
    const Type& key = to.children[0].type;
    if (!IsNative(value.type.children[0].type, key) || IsFloating(key.kind)) {
      return Impossible(value.type, to);
    }
    const auto entries_of = [](const Type& map) {
      return Type::List(Type::Struct({{.name = "key", .type = map.children[0].type},
                                      {.name = "value", .type = map.children[1].type}}));
    };
    ARROW_ASSIGN_OR_RAISE(
        const Expression entries,
        Convert(Compose(entries_of(value.type), "map_entries({})", {value}), entries_of(to)));
    return Compose(to, "map_from_entries({})", {entries});
  }

  // By position, where DuckDB's cast would go by name.
  Result<Expression> ConvertStruct(const Expression& value, const Type& to) const {
    std::vector<std::string> fields;
    for (size_t i = 0; i < to.children.size(); ++i) {
      const Expression field{.type = value.type.children[i].type,
                             .sql = fmt::format("struct_extract_at({}, {})", value.sql, i + 1)};
      ARROW_ASSIGN_OR_RAISE(const Expression converted, Convert(field, to.children[i].type));
      fields.push_back(query::SqlName(to.children[i].name) + " := " + converted.sql);
    }
    return Derived(to,
                   fmt::format("(CASE WHEN {} IS NOT NULL THEN struct_pack({}) END)", value.sql,
                               fmt::join(fields, ", ")),
                   {&value, 1});
  }

  const Functions& functions_;
  const Column* column_;
};

}  // namespace

Result<Expression> Functions::Cast(const Expression& value, const Type& type) {
  return Caster(*this, nullptr).Convert(value, type);
}

Result<Expression> Functions::Assign(const Expression& value, const Column& column) {
  return Caster(*this, &column).Convert(value, column.type);
}

Expression LeadingDate(const Functions& functions, const Expression& text) {
  return Apply(functions, "leading_date", {&text, 1}, Type::Of(Kind::kDate),
               RowByRow<ReadLeadingDate>());
}

}  // namespace ladle::hive
