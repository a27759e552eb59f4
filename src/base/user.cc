#include "base/user.h"

#include <pwd.h>
#include <unistd.h>

#include "base/strings.h"

namespace ladle {

std::string HadoopUser() {
  if (auto name = EnvironmentVariable("HADOOP_USER_NAME")) return *name;
  const passwd* account = getpwuid(geteuid());
  return account != nullptr ? account->pw_name : std::to_string(geteuid());
}

}  // namespace ladle
