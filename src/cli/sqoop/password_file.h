// --password-file, and the classes that Sqoop has for reading one.
#pragma once

#include "base/secret.h"
#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "fs/file_systems.h"

namespace ladle::sqoop {

// Refuses a class that is not Sqoop's own.
Status CheckPasswordLoader(const Options& options);

// `content` is that of the file: the password, the same encrypted, or an alias for it.
Result<Secret> LoadPassword(const std::string& content, const Options& options,
                            const FileSystems& file_systems);

}  // namespace ladle::sqoop
