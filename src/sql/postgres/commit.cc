#include "sql/postgres/commit.h"

#include <chrono>
#include <thread>

#include "base/interrupt.h"
#include "base/strings.h"
#include "engine/sieve.h"

namespace ladle::postgres {
namespace {

using namespace std::chrono_literals;

// Long enough for a server to restart.
constexpr auto kPatience = 60s;

// A server that has crashed, and a standby that takes over, give out again the ids of which they
// have no record. Either has started its statistics anew.
constexpr std::string_view kEra =
    "coalesce(extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time())::text, '')";

// The parts of a transaction's name.
enum Part { kId, kItsEra };

// Fails while it is too early to tell.
Result<std::optional<bool>> Ask(Address address, std::string_view name) {
  const std::vector<std::string_view> parts = SplitOn(name, ' ');
  const std::string_view id = parts.at(kId);
  const std::string_view written = name.substr(id.size() + parts.at(kItsEra).size() + 2);
  address.silence_timeout = kPatience;
  const std::stop_token never;
  Session session(never);
  ARROW_RETURN_NOT_OK(session.Connect(address));
  // It fails on a standby, which may be behind. The id that it takes is never committed.
  ARROW_ASSIGN_OR_RAISE(const Reply now, session.RunScript(fmt::format(
                                             "BEGIN; SELECT txid_current() <= {}, {}", id, kEra)));
  if (now.Flag(0, 0)) return false;
  ARROW_ASSIGN_OR_RAISE(const Reply reply, session.Run(fmt::format("SELECT txid_status({})", id)));
  if (reply.IsNull(0, 0)) return std::nullopt;
  if (reply.Text(0, 0) == "aborted") return false;
  if (reply.Text(0, 0) != "committed") return Error("transaction {} is still open", id);
  if (now.Text(0, 1) == parts[kItsEra]) return true;
  const Result<Reply> rows = session.Run(
      fmt::format("SELECT FROM {} WHERE xmin = ({} % 4294967296)::text::xid LIMIT 1", written, id));
  return rows.ok() && rows->rows() > 0 ? std::optional(true) : std::nullopt;
}

}  // namespace

Result<std::string> NameTransaction(Session& session, std::string_view written) {
  ARROW_ASSIGN_OR_RAISE(const Reply reply,
                        session.Run(fmt::format("SELECT txid_current(), {}", kEra)));
  return fmt::format("{} {} {}", reply.Text(0, kId), reply.Text(0, kItsEra), written);
}

Result<std::optional<bool>> WasCommitted(const Address& address, const std::string& transaction) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (;; std::this_thread::sleep_for(200ms)) {
    Result<std::optional<bool>> outcome = Ask(address, transaction);
    if (outcome.ok() || IsInterrupted() || std::chrono::steady_clock::now() > deadline)
      return outcome;
  }
}

Status Commit(Session& session, std::string_view written) {
  ARROW_ASSIGN_OR_RAISE(const std::string transaction, NameTransaction(session, written));
  Status committed = session.RunScript("COMMIT").status();
  if (committed.ok()) return committed;
  if (!session.is_cut_off()) return committed.IsInvalid() ? RolledBack(committed) : committed;

  // A server that never got the COMMIT keeps the transaction open until this.
  session.Close();
  const std::optional<bool> outcome =
      WasCommitted(session.address(), transaction).ValueOr(std::nullopt);
  if (outcome) return *outcome ? Status::OK() : At("nothing was committed", committed);
  return Error(
      "it is unknown whether the rows were committed ({}); the table has all of them or none, so "
      "look at it before you run this again",
      committed.message());
}

}  // namespace ladle::postgres
