#pragma once

#include <string>

#include "base/settings.h"
#include "base/status.h"
#include "fs/hadoop_configuration.h"
#include "hbase/address.h"

namespace ladle {

// The gateway of `url`. If that is empty, the one of the property ladle.hbase.gateway, of
// settings.toml, or else of hbase-site.xml with `properties` laid over it.
Result<hbase::Address> FindGateway(const std::string& url, const Settings& settings,
                                   const Properties& properties);

}  // namespace ladle
