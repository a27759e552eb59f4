// Declaring constraints, and holding new rows to NOT NULL, DEFAULT and CHECK.
#pragma once

#include <string>

#include "base/status.h"
#include "hive/embedded/context.h"
#include "hive/functions/expression.h"

namespace ladle::hive::embedded {

// Names it if need be, and adds it to the table's.
Status AddConstraint(const Context& context, Constraint constraint, Table& table);

// Refuses constraints that do not suit the table's columns.
Status CheckConstraints(const Context& context, const Table& table);

// What a column gets if a row has no value for it, as written and as SQL. Without a DEFAULT, NULL.
Result<NodePtr> DefaultNode(const Table& table, const std::string& column);
Result<Expression> DefaultValue(const Context& context, const Table& table,
                                const std::string& column);

// `sql` gives rows of `schema`, which starts with the table's columns. The result gives the same,
// but fails at a row that breaks a constraint.
Result<std::string> Constrained(const Context& context, const Table& table, const Schema& schema,
                                const std::string& sql);

}  // namespace ladle::hive::embedded
