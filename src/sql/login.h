#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/secret.h"

namespace ladle {

// How to reach a database, as the user gave it.
//
// Each connector has a function that checks one and connects to nothing yet:
//   Result<std::unique_ptr<Database>> OpenPostgres(const Login&);  // sql/postgres/database.h
struct Login {
  Secret url;  // A jdbc: URL, which may hold a password.
  // These two beat the URL's.
  std::optional<std::string> user;
  std::optional<Secret> password;
  // From the environment, for when nothing else gives one.
  std::optional<Secret> default_password;
  // More of the driver's parameters, from --connection-param-file. These beat all else.
  std::vector<std::pair<std::string, Secret>> parameters;
  // Whether a load makes the database, if that is a file and is missing.
  bool may_create = false;
};

}  // namespace ladle
