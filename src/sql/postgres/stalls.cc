#include "sql/postgres/stalls.h"

namespace ladle::postgres {
namespace {

using Finding = StallWatch::Finding;

// One address may lead to several servers, and a process id is used again.
constexpr std::string_view kStarted = "extract(epoch FROM pg_postmaster_start_time())";
constexpr std::string_view kSession =
    "FROM pg_stat_activity WHERE pid = {} AND extract(epoch FROM backend_start) <= {}";
constexpr std::string_view kIsWaiting = "wait_event IN ('ClientRead', 'ClientWrite')";

}  // namespace

Result<StallWatch::Look> LookFor(Session& session) {
  const Result<Reply> who = session.RunScript(
      fmt::format("SELECT pg_backend_pid(), {}, extract(epoch FROM clock_timestamp())", kStarted));
  if (!who.ok() && session.is_cut_off()) return who.status();
  if (!who.ok() || who->Number(0, 0) != session.process_id()) return StallWatch::Look();
  const std::string same_server = fmt::format("abs({} - {}) < 0.01", kStarted, who->Text(0, 1));
  const std::string from = fmt::format(kSession, who->Number(0, 0), who->Text(0, 2)) + " + 0.01";
  Address address = session.address();
  address.connect_timeout = address.silence_timeout = StallWatch::kPatienceOfLook;
  return [=](bool ends_waiting, const std::stop_token& stop) {
    const std::string sql =
        ends_waiting ? fmt::format("SELECT count(pg_terminate_backend(pid)) > 0 {} AND {} AND {}",
                                   from, kIsWaiting, same_server)
                     : fmt::format("SELECT {} AND NOT EXISTS (SELECT {} AND ({}) IS NOT TRUE)",
                                   same_server, from, kIsWaiting);
    Session other(stop);
    const Status connected = other.Connect(address);
    const Result<Reply> reply = connected.ok() ? other.RunScript(sql) : connected;
    if (other.has_timed_out()) return Finding::kNoAnswer;
    return reply.ok() && reply->Flag(0, 0) ? Finding::kWaiting : Finding::kAtWork;
  };
}

}  // namespace ladle::postgres
