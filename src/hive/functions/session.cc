// What a session knows, and checks of the data.
#include "base/user.h"
#include "base/version.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

Result<Expression> CurrentDatabase(Call& call) { return StringLiteral(call.functions.database()); }
Result<Expression> CurrentUser(Call& /*call*/) { return StringLiteral(HadoopUser()); }
Result<Expression> LoggedInUser(Call& /*call*/) { return NullLiteral(Type::Of(Kind::kString)); }

Result<Expression> HiveVersion(Call& /*call*/) {
  return StringLiteral(fmt::format("3.1.3 ladle-{}", Version()));
}

Result<Expression> Uuid(Call& /*call*/) {
  return Expression{
      .type = Type::Of(Kind::kString), .sql = "CAST(uuid() AS VARCHAR)", .is_random = true};
}

Result<Expression> Assert(Call& call) {
  ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(call[0], Type::Of(Kind::kBoolean)));
  const bool gives_null = call.name != "enforce_constraint";
  const auto check = [=, name = call.name](Inputs inputs, Output& output, size_t rows) -> Status {
    for (size_t row = 0; row < rows; ++row) {
      if (inputs[0].IsNull(row) || !inputs[0].Get<bool>(row))
        return Error("{}: the condition is not true", name);
      gives_null ? output.SetNull(row) : output.Set(row, true);
    }
    return Status::OK();
  };
  return call.Compute(gives_null ? Kind::kNull : Kind::kBoolean, check, {.has_effects = true});
}

template <Kind kKind>
Result<Expression> CastTo(Call& call) {
  return call.functions.Cast(call[0], Type::Of(kKind));
}

}  // namespace

Signatures SessionSignatures() {
  using enum Takes;
  return {
      {"current_database",
       {},
       CurrentDatabase,
       "current_database()",
       "The database that `USE` chose"},
      {"current_user",
       {},
       CurrentUser,
       "current_user()",
       "`HADOOP_USER_NAME`, or else the account's name"},
      {"logged_in_user", {}, LoggedInUser, "logged_in_user()", "NULL, as in Hive without a server"},
      {"version",
       {},
       HiveVersion,
       "version()",
       "The release of Hive that Ladle follows, and Ladle's own"},
      {"uuid", {}, Uuid, "uuid()", "A random UUID, as a string"},
      {"assert_true",
       {kPrimitive},
       Assert,
       "assert_true(condition)",
       "NULL, and an error unless the condition is true"},
      {"enforce_constraint",
       {kBoolean},
       Assert,
       "enforce_constraint(condition)",
       "True, and an error unless the condition is"},
      {"udftoboolean",
       {kPrimitive},
       CastTo<Kind::kBoolean>,
       "udftoboolean(x)",
       "`CAST(x AS boolean)`, by the name that Hive's plans use"},
      {"udftobyte", {kPrimitive}, CastTo<Kind::kInt8>, "udftobyte(x)", "`CAST(x AS tinyint)`"},
      {"udftoshort", {kPrimitive}, CastTo<Kind::kInt16>, "udftoshort(x)", "`CAST(x AS smallint)`"},
      {"udftointeger", {kPrimitive}, CastTo<Kind::kInt32>, "udftointeger(x)", "`CAST(x AS int)`"},
      {"udftolong", {kPrimitive}, CastTo<Kind::kInt64>, "udftolong(x)", "`CAST(x AS bigint)`"},
      {"udftofloat", {kPrimitive}, CastTo<Kind::kFloat>, "udftofloat(x)", "`CAST(x AS float)`"},
      {"udftodouble", {kPrimitive}, CastTo<Kind::kDouble>, "udftodouble(x)", "`CAST(x AS double)`"},
      {"udftostring", {kPrimitive}, CastTo<Kind::kString>, "udftostring(x)", "`CAST(x AS string)`"},
  };
}

}  // namespace ladle::hive
