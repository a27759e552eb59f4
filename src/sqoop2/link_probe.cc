#include "sqoop2/link_probe.h"

#include "jobs/databases.h"
#include "sqoop2/connectors.h"
#include "sqoop2/translation.h"
#include "sqoop2/validation.h"
#include "sqoop2/wording.h"

namespace ladle::sqoop2 {
namespace {

using Names = Result<std::vector<std::string>>;

Status CheckUsable(const Link& link, std::string_view connector) {
  if (link.connector == connector) return FirstError(link);
  return Error("link {} is not of {}", link.name, connector);
}

Names Ask(const Link& link, const std::function<Names(Database&)>& question) {
  ARROW_RETURN_NOT_OK(CheckUsable(link, kJdbcConnector));
  const Result<std::unique_ptr<Database>> database = OpenDatabase(LoginOf(link));
  Names names = database.ok() ? question(**database) : database.status();
  return names.ok() ? names : Reworded(names.status());
}

}  // namespace

Status TestLink(const Link& whole, const Settings& settings) {
  if (whole.connector == kJdbcConnector) return ListSchemas(whole).status();
  ARROW_ASSIGN_OR_RAISE(const FileSystems file_systems, FileSystemsOf(whole, settings));
  const Result<Location> root = file_systems.Resolve("/");
  return Reworded(root.ok() ? root->Stat().status() : root.status());
}

Names ListSchemas(const Link& whole) { return Ask(whole, &Database::ListSchemas); }

Names ListTables(const Link& whole, std::string_view schema) {
  return Ask(whole, [&](Database& database) { return database.ListTables(std::string(schema)); });
}

Result<FileSystems> FileSystemsOf(const Link& whole, const Settings& settings) {
  ARROW_RETURN_NOT_OK(CheckUsable(whole, kHdfsConnector));
  ARROW_ASSIGN_OR_RAISE(const Properties configuration, ConfigurationOf(whole));
  ARROW_ASSIGN_OR_RAISE(FileSystems file_systems, FileSystems::Open(settings));
  file_systems.Configure(configuration);
  return file_systems;
}

}  // namespace ladle::sqoop2
