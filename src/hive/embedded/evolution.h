// A table that exists, and rows whose columns have changed since it was made.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/embedded/table_sink.h"

namespace ladle::hive::embedded {

struct Evolution {
  std::vector<Field> added;  // At the table's end, where older files need not have them.
  Properties properties;

  // What HiveServer2 is sent, and what a dry run shows. The last one adds the columns.
  Result<std::vector<std::string>> Statements(const Table& table) const;
};

// Refuses `rows`, with the difference, if they cannot fill the target's table. If `load.evolves`,
// that table first gains their new columns, and `load` is set to match the two by name.
// The target must have its keys.
Result<Evolution> SettleColumns(const CatalogContext& context, const Schema& rows, TableLoad& load,
                                TableTarget& target);

// Has `change`, which must have the whole table, do the same to the catalog.
Status Evolve(const CatalogContext& context, const TableName& name, Evolution evolution,
              Change& change);

// How many columns the table had before each time that it evolved. Its older text has so many.
std::vector<size_t> EarlierWidths(const Table& table);

// Hive passes a Parquet schema around as text, which it splits at some characters.
bool SuitsParquet(std::string_view name);

}  // namespace ladle::hive::embedded
