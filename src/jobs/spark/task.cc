// The worker's end.
#include <csignal>
#include <iostream>

#include <nlohmann/json.hpp>
#include <sys/prctl.h>

#include "base/confinement.h"
#include "jobs/spark/failures.h"
#include "jobs/spark/link.h"
#include "jobs/spark/spark.h"
#include "net/keyed_calls.h"

namespace ladle::spark {

int RunSparkTask() {
  // Its cores and memory go back to the cluster with its executor's.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::string line;
  std::getline(std::cin, line);
  // The parser's own message would quote the key.
  const auto ticket = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!ticket.is_object() || !ticket.contains("key")) {
    fmt::println(stderr, "ladle: only Spark runs spark-task; give a transfer --spark-master URL");
    return 1;
  }
  if (ticket.at("confined")) ConfineProcess({});
  const auto channel =
      net::Call(ticket.at("host"), ticket.at("port"), Secret(ticket.at("key")), {});
  if (!channel.ok()) {
    fmt::println(stderr, "ladle: cannot call the coordinator: {}", channel.status().message());
    return kCannotCallExitCode;
  }
  Link link(**channel, {});
  const nlohmann::json greeting = {{"run", ticket.at("run")}, {"task", ticket.at("task")}};
  Status status = link.Send(greeting.dump(), {});
  if (status.ok()) status = RunTask(link);
  if (!status.ok()) fmt::println(stderr, "ladle: {}", status.message());
  return status.ok() ? 0 : 1;
}

}  // namespace ladle::spark
