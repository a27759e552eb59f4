// The shell's own settings, and versions.
#include <array>
#include <cstdio>
#include <string>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "jobs/secrets.h"
#include "net/trust_store.h"
#include "shell/session.h"
#include "values/numbers.h"

namespace ladle::shell {
namespace {

constexpr int64_t kLongestPollMillis = 86'400'000;

Status SetServer(Session& session, const Given& given) {
  if (given.values.empty()) return InvalidInvocation("give --host, --port, --webapp or --url");
  Address address = session.client.address;
  if (given.Has("url")) {
    ARROW_ASSIGN_OR_RAISE(address, Address::OfUrl(given["url"]));
    if (given.Has("host") || given.Has("port") || given.Has("webapp")) {
      Say("--host, --port or --webapp option is ignored, because --url option is given.\n");
    }
  } else {
    address.host = given.Get("host").value_or(address.host);
    address.port = given.Get("port").value_or(address.port);
    address.webapp = given.Get("webapp").value_or(address.webapp);
  }
  if (given.Has("tls")) address.protocol = "https";
  ARROW_RETURN_NOT_OK(address.Check());
  session.client.address = std::move(address);
  Say("Server is set successfully\n");
  return Status::OK();
}

Status UnknownOption(std::string_view name) {
  return Error("Unknown option {}. The options are verbose and poll-timeout.", name);
}

Status SetOption(Session& session, const Given& given) {
  const std::string value = ToLower(given["value"]);
  if (given["name"] == "verbose") {
    const bool is_on = value == "true" || value == "1";
    if (!is_on && value != "false" && value != "0") {
      return InvalidInvocation("verbose is true or false");
    }
    session.verbose = is_on;
    Say(fmt::format("Verbose option was changed to {}\n", is_on));
    return Status::OK();
  }
  if (given["name"] != "poll-timeout") return UnknownOption(given["name"]);
  const auto millis = ParseInteger(value);
  if (!millis || *millis < 1 || *millis > kLongestPollMillis) {
    return InvalidInvocation(
        fmt::format("poll-timeout is in milliseconds, from 1 to {}", kLongestPollMillis));
  }
  session.poll_timeout = std::chrono::milliseconds(*millis);
  Say(fmt::format("Poll timeout option has been changed to {}\n", fmt::group_digits(*millis)));
  return Status::OK();
}

// The first line that a command prints.
Result<Secret> Generate(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the user's own command, on the user's machine.
  std::FILE* output = popen(command.c_str(), "re");
  if (output == nullptr) return SystemError("cannot start the password generator");
  std::array<char, 4096> start = {};
  const std::string_view printed(start.data(), std::fread(start.data(), 1, start.size(), output));
  if (pclose(output) != 0) return Error("the password generator failed");
  return Secret(std::string(printed.substr(0, printed.find_first_of("\r\n"))));
}

Result<net::Trust> TrustOf(const Given& given) {
  Secret password(given.Get("truststore-password").value_or(""));
  if (const auto command = given.Get("truststore-password-generator")) {
    if (given.Has("truststore-password")) return Error("give a password or a generator, not both");
    ARROW_ASSIGN_OR_RAISE(password, Generate(*command));
  }
  return net::ReadTrustStore(given["truststore"], password);
}

Status SetTrustStore(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(session.client.trust, At("Failed to set the truststore", TrustOf(given)));
  Say("Truststore set successfully\n");
  return Status::OK();
}

Status ShowServer(Session& session, const Given& given) {
  const auto say = [&](const char* part, const std::string& value) {
    if (given.values.empty() || given.Has("all") || given.Has(part)) {
      Say(fmt::format("Server {}: {}\n", part, value));
    }
  };
  say("host", session.client.address.host);
  say("port", session.client.address.port);
  say("webapp", WithoutPasswords(session.client.address.webapp));
  return Status::OK();
}

Status ShowOption(Session& session, const Given& given) {
  const auto name = given.Get("name");
  if (name && name != "verbose" && name != "poll-timeout") return UnknownOption(*name);
  if (name != "poll-timeout") Say(fmt::format("Verbose = {}\n", session.verbose));
  if (name != "verbose") Say(fmt::format("Poll-timeout = {}\n", session.poll_timeout.count()));
  return Status::OK();
}

void SayVersion(std::string_view whose, const sqoop2::VersionInfo& version) {
  Say(fmt::format("{} version:\n  Sqoop {} source revision {} \n  Compiled by {} on {}\n", whose,
                  version.version, version.revision, version.user, version.build_date));
}

Status ShowVersion(Session& session, const Given& given) {
  const auto wants = [&](const char* part) { return given.Has("all") || given.Has(part); };
  if (wants("client") || given.values.empty()) SayVersion("client", sqoop2::OwnVersion());
  if (!wants("server") && !wants("api")) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const sqoop2::VersionInfo server, session.client.GetVersion());
  if (wants("server")) SayVersion("server", server);
  if (wants("api"))
    Say(fmt::format("API versions:\n  [{}]\n", fmt::join(server.api_versions, ", ")));
  return Status::OK();
}

}  // namespace

std::vector<Function> SettingFunctions() {
  const auto name = [](Takes takes) {
    return Option{'n', "name", takes, Names::kOther, {"verbose", "poll-timeout"}};
  };
  constexpr Takes kValue = Takes::kValue;
  // clang-format off
  return {
      {"set", "server", "Where the server is. --tls is for https",
       {{'h', "host", kValue}, {'p', "port", kValue}, {'w', "webapp", kValue},
        {'u', "url", kValue}, {0, "tls"}}, SetServer},
      {"set", "option", "verbose (true or false), or poll-timeout (milliseconds)",
       {name(Takes::kRequiredValue), {'v', "value", Takes::kRequiredValue}}, SetOption},
      {"set", "truststore", "The certificates to trust, in a PEM, PKCS12 or JKS file",
       {{0, "truststore", Takes::kRequiredValue}, {0, "truststore-password", kValue},
        {0, "truststore-password-generator", kValue}}, SetTrustStore},
      {"show", "server", "Where the server is",
       {{'a', "all"}, {'h', "host"}, {'p', "port"}, {'w', "webapp"}}, ShowServer},
      {"show", "version", "Of the shell, the server and its API",
       {{'a', "all"}, {'c', "client"}, {'s', "server"}, {'p', "api"}}, ShowVersion},
      {"show", "option", "The shell's options", {name(kValue)}, ShowOption},
  };
  // clang-format on
}

}  // namespace ladle::shell
