// One function for each kind of statement.
#pragma once

#include "base/status.h"
#include "hive/embedded/context.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

// alter_table.cc
Status Execute(Context& context, const AlterDatabase& statement);
Status Execute(Context& context, const AlterTable& statement);

// change_rows.cc
Status Execute(Context& context, const ChangeRows& statement);

// create.cc
Status Execute(Context& context, const CreateDatabase& statement);
Status Execute(Context& context, const CreateTable& statement);
Status Execute(Context& context, const AddPartitions& statement);

// drop.cc
Status Execute(Context& context, const DropDatabase& statement);
Status Execute(Context& context, const DropTable& statement);
Status Execute(Context& context, const DropPartitions& statement);
Status Execute(Context& context, const Truncate& statement);

// function_listings.cc
Status Execute(Context& context, const ShowFunctions& statement);
Status Execute(Context& context, const DescribeFunction& statement);

// function_statements.cc
Status Execute(Context& context, const CreateFunction& statement);
Status Execute(Context& context, const CreateMacro& statement);
Status Execute(Context& context, const DropFunction& statement);
Status Execute(Context& context, const ReloadFunctions& statement);

// explain.cc
Status Execute(Context& context, const Explain& statement);

// insert.cc
Status Execute(Context& context, const Insert& statement);

// load.cc
Status Execute(Context& context, const LoadData& statement);

// queries.cc
Status Execute(Context& context, const SelectRows& statement);

// rename.cc
Status Execute(Context& context, const RenameTable& statement);
Status Execute(Context& context, const RenamePartition& statement);
Status Execute(Context& context, const ExchangePartitions& statement);

// repair.cc
Status Execute(Context& context, const RepairTable& statement);

// show.cc
Status Execute(Context& context, const Use& statement);
Status Execute(Context& context, const ShowDatabases& statement);
Status Execute(Context& context, const ShowTables& statement);
Status Execute(Context& context, const ShowPartitions& statement);
Status Execute(Context& context, const DescribeDatabase& statement);
Status Execute(Context& context, const DescribeTable& statement);

// show_definitions.cc
Status Execute(Context& context, const ShowCreateDatabase& statement);
Status Execute(Context& context, const ShowCreateTable& statement);
Status Execute(Context& context, const ShowColumns& statement);
Status Execute(Context& context, const ShowProperties& statement);
Status Execute(Context& context, const ShowTableExtended& statement);

// upkeep.cc
Status Execute(Context& context, const Analyze& statement);
Status Execute(Context& context, const Concatenate& statement);
Status Execute(Context& context, const IndexStatement& statement);

// views.cc
Status Execute(Context& context, const CreateView& statement);

}  // namespace ladle::hive::embedded
