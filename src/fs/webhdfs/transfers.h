#pragma once

#include <memory>
#include <string_view>

#include "fs/webhdfs/connection.h"

namespace ladle::webhdfs {

Result<InputFile> OpenInput(std::shared_ptr<Connection> connection, const Location& file);

// The whole of a small file, by a CREATE. It may be sent twice.
Status SendWhole(Connection& connection, const Call& call, std::string_view bytes);

// Sends the bytes by a CREATE or an APPEND, to a file that is there and has `size` bytes.
OutputFile OpenOutput(std::shared_ptr<Connection> connection, Call call, std::string url,
                      int64_t size);

}  // namespace ladle::webhdfs
