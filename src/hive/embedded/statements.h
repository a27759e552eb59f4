// One function for each kind of statement.
#pragma once

#include "base/status.h"
#include "hive/embedded/context.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

// create.cc
Status Execute(Context& context, const CreateDatabase& statement);
Status Execute(Context& context, const CreateTable& statement);
Status Execute(Context& context, const AddPartitions& statement);

// drop.cc
Status Execute(Context& context, const DropDatabase& statement);
Status Execute(Context& context, const DropTable& statement);
Status Execute(Context& context, const DropPartitions& statement);
Status Execute(Context& context, const Truncate& statement);

// function_statements.cc
Status Execute(Context& context, const CreateFunction& statement);
Status Execute(Context& context, const CreateMacro& statement);
Status Execute(Context& context, const DropFunction& statement);
Status Execute(Context& context, const ReloadFunctions& statement);

// load.cc
Status Execute(Context& context, const LoadData& statement);

// queries.cc
Status Execute(Context& context, const SelectRows& statement);
Status Execute(Context& context, const Insert& statement);

// repair.cc
Status Execute(Context& context, const RepairTable& statement);

// show.cc
Status Execute(Context& context, const Use& statement);
Status Execute(Context& context, const ShowDatabases& statement);
Status Execute(Context& context, const ShowTables& statement);
Status Execute(Context& context, const ShowPartitions& statement);
Status Execute(Context& context, const DescribeDatabase& statement);
Status Execute(Context& context, const DescribeTable& statement);

}  // namespace ladle::hive::embedded
