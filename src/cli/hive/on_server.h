// The HiveServer2 that runs all of hive's statements, if [hive-servers] names one as `hive`.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/settings.h"
#include "base/status.h"
#include "hive/embedded/configuration.h"
#include "hive/embedded/warehouse.h"
#include "hive/remote/server.h"
#include "hive/syntax/parser.h"

namespace ladle::hive_cli {

// One session, so that temporary tables and functions last.
class OnServer {
 public:
  // Null if the settings name none. The session has the settings that the user has changed.
  static Result<std::unique_ptr<OnServer>> Open(const Settings& settings,
                                                const hive::Configuration& configuration);

  // Whether a command, by its first word and the rest, is the server's to run.
  static bool Takes(std::string_view word, std::string_view argument);

  // `parsed` may have failed: the server knows more of HiveQL.
  Status Run(std::string_view text, const Result<hive::Statement>& parsed, hive::Results& results,
             const std::stop_token& stop);

  // Returns the lines to show.
  Result<std::vector<std::string>> RunCommand(std::string_view text);

  const std::string& database() const { return database_; }

 private:
  std::unique_ptr<hive::ServerSession> session_;
  std::string database_;
};

}  // namespace ladle::hive_cli
