#include "sql/mysql/database.h"

#include <utility>

#include "net/carried.h"
#include "sql/mysql/connection.h"
#include "sql/mysql/options.h"
#include "sql/shared.h"

namespace ladle {
namespace {

std::unique_ptr<Database> DatabaseOf(mysql::Options parsed) {
  const auto options = std::make_shared<const mysql::Options>(std::move(parsed));
  return MakeDatabase(
      [options](Purpose purpose, std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        return mysql::MySqlConnection::Open(options, options->endpoints, purpose, std::move(stop));
      });
}

struct MySqlOpening {
  mysql::Options options;
  std::vector<net::CarriedHost> hosts;
  CarriedFile ca_file;
  CarriedFile client_file;

  Result<std::unique_ptr<Database>> operator()(Site& /*site*/) {
    options.tls.ca_file = ca_file.path;
    options.tls.client_file = client_file.path;
    return DatabaseOf(options);
  }
};

}  // namespace

Result<Parcel> mysql::MySqlConnection::ShareLogin() {
  MySqlOpening opening = {.options = *options_};
  for (const Endpoint& endpoint : options_->endpoints) opening.hosts.push_back({endpoint.host});
  const TlsOptions& tls = options_->tls;
  if (tls.mode >= TlsMode::kVerifyCa) opening.ca_file = {tls.ca_file};
  if (tls.mode >= TlsMode::kPreferred) opening.client_file = {tls.client_file};
  return Wrap<Opening>(opening);
}

Result<std::unique_ptr<Database>> OpenMySql(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(mysql::Options parsed, mysql::ParseOptions(login));
  return DatabaseOf(std::move(parsed));
}

}  // namespace ladle
