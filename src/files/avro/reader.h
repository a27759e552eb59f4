#pragma once

#include <memory>
#include <span>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/description.h"

namespace ladle::avro {

// As OpenFileReader(). A file may be cut anywhere.
Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const Avro& format,
                                           const Schema& schema, std::span<const int> wanted,
                                           const Rules& rules);

// As MillisZoneOf() of description.h.
Result<std::string> MillisZoneOf(const DataFile& file, const TimeZone& own);

// As DescribeAnyFile().
Result<Description> Describe(const DataFile& file);

}  // namespace ladle::avro
