// Looks through a link, for someone who is filling in a form. Each call connects anew.
// The links are those of Repository::WholeLink(). No result or failure shows a secret.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "base/status.h"
#include "fs/file_systems.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// Logs in to the database, or looks at the root of the file system.
Status TestLink(const Link& whole, const Settings& settings);

// Of a JDBC link. A database that has no schemas gives none.
Result<std::vector<std::string>> ListSchemas(const Link& whole);
// An empty `schema` is the connection's own.
Result<std::vector<std::string>> ListTables(const Link& whole, std::string_view schema);

// Of an HDFS link. They resolve paths as its jobs do.
Result<FileSystems> FileSystemsOf(const Link& whole, const Settings& settings);

}  // namespace ladle::sqoop2
