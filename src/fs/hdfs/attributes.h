#pragma once

#include <memory>

#include "fs/attributes.h"
#include "fs/hdfs/connection.h"

namespace ladle::hdfs {

std::unique_ptr<Attributes> MakeAttributes(std::shared_ptr<Connection> connection);

}  // namespace ladle::hdfs
