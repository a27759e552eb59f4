// Calls of Sqoop 2's REST API. Ctrl-C ends one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/secret.h"
#include "base/status.h"
#include "net/tls.h"
#include "shell/words.h"
#include "sqoop2/model.h"

namespace ladle::shell {

struct Address {
  std::string protocol = "http";
  std::string host = "localhost";
  std::string port = "12000";
  std::string webapp = "sqoop";

  // From SQOOP2_PROTOCOL, SQOOP2_HOST, SQOOP2_PORT and SQOOP2_WEBAPP.
  static Address OfEnvironment();
  static Result<Address> OfUrl(std::string_view url);

  Status Check() const;
  std::string Url() const;
};

using Query = std::vector<std::pair<std::string, std::string>>;

struct Client {
  Address address;
  std::string user;
  std::optional<Secret> token;
  net::Trust trust;

  // `path` follows the server's URL. Gives the body of a success.
  Result<std::string> Call(std::string method, std::string_view path, const Query& query = {},
                           std::string_view body = "") const;

  Result<sqoop2::VersionInfo> GetVersion() const;
  Result<sqoop2::Driver> GetDriver() const;
  Result<std::vector<sqoop2::Connector>> GetConnectors() const;
  Result<sqoop2::Connector> GetConnector(std::string_view name) const;
  Result<std::vector<sqoop2::Link>> GetLinks() const;
  Result<sqoop2::Link> GetLink(std::string_view name) const;
  Result<std::vector<sqoop2::Job>> GetJobs(const std::optional<std::string>& connector = {}) const;
  Result<sqoop2::Job> GetJob(std::string_view name) const;
  Result<std::vector<std::string>> GetNames(Names kind) const;

  // These replace the one called `old_name`, or without that create one.
  Result<sqoop2::Validation> Save(const sqoop2::Link& link,
                                  const std::optional<std::string>& old_name) const;
  Result<sqoop2::Validation> Save(const sqoop2::Job& job,
                                  const std::optional<std::string>& old_name) const;

  // The action is start, stop or status.
  Result<sqoop2::Submission> AskOfJob(std::string_view job, std::string_view action) const;
  Result<std::vector<sqoop2::Submission>> GetSubmissions(
      const std::optional<std::string>& job) const;
};

// Such as v1/link/NAME.
std::string PathOf(std::string_view kind, std::string_view name);

// What the server threw, and its causes. Null for a failure that is not a call's.
const std::vector<sqoop2::Exception>* ExceptionsOf(const Status& failure);

}  // namespace ladle::shell
