// An HBase table as a Source. Each row is whole, but HBase has no snapshot across rows.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/connector.h"
#include "hbase/address.h"
#include "hbase/spec.h"
#include "values/rules.h"

namespace ladle::hbase {

// The name of the row key's column, unless the layout gives one.
inline constexpr auto kRowKey = "row_key";

// A split is one or more regions. A column has the type of the Sink's column of that name, or else
// is text; or binary, where the columns were looked for and it turned out not to be UTF-8.
std::unique_ptr<Source> MakeSource(Address address, ScanSpec spec, std::filesystem::path scratch,
                                   Rules rules);

// Whether only a pass over the table tells its columns. The rows are then kept from that pass.
inline bool NeedsSurvey(const Layout& layout) {
  return layout.bindings.empty() || !layout.families.empty();
}

}  // namespace ladle::hbase
