#pragma once

#include <memory>

#include "fs/attributes.h"
#include "fs/webhdfs/connection.h"

namespace ladle::webhdfs {

std::unique_ptr<Attributes> MakeAttributes(std::shared_ptr<Connection> connection);

}  // namespace ladle::webhdfs
