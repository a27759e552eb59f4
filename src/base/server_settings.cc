#include "base/server_settings.h"

#include <charconv>

#include "base/strings.h"

namespace ladle {
namespace {

Status SetNumber(std::string_view name, std::string_view text, int least, int most, int& number) {
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && stop == text.end() && number >= least && number <= most)
    return Status::OK();
  return Error("{} is {}; give a whole number from {} to {}", name, Shown(text), least, most);
}

}  // namespace

Status ServerSettings::Set(std::string_view name, std::string_view value) {
  if (name == "port") return SetNumber(name, value, 0, 65535, port);
  if (name == "parallel-runs") return SetNumber(name, value, 1, 256, parallel_runs);
  if (name == "allow-plain-http") {
    if (value != "true" && value != "false") return Error("{} must be true or false", name);
    allow_plain_http = value == "true";
  } else if (name == "bind") {
    bind = value;
  } else if (name == "tls-certificate") {
    tls_certificate = value;
  } else if (name == "tls-key") {
    tls_key = value;
  } else if (name == "root" || name == "roots") {
    roots.emplace_back(value);
  } else {
    return Error(
        "unknown setting {}; the server has port, bind, tls-certificate, tls-key, "
        "allow-plain-http, roots and parallel-runs",
        Shown(name));
  }
  return value.empty() ? Error("{} is empty; give it a value", name) : Status::OK();
}

}  // namespace ladle
