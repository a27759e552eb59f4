#include "sql/mysql/stalls.h"

#include "values/numbers.h"

namespace ladle::mysql {
namespace {

using Finding = StallWatch::Finding;
using Clock = StallWatch::Clock;

// One address may lead to several servers.
constexpr std::string_view kWho = "SELECT CONNECTION_ID(), @@hostname, @@port, @@server_id";
constexpr std::string_view kIsAtWork =
    "SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = {} AND COMMAND <> 'Sleep' AND "
    "COALESCE(STATE, '') NOT IN ('Sending to client', 'Writing to net', 'Receiving from client', "
    "'Reading from net')";

struct Identity {
  std::vector<Cell> who;
  Clock::time_point connected = Clock::now();
};

Result<bool> IsWaiting(Session& other, const Identity& identity, bool ends_waiting) {
  const Clock::duration age = Clock::now() - identity.connected;
  ARROW_ASSIGN_OR_RAISE(Rows who, other.Query(kWho));
  const std::string thread = *identity.who[0];
  who.at(0)[0] = thread;
  if (who[0] != identity.who) return false;
  // After a restart the number is another session's.
  ARROW_ASSIGN_OR_RAISE(const Rows uptime, other.Query("SHOW GLOBAL STATUS LIKE 'Uptime'"));
  if (uptime.empty()) return false;
  const std::chrono::seconds up(ParseInteger(uptime[0].at(1).value_or("")).value_or(0) + 1);
  if (up < age * 0.999) return true;
  ARROW_ASSIGN_OR_RAISE(const Rows at_work, other.Query(fmt::format(kIsAtWork, thread)));
  if (at_work.empty() && ends_waiting) ARROW_RETURN_NOT_OK(other.Execute("KILL " + thread));
  return at_work.empty();
}

}  // namespace

Result<StallWatch::Look> LookFor(Session& session) {
  const Result<Rows> who = session.Query(kWho);
  if (IsTransient(who.status()) || session.is_running()) return who.status();
  if (!who.ok() || who->empty() || who->at(0)[0] != std::to_string(session.server_thread()))
    return StallWatch::Look();
  Options brief = session.options();
  brief.silence_timeout = brief.connect_timeout = StallWatch::kPatienceOfLook;
  return [brief, endpoint = session.endpoint(), identity = Identity{who->at(0)}](
             bool ends_waiting, const std::stop_token& stop) {
    Session other(brief, stop);
    const bool is_waiting =
        other.Open(endpoint, "", 0).ok() && IsWaiting(other, identity, ends_waiting).ValueOr(false);
    if (other.has_timed_out()) return Finding::kNoAnswer;
    return is_waiting ? Finding::kWaiting : Finding::kAtWork;
  };
}

}  // namespace ladle::mysql
