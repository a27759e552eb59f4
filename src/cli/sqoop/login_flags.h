#pragma once

#include <string>

#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "fs/file_systems.h"
#include "sql/login.h"

namespace ladle::sqoop {

// Refuses flags that do not go together.
Status CheckLogin(const Options& options);

// May read files, and ask on the terminal.
Result<Login> LoginOf(const Options& options, const FileSystems& file_systems);

bool CanAskForPassword();
Result<Secret> AskForPassword(std::string_view prompt = "Enter password: ");

// Drops each flag that gives one.
void ForgetPassword(Options& options);

// The lines of a Java properties file.
Result<Properties> ReadParameters(const std::string& path);

// The S of `-- --schema S`, or empty. Warns of other words after --.
Result<std::string> SchemaOf(const Options& options);

}  // namespace ladle::sqoop
