#include "sql/postgres/session.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "sql/postgres/errors.h"
#include "sql/postgres/stalls.h"
#include "values/numbers.h"

namespace ladle::postgres {
namespace {

using namespace std::chrono_literals;

// How long a request to stop may go unnoticed.
constexpr auto kGlance = 50ms;

// The events that came. None if the time ran out.
int Poll(int socket, int events, std::chrono::milliseconds limit) {
  pollfd watched = {.fd = socket, .events = static_cast<int16_t>(events)};
  return poll(&watched, 1, static_cast<int>(limit.count())) > 0 ? watched.revents : 0;
}

// Drives one of libpq's handshakes. Nothing if `give_up` ended it.
template <typename Handle, typename GiveUp>
std::optional<bool> Handshake(Handle* handle, PostgresPollingStatusType (*step)(Handle*),
                              int (*socket)(const Handle*), GiveUp give_up) {
  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;) {
    if (state == PGRES_POLLING_FAILED || socket(handle) < 0) return false;
    if (give_up()) return std::nullopt;
    if (Poll(socket(handle), state == PGRES_POLLING_READING ? POLLIN : POLLOUT, kGlance) != 0) {
      state = step(handle);
    }
  }
  return true;
}

ServerError ErrorOf(const Reply& reply) {
  const auto field = [&](int code) -> std::string_view {
    const char* text = PQresultErrorField(reply.get(), code);
    return text != nullptr ? text : "";
  };
  const std::string_view state = field(PG_DIAG_SQLSTATE);
  return {
      .state = state,
      .message = state.empty() ? PQresultErrorMessage(reply.get()) : field(PG_DIAG_MESSAGE_PRIMARY),
      .detail = field(PG_DIAG_MESSAGE_DETAIL),
      .hint = field(PG_DIAG_MESSAGE_HINT),
      .context = field(PG_DIAG_CONTEXT)};
}

// libpq would take the text to end there.
Status RefuseNul(const std::string& sql) {
  if (sql.find('\0') == std::string::npos) return Status::OK();
  return Error("PostgreSQL cannot take a NUL character in text; remove it");
}

}  // namespace

std::string_view Reply::Text(int row, int column) const {
  return {PQgetvalue(get(), row, column), static_cast<size_t>(PQgetlength(get(), row, column))};
}

int64_t Reply::Number(int row, int column) const {
  return ParseInteger(Text(row, column)).value_or(0);
}

int64_t Reply::rows_changed() const { return ParseInteger(PQcmdTuples(get())).value_or(0); }

void Session::Close() {
  const auto handle = std::move(handle_);
  watch_.Finish(/*was_lost=*/PQstatus(handle.get()) == CONNECTION_BAD);
  if (PQtransactionStatus(handle.get()) != PQTRANS_ACTIVE) return;
  const std::unique_ptr<PGcancelConn, void (*)(PGcancelConn*)> cancel(PQcancelCreate(handle.get()),
                                                                      PQcancelFinish);
  if (PQcancelStart(cancel.get()) == 0) return;
  const auto deadline = Clock::now() + 2s;
  Handshake(cancel.get(), PQcancelPoll, PQcancelSocket, [&] { return Clock::now() > deadline; });
}

Status Session::Connect(const Address& address) {
  address_ = address;
  std::string failures;
  for (const Candidate& candidate : address.candidates) {
    const Status status = TryCandidate(candidate);
    if (status.ok()) address_.candidates = {{candidate.host, candidate.port, "any"}};
    if (status.ok() || status.IsCancelled()) return status;
    failures += status.message() + '\n';
  }
  if (PQconnectionNeedsPassword(handle_.get()) != 0) {
    return Error("PostgreSQL asks user {} for a password; give it with -P or --password-file",
                 Shown(PQuser(handle_.get())));
  }
  return Error("cannot connect to PostgreSQL: {}", OneLine(failures));
}

// libpq keeps to its own connect_timeout only when it blocks.
Status Session::TryCandidate(const Candidate& candidate) {
  handle_.reset(PQconnectStart(ConnectionString(address_, candidate).Reveal().c_str()));
  PQsetNoticeProcessor(
      handle_.get(), [](void* noticed, const char*) { *static_cast<bool*>(noticed) = true; },
      &noticed_);
  const auto limit = address_.connect_timeout;
  const auto deadline = Clock::now() + limit;
  const std::optional<bool> connected = Handshake(handle_.get(), PQconnectPoll, PQsocket, [&] {
    return stop_.stop_requested() || (limit > 0s && Clock::now() > deadline);
  });
  ARROW_RETURN_NOT_OK(CheckStop(stop_));
  has_timed_out_ = !connected;
  if (!connected) {
    return Error("{}, port {}, did not answer in {} s; check the address, or raise connectTimeout.",
                 candidate.host, candidate.port, limit.count());
  }
  if (!*connected || PQsetnonblocking(handle_.get(), 1) != 0) {
    return Status::Invalid(PQerrorMessage(handle_.get()));
  }
  KeepAlive(PQsocket(handle_.get()));
  return Status::OK();
}

Status Session::WatchForStalls() {
  if (address_.silence_timeout > 0s) return Status::OK();
  address_.silence_timeout = StallWatch::kLongestAbsence;
  Result<StallWatch::Look> look = LookFor(*this);
  address_.silence_timeout = 0s;
  if (has_timed_out_) return Transient(Error("PostgreSQL fell silent after the login"));
  ARROW_RETURN_NOT_OK(look.status());
  watch_.Start(*std::move(look));
  return Status::OK();
}

std::string_view Session::server_encoding() const {
  const char* name = PQparameterStatus(handle_.get(), "server_encoding");
  return name != nullptr ? name : "";
}

bool Session::is_cut_off() const {
  const PGTransactionStatusType status = PQtransactionStatus(handle_.get());
  return status == PQTRANS_ACTIVE || status == PQTRANS_UNKNOWN;
}

Status Session::Lost() const { return ToStatus({.message = PQerrorMessage(handle_.get())}); }

Status Session::Await(bool writable, Clock::time_point silent_since) {
  ARROW_RETURN_NOT_OK(CheckStop(stop_));
  const auto silence = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - silent_since);
  if (address_.silence_timeout > 0s && silence > address_.silence_timeout) {
    has_timed_out_ = true;
    return Error("PostgreSQL did not answer in {} s; raise socketTimeout",
                 address_.silence_timeout.count());
  }
  if (const Status alive = watch_.Check(PQsocket(handle_.get()), silent_since, stop_);
      !alive.ok()) {
    // So that libpq takes the connection for lost.
    shutdown(PQsocket(handle_.get()), SHUT_RDWR);
    PQconsumeInput(handle_.get());
    return At("PostgreSQL", alive);
  }
  // The last rows of a COPY may be too few to wake this thread.
  const auto limit = wake_up_bytes_ > 1 ? std::clamp(silence / 4, 2ms, kGlance) : kGlance;
  const int events = Poll(PQsocket(handle_.get()), POLLIN | (writable ? POLLOUT : 0), limit);
  if (events == POLLOUT) return Status::OK();
  heard_ = heard_ || (events & POLLIN) != 0;
  return PQconsumeInput(handle_.get()) != 0 ? Status::OK() : Lost();
}

Status Session::Flush() {
  for (const auto start = Clock::now();;) {
    const int unsent = PQflush(handle_.get());
    if (unsent <= 0) return unsent == 0 ? Status::OK() : Lost();
    ARROW_RETURN_NOT_OK(Await(/*writable=*/true, start));
  }
}

Status Session::Send(const std::string& statement, std::span<const std::string_view> parameters) {
  ARROW_RETURN_NOT_OK(RefuseNul(statement));
  std::vector<const char*> values;
  std::vector<int> sizes;
  for (const std::string_view parameter : parameters) {
    values.push_back(parameter.data());
    sizes.push_back(static_cast<int>(parameter.size()));
  }
  const std::vector<int> binary(parameters.size(), 1);
  const int sent =
      PQsendQueryParams(handle_.get(), statement.c_str(), static_cast<int>(values.size()), nullptr,
                        values.data(), sizes.data(), binary.data(), 0);
  return sent != 0 ? Flush() : Lost();
}

Status Session::SendScript(const std::string& script, bool row_by_row) {
  ARROW_RETURN_NOT_OK(RefuseNul(script));
  if (PQsendQuery(handle_.get(), script.c_str()) == 0) return Lost();
  if (row_by_row) PQsetSingleRowMode(handle_.get());
  return Flush();
}

Result<Reply> Session::NextReply(std::string_view copy_target) {
  Status failure;
  while (true) {
    for (const auto start = Clock::now(); PQisBusy(handle_.get()) != 0;) {
      // A server that ends the session says why before it hangs up.
      const Status waited = Await(/*writable=*/false, start);
      if (!waited.ok()) return failure.ok() ? waited : failure;
    }
    Reply reply(PQgetResult(handle_.get()));
    if (!failure.ok()) {
      if (!reply) return failure;
    } else if (reply && reply.status() == PGRES_FATAL_ERROR) {
      failure = copy_target.empty() ? ToStatus(ErrorOf(reply))
                                    : ToCopyStatus(ErrorOf(reply), copy_target);
    } else {
      return reply;
    }
  }
}

Result<Reply> Session::LastReply(std::string_view copy_target) {
  for (Reply last;;) {
    ARROW_ASSIGN_OR_RAISE(Reply next, NextReply(copy_target));
    if (!next) return last;
    if (next.status() == PGRES_COPY_IN || next.status() == PGRES_COPY_OUT) return next;
    last = std::move(next);
  }
}

Result<Reply> Session::Run(const std::string& statement) {
  ARROW_RETURN_NOT_OK(Send(statement));
  return LastReply();
}

Result<Reply> Session::RunScript(const std::string& script) {
  ARROW_RETURN_NOT_OK(SendScript(script));
  return LastReply();
}

// PQgetCopyData() would allocate for each row.
Result<size_t> Session::ReceiveRow(std::span<char> room) {
  const auto size =
      static_cast<int>(std::min<size_t>(room.size(), std::numeric_limits<int>::max()));
  int received = PQgetlineAsync(handle_.get(), room.data(), size);
  for (std::optional<Clock::time_point> start; received == 0;) {
    if (start) {
      ARROW_RETURN_NOT_OK(AwaitRows(*start));
    } else {
      start = Clock::now();
      if (PQconsumeInput(handle_.get()) == 0) return Lost();
    }
    received = PQgetlineAsync(handle_.get(), room.data(), size);
  }
  if (received < 0) SetWakeUpBytes(1);
  return std::max(received, 0);
}

// libpq reads little at a time, so a large row may lie waiting, though too small to end a sleep.
Status Session::AwaitRows(Clock::time_point silent_since) {
  int waiting = 0;
  ioctl(PQsocket(handle_.get()), FIONREAD, &waiting);
  if (waiting == 0) return Await(/*writable=*/false, silent_since);
  return PQconsumeInput(handle_.get()) != 0 ? CheckStop(stop_) : Lost();
}

void Session::ExpectManyRows() { SetWakeUpBytes(256 * 1024); }

void Session::SetWakeUpBytes(int bytes) {
  if (std::exchange(wake_up_bytes_, bytes) == bytes) return;
  setsockopt(PQsocket(handle_.get()), SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof(bytes));
}

// libpq keeps an error to itself until the COPY is ended, and reads by itself when a write is cut
// short. So this waits for room before each message, and listens meanwhile.
Result<bool> Session::SendRows(std::string_view bytes) {
  // Both sides hold a whole message in memory, and libpq moves what is unsent after each write.
  constexpr size_t kMessageBytes = size_t{128} * 1024;
  heard_ = false;
  for (size_t at = 0; at < bytes.size(); at += kMessageBytes) {
    ARROW_RETURN_NOT_OK(Await(/*writable=*/true, Clock::now()));
    const auto size = static_cast<int>(std::min(kMessageBytes, bytes.size() - at));
    if (PQputCopyData(handle_.get(), &bytes[at], size) != 1) return Lost();
    ARROW_RETURN_NOT_OK(Flush());
  }
  PQisBusy(handle_.get());  // Delivers the notices that have come.
  return heard_ && !noticed_;
}

Status Session::EndRows() { return PQputCopyEnd(handle_.get(), nullptr) == 1 ? Flush() : Lost(); }

}  // namespace ladle::postgres
