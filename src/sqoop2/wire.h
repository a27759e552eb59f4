// The bodies of Sqoop 2's requests and answers. Each shape is described once, and that description
// both writes and reads it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// Java's URLEncoder and URLDecoder: a space is a +. Names in paths are encoded twice.
std::string FormEncode(std::string_view text);
std::optional<std::string> FormDecode(std::string_view text);

// A server's answers withhold them. A client's requests include them.
enum class Secrets { kWithheld, kIncluded };

std::string WriteLinks(std::span<const Link> links, Secrets secrets);
std::string WriteJobs(std::span<const Job> jobs, Secrets secrets);
std::string WriteConnectors(std::span<const Connector> connectors);
std::string WriteDriver(const Driver& driver);
std::string WriteValidation(const Validation& validation);
std::string WriteSubmissions(std::span<const Submission> submissions);
std::string WriteVersion(const VersionInfo& version);
// The first is what was thrown, and each of the others caused the one before. At least one.
std::string WriteExceptions(std::span<const Exception> chain);

// These fail with kInvalidJson, kMissingKey or kWrongType. No message shows an input's value.
Result<std::vector<Link>> ReadLinks(std::string_view body);
Result<std::vector<Job>> ReadJobs(std::string_view body);
Result<std::vector<Connector>> ReadConnectors(std::string_view body);
Result<Driver> ReadDriver(std::string_view body);
Result<Validation> ReadValidation(std::string_view body);
Result<std::vector<Submission>> ReadSubmissions(std::string_view body);
Result<VersionInfo> ReadVersion(std::string_view body);
Result<std::vector<Exception>> ReadExceptions(std::string_view body);

}  // namespace ladle::sqoop2
