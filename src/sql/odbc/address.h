// From the URL that a user gave to an ODBC connection string. No error here shows a part of a URL
// that could be a password.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "sql/login.h"
#include "sql/odbc/attributes.h"

namespace ladle::odbc {

// Parameters of a Login that are for Ladle, and not for the driver.
inline constexpr std::string_view kRelaxedIsolation = "ladle.relaxedIsolation";
inline constexpr std::string_view kTableHints = "ladle.tableHints";
inline constexpr std::string_view kSessionTimeZone = "oracle.sessionTimeZone";

// What a user may ask of a dialect.
struct Wishes {
  bool standard_dialect = false;  // Whatever the server calls itself.
  std::optional<bool> arrays;     // Whether to send arrays of parameters, if the user says.
  bool relaxed_isolation = false;
  std::string table_hints;                // SQL Server's.
  std::string session_time_zone = "GMT";  // Oracle's, with Sqoop's default.
};

struct Address {
  Attributes attributes;
  Wishes wishes;
};

// Reads an odbc:, jdbc:oracle:, jdbc:sqlserver: or jdbc:jtds:sqlserver: URL. The last three get one
// of the installed `drivers`.
Result<Address> ParseAddress(Login login, std::span<const std::string> drivers);

}  // namespace ladle::odbc
