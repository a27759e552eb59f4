#pragma once

#include <functional>
#include <memory>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/text/sqoop2_text.h"

namespace ladle::text {

// As OpenFileWriter().
Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const SqoopText& format,
                                           Codec codec, const Schema& schema, const Rules& rules);
Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const HiveText& format,
                                           Codec codec, const Schema& schema, const Rules& rules);

// Creates the file as a container, and gives the stream for its text.
using Pack = std::function<Result<OutputFile>()>;

// `pack` may be empty.
Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const Sqoop2Text& format,
                                           Codec codec, const Schema& schema, const Rules& rules,
                                           Pack pack);

}  // namespace ladle::text
