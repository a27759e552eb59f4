#include "jobs/job_spec.h"

namespace ladle {

std::string JobSpec::TableName() const {
  if (const auto* output = std::get_if<DatabaseOutput>(&to)) return output->load.table.name;
  if (const auto* target = std::get_if<DatabaseTarget>(&to)) return target->table.name.name;
  const auto* input = std::get_if<DatabaseInput>(&from);
  const auto* table = input != nullptr ? std::get_if<TableInput>(&input->read.input) : nullptr;
  return table != nullptr ? table->table.name : "";
}

const IncrementalSpec* JobSpec::Incremental() const {
  const auto* input = std::get_if<DatabaseInput>(&from);
  return input != nullptr && input->read.incremental ? &*input->read.incremental : nullptr;
}

}  // namespace ladle
