// The partitions that an UPDATE, a DELETE or a MERGE writes anew.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// Runs the statement's survey. For each partition with a row to change, gives SQL for the list of
// its keys' texts.
Result<std::vector<std::string>> FindTouched(const Context& context, const Table& table,
                                             const std::string& survey);

// The same partitions, for PartitionsWhere().
Result<std::string> ConditionFor(const Context& context, const Table& table,
                                 const std::vector<std::string>& touched);

// Makes the table `touched` of `sql` stand for `rows`.
std::string WithTouched(const std::string& rows, const std::string& sql);

// CheckRewritable() for each partition of which `remaining` keeps a row.
Status CheckTouched(const Context& context, const Table& table,
                    const std::vector<std::string>& names, const std::string& remaining);

// As TableTarget::spellings.
Result<std::map<std::string, std::string>> SpellingsOf(const Context& context, const Table& table,
                                                       const std::vector<std::string>& names);

}  // namespace ladle::hive::embedded
