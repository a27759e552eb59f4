// CREATE, DROP and RELOAD of functions and macros.
#include "hive/embedded/additions.h"
#include "hive/embedded/change.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/table_scans.h"

namespace ladle::hive::embedded {
namespace {

std::string DatabaseOf(const Context& context, const FunctionName& name) {
  return name.database.empty() ? context.database : name.database;
}

Status AddTemporary(Context& context, const FunctionName& name, Additions::Function function) {
  if (!name.database.empty()) {
    return ErrorAt(name.at, ErrorCode::kOther,
                   "a temporary function belongs to no database; leave that out");
  }
  context.additions.temporary_functions[name.name] = std::move(function);
  return Status::OK();
}

Status AddPermanent(Context& context, const FunctionName& name, StoredFunction function) {
  function.database = DatabaseOf(context, name);
  function.name = name.name;
  function.owner = context.settings.user;
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToDatabase(context, function.database));
  ARROW_RETURN_NOT_OK(context.RequireDatabase(function.database));
  ARROW_ASSIGN_OR_RAISE(const auto existing,
                        context.catalog.FindFunction(function.database, function.name));
  if (existing) {
    return ErrorAt(name.at, ErrorCode::kFailedCommand,
                   fmt::format("the function {}.{} already exists; drop it first",
                               function.database, function.name));
  }
  change->Add(context.catalog.Put(function));
  return change->Commit();
}

// Tells whether there was one.
Result<bool> Drop(Context& context, const DropFunction& statement) {
  const FunctionName& name = statement.name;
  if (statement.temporary) return context.additions.temporary_functions.erase(name.name) > 0;
  const std::string database = DatabaseOf(context, name);
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToDatabase(context, database));
  ARROW_ASSIGN_OR_RAISE(const auto existing, context.catalog.FindFunction(database, name.name));
  if (!existing) return false;
  change->Add(context.catalog.Drop(*existing));
  ARROW_RETURN_NOT_OK(change->Commit());
  return true;
}

}  // namespace

// The class is looked up in the settings only when the function is called, as many never are.
Status Execute(Context& context, const CreateFunction& statement) {
  if (statement.temporary)
    return AddTemporary(context, statement.name, {.class_name = statement.class_name});
  return AddPermanent(context, statement.name,
                      {.class_name = statement.class_name, .resources = statement.resources});
}

Status Execute(Context& context, const CreateMacro& statement) {
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(CustomFunctionPtr macro, tables.custom_functions().Define(statement));
  if (statement.temporary)
    return AddTemporary(context, statement.name, {.macro = std::move(macro)});
  if (statement.name.database.empty() && KindOfFunction(statement.name.name).ok()) {
    return ErrorAt(statement.name.at, ErrorCode::kOther,
                   fmt::format("the built-in function {} would hide this macro; give it another "
                               "name, or make it TEMPORARY",
                               statement.name.name));
  }
  return AddPermanent(context, statement.name, {.macro = statement.text});
}

Status Execute(Context& context, const DropFunction& statement) {
  ARROW_ASSIGN_OR_RAISE(const bool dropped, Drop(context, statement));
  if (dropped || statement.if_exists ||
      context.configuration.Flag("hive.exec.drop.ignorenonexistent")) {
    return Status::OK();
  }
  TableScans tables(context);
  return ErrorAt(statement.name.at, ErrorCode::kNoSuchFunction,
                 fmt::format("there is no such {}function as {}{}",
                             statement.temporary ? "temporary " : "permanent ", statement.name.name,
                             DidYouMean(statement.name.name, tables.CustomFunctionNames())));
}

// Each statement asks the catalog anew, so only the settings can be out of date.
Status Execute(Context& context, const ReloadFunctions& /*statement*/) {
  context.additions.function_settings.reset();
  return Status::OK();
}

}  // namespace ladle::hive::embedded
