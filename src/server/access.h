// Deciding who a request comes from.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/secret.h"
#include "base/status.h"
#include "server/http.h"
#include "store/store.h"

namespace ladle::server {

struct Refusal {
  int status = 0;
  std::string message;
};

// Takes a token out of the request. Sqoop's own client can send no header, so it may come as the
// first segment of the path. Credentials of any other kind give a token that is never valid.
std::optional<Secret> TakeToken(Request& request);

// Refuses what a page of another site has made a browser send.
std::optional<Refusal> CheckOrigin(const Request& request);

struct Credentials {
  std::optional<Secret> token;
  bool is_from_owner = false;  // By the connection.
};

// The caller's name, or a refusal. A token counts even on the owner's connection.
Result<std::variant<std::string, Refusal>> Identify(const Request& request,
                                                    const Credentials& credentials,
                                                    const std::string& owner, Store& store);

}  // namespace ladle::server
