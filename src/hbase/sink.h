// An HBase table as a Sink.
//
// HBase cannot switch from old rows to new ones. So the puts wait in a local file until every row
// has been checked, and Publish() sends them. If that fails, the table has some of the rows, each
// of them whole but for its NULLs; an upsert of the same rows completes it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/connector.h"
#include "engine/findings.h"
#include "hbase/address.h"
#include "hbase/spec.h"
#include "values/rules.h"

namespace ladle::hbase {

class TableSink : public Sink {
 public:
  // For a check, in place of Publish(): the rows that it would refuse for their keys.
  virtual Result<std::optional<Finding>> FindClashes(std::stop_token stop) = 0;
};

// `primary_key` is the source's. It must outlive the sink, and be filled before that is prepared.
std::unique_ptr<TableSink> MakeSink(Address address, PutSpec spec,
                                    const std::vector<std::string>& primary_key,
                                    const std::filesystem::path& scratch, Rules rules);

}  // namespace ladle::hbase
