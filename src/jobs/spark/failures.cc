#include "jobs/spark/failures.h"

#include <algorithm>
#include <vector>

#include <sys/utsname.h>

#include "base/strings.h"
#include "values/numbers.h"

namespace ladle::spark {
namespace {

// The shell's, for a program that cannot be run or lacks a library.
constexpr int kNotExecutableExitCode = 126;
constexpr int kNotFoundExitCode = 127;
constexpr size_t kCauseBytes = 500;

// Empty if `start` is not there.
std::string_view Between(std::string_view text, std::string_view start, std::string_view ends) {
  const size_t found = text.find(start);
  if (found == text.npos) return {};
  text.remove_prefix(found + start.size());
  return text.substr(0, text.find_first_of(ends));
}

}  // namespace

Status TaskFailure(std::string_view message, std::string_view coordinator) {
  // "... (TID 3) (HOST executor 1): ... Subprocess exited with status 90. Command ran: ..."
  const std::string_view host = Between(message, ") (", " ");
  const std::string worker = host.empty() ? "a worker" : fmt::format("the worker {}", host);
  utsname system = {};
  uname(&system);
  switch (ParseInteger(Between(message, "exited with status ", ".")).value_or(0)) {
    case kOtherArchitectureExitCode:
      return Error(
          "{} is not an {} machine, as this one is; keep the job on workers that are, or start it "
          "on a machine like them",
          worker, system.machine);
    case kCannotUnpackExitCode:
      return Error(
          "{} cannot unpack Ladle; it needs tar, gzip, and 300 MB in a TMPDIR or a working "
          "directory where programs may run",
          worker);
    case kCannotCallExitCode:
      return Error(
          "{} cannot reach this machine at {}; choose a port that is open to the workers, as port "
          "under [spark] in settings.toml, or another address as spark.driver.host",
          worker, coordinator);
    case kNotExecutableExitCode:
    case kNotFoundExitCode:
      return Error("Ladle does not start on {}, which needs glibc 2.17 or later; see its stderr",
                   worker);
    default:
      const size_t reason = message.find("Job aborted");
      return Transient(Error("{}", message.substr(reason == message.npos ? 0 : reason)));
  }
}

std::string CauseIn(std::string_view log) {
  const std::vector<std::string_view> lines = SplitOn(Trim(log), '\n');
  std::string_view cause = lines.back();
  for (const char* sign : {"Exception in thread", " ERROR ", "Error: "}) {
    const auto found = std::ranges::find_if(
        lines, [&](std::string_view line) { return line.find(sign) != line.npos; });
    if (found == lines.end()) continue;
    cause = *found;
    break;
  }
  return cause.empty() ? "it printed nothing" : std::string(Trim(cause.substr(0, kCauseBytes)));
}

}  // namespace ladle::spark
