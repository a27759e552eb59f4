#pragma once

#include <map>
#include <string>

#include "net/carried.h"
#include "sql/postgres/session.h"

namespace ladle::postgres {

// All that libpq used for one session, also from the environment and the user's home.
struct CarriedAddress {
  Address address;
  net::CarriedHost host;
  std::map<std::string, CarriedFile> files;  // By their keywords.

  static Result<CarriedAddress> Of(const Session& session);

  // Once it has been unpacked.
  Address ForThisProcess() const;
};

}  // namespace ladle::postgres
