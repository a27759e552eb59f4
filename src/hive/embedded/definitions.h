// The parts of CREATE TABLE and DROP TABLE that a Sink needs too.
#pragma once

#include <vector>

#include "base/status.h"
#include "hive/catalog/table.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/change.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

std::vector<Field> FieldsOf(const std::vector<ColumnDefinition>& columns);

// Changes `storage` by what the clauses say.
Status Declare(const CatalogContext& context, const StorageClauses& clauses, Storage& storage);

// The table that a statement describes, but for the columns of a query. Changes nothing.
Result<Table> DefineTable(const CatalogContext& context, const CreateTable& statement);

Status AddTable(const CatalogContext& context, const Table& table, Change& change);

// Drops a table whose name another takes in the same change. Call it before adding or filling that.
Status DropInFavourOf(const CatalogContext& context, const Table& old, const Table& successor,
                      Change& change);

}  // namespace ladle::hive::embedded
