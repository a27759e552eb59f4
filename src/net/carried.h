// The addresses of servers as they travel to a task.
#pragma once

#include <string_view>

#include "base/archive.h"
#include "net/sasl.h"

namespace ladle::net {

// "`what` needs Kerberos, ..."
Status NoTicketForTasks(std::string_view what);

inline void Carry(Archive& archive, KerberosLogin& login) {
  archive.Fail(NoTicketForTasks(login.service));
}

// Fails to unpack on another machine if it is a name by which each machine calls itself.
struct CarriedHost {
  std::string name;
};

void Carry(Archive& archive, CarriedHost& host);

}  // namespace ladle::net
