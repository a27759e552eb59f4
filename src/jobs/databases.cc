#include "jobs/databases.h"

#include <array>
#include <ranges>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "sql/mysql/database.h"
#include "sql/odbc/database.h"
#include "sql/postgres/database.h"
#include "sql/sqlite/database.h"

namespace ladle {
namespace {

struct Connector {
  std::string_view prefix;
  Result<std::unique_ptr<Database>> (*open)(const Login&);
  Sharing sharing = Sharing::kLogins;
  bool text_is_long = true;
};

constexpr auto kConnectors = std::to_array<Connector>({
    {"jdbc:jtds:sqlserver:", OpenOdbc},
    {"jdbc:mariadb:", OpenMySql, Sharing::kLoads},
    {"jdbc:mysql:", OpenMySql, Sharing::kLoads},
    {"jdbc:oracle:", OpenOdbc},
    {.prefix = "jdbc:postgresql:",
     .open = OpenPostgres,
     .sharing = Sharing::kSnapshots,
     .text_is_long = false},
    {"jdbc:sqlite:", OpenSqlite, Sharing::kNone},
    {"jdbc:sqlserver:", OpenOdbc},
    {"odbc:", OpenOdbc},
});

// Null if there is none.
const Connector* ConnectorOf(const Login& login) {
  const std::string_view url = login.url.Reveal();
  for (const Connector& connector : kConnectors) {
    if (EqualsIgnoringCase(url.substr(0, connector.prefix.size()), connector.prefix))
      return &connector;
  }
  return nullptr;
}

}  // namespace

bool TextIsLong(const Login& login) {
  const Connector* connector = ConnectorOf(login);
  return connector != nullptr && connector->text_is_long;
}

Sharing SharingOf(const Login& login) {
  const Connector* connector = ConnectorOf(login);
  return connector != nullptr ? connector->sharing : Sharing::kLogins;
}

Result<std::unique_ptr<Database>> OpenDatabase(const Login& login) {
  if (const Connector* connector = ConnectorOf(login)) return connector->open(login);
  // A mistyped URL may have its password anywhere, so none of it is shown.
  return Error("No manager for connect string; the URL must start with one of {}",
               fmt::join(kConnectors | std::views::transform(&Connector::prefix), " "));
}

}  // namespace ladle
