// The HiveServer2 that does to a metastore's tables what Ladle cannot.
#pragma once

#include <memory>
#include <stop_token>
#include <string_view>

#include "base/settings.h"
#include "base/status.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/configuration.h"
#include "hive/remote/server.h"
#include "values/batch.h"

namespace ladle::hive {
class Results;
}

namespace ladle::hive::embedded {

// Of a setting's name. A server would refuse to have most of these changed.
bool ConcernsOnlyClient(std::string_view name);

// Whether the configuration names a metastore, and the settings a server.
bool HasDelegate(const Settings& settings, const Configuration& configuration);
// Or the job does.
bool HasDelegate(const CatalogContext& context);

// Fills a column of strings or bytes, whose batch has been started.
void CopyTexts(const TextColumn& texts, ColumnBuilder& builder);

// Gives `results` the rows, if any, as text.
Status PassOn(ServerResult& result, Results& results);

// Connects when it is first needed. For one thread at a time.
class Delegate {
 public:
  // Both must outlive it.
  Delegate(const Settings& settings, const Configuration& configuration)
      : settings_(settings), configuration_(configuration) {}
  explicit Delegate(const CatalogContext& context)
      : settings_(context.settings), configuration_(context.configuration), url_(context.server) {}

  // With the settings that the user has changed. Drop the result before the next call.
  Result<std::unique_ptr<ServerResult>> Run(std::string_view statement,
                                            const std::stop_token& stop);

 private:
  const Settings& settings_;
  const Configuration& configuration_;
  std::shared_ptr<const ServerUrl> url_;
  Configuration::Values sent_;
  std::unique_ptr<ServerSession> session_;
};

}  // namespace ladle::hive::embedded
