// The parts of CREATE TABLE and DROP TABLE that other statements, or a Sink, need too.
#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/catalog/table.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/change.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

// Such a name becomes a directory's. `kind` is for the message, as in "table".
Status CheckName(std::string_view kind, std::string_view name);

// With string in the place of the type of a bare NULL.
Type Storable(const Type& type);

// Refuses the columns of a query, if a catalog could not keep them.
Result<std::vector<Field>> ColumnsOf(const Schema& given);

// Refuses a definition whose parts do not agree, or that a catalog could not keep.
Status CheckShape(const Table& table);

// As it was stored. Refuses a view in place of a table, and the other way round.
Result<Table> TableToAlter(const CatalogContext& context, const TableName& name,
                           bool is_view = false);

std::vector<Field> FieldsOf(const std::vector<ColumnDefinition>& columns);

// Changes `storage` by what the clauses say.
Status Declare(const CatalogContext& context, const StorageClauses& clauses, Storage& storage);

// The table that a statement describes, but for the columns of a query. Changes nothing.
// A temporary one has a location only if the statement gives it.
Result<Table> DefineTable(const CatalogContext& context, const CreateTable& statement);

Status AddTable(const CatalogContext& context, const Table& table, Change& change);

// Drops a table whose name another takes in the same change. Call it before adding or filling that.
Status DropInFavourOf(const CatalogContext& context, const Table& old, const Table& successor,
                      Change& change);

}  // namespace ladle::hive::embedded
