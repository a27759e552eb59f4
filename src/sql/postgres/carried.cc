#include "sql/postgres/carried.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <pwd.h>
#include <unistd.h>

#include "base/strings.h"

namespace ladle::postgres {
namespace {

constexpr const char* kNoFile = "/dev/null/-";

// An Address has the first four elsewhere, and the others have had their effect.
constexpr auto kLeftOut = std::to_array<std::string_view>(
    {"host", "port", "target_session_attrs", "options", "service", "servicefile"});

// With the names that libpq looks for in ~/.postgresql.
constexpr auto kFiles = std::to_array<std::pair<const char*, const char*>>({
    {"sslcert", "postgresql.crt"},
    {"sslkey", "postgresql.key"},
    {"sslrootcert", "root.crt"},
    {"sslcrl", "root.crl"},
});

std::string HomeFolder() {
  if (const auto home = EnvironmentVariable("HOME")) return *home;
  const passwd* account = getpwuid(geteuid());
  return account != nullptr ? account->pw_dir : kNoFile;
}

}  // namespace

Result<CarriedAddress> CarriedAddress::Of(const Session& session) {
  PGconn* handle = session.handle();
  if (PQconnectionUsedGSSAPI(handle) != 0 || PQgssEncInUse(handle) != 0)
    return net::NoTicketForTasks("this login to PostgreSQL");
  CarriedAddress carried = {session.address(), {session.address().candidates[0].host}, {}};
  auto& keywords = carried.address.keywords;
  const std::unique_ptr<PQconninfoOption[], void (*)(PQconninfoOption*)> used(PQconninfo(handle),
                                                                              PQconninfoFree);
  for (size_t i = 0; used != nullptr && used[i].keyword != nullptr; ++i) {
    if (used[i].val != nullptr && std::ranges::count(kLeftOut, used[i].keyword) == 0)
      keywords[used[i].keyword] = Secret(used[i].val);
  }
  if (keywords.contains("sslcrldir") && !keywords["sslcrldir"].Reveal().empty())
    return Unshareable(
        Error("Ladle hands no PGSSLCRLDIR to Spark's workers; name one file as PGSSLCRL"));
  keywords["password"] = Secret(PQpass(handle));
  keywords["passfile"] = Secret(kNoFile);
  for (const auto& [keyword, usual] : kFiles) {
    std::string path = keywords[keyword].Reveal();
    if (path == "system") continue;
    if (path.empty()) path = fmt::format("{}/.postgresql/{}", HomeFolder(), usual);
    keywords[keyword] = Secret(kNoFile);
    std::error_code unreadable;
    if (PQsslInUse(handle) != 0 && std::filesystem::is_regular_file(path, unreadable))
      carried.files[keyword] = {path};
  }
  return carried;
}

Address CarriedAddress::ForThisProcess() const {
  Address own = address;
  for (const auto& [keyword, file] : files) own.keywords[keyword] = Secret(file.path);
  return own;
}

}  // namespace ladle::postgres
