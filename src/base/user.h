#pragma once

#include <string>

namespace ladle {

// Whom Hadoop's tools act as: HADOOP_USER_NAME, or else the account.
std::string HadoopUser();

}  // namespace ladle
