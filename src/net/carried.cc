#include "net/carried.h"

#include <sys/utsname.h>

#include "base/strings.h"

namespace ladle::net {

Status NoTicketForTasks(std::string_view what) {
  return Unshareable(Error(
      "{} needs Kerberos, and Ladle hands no ticket to Spark's workers; run the job without Spark",
      what));
}

void Carry(Archive& archive, CarriedHost& host) {
  utsname own = {};
  uname(&own);
  std::string sender = own.nodename;
  CarryAll(archive, host.name, sender);
  const std::string name = ToLower(host.name);
  const bool means_itself = name.empty() || name == "localhost" || name.starts_with("127.") ||
                            name == "::1" || name == "[::1]" || name.find_first_of("/@") == 0;
  if (!means_itself || sender == own.nodename) return;
  archive.Fail(Unshareable(Error(
      "{} would be another server for the Spark worker {} than it is for {}; name it by an address "
      "that both can reach",
      Shown(host.name), own.nodename, sender)));
}

}  // namespace ladle::net
