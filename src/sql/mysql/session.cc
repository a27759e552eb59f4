#include "sql/mysql/session.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include <errmsg.h>
#include <fcntl.h>
#include <ma_pvio.h>
#include <mysqld_error.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/interrupt.h"
#include "sql/mysql/errors.h"
#include "sql/mysql/security.h"
#include "sql/mysql/stalls.h"
#include "values/numbers.h"

namespace ladle::mysql {
namespace {

using namespace std::chrono_literals;

constexpr int kLookForStopMillis = 50;
constexpr int kManyRowsMillis = 2;
constexpr int kManyRowsBytes = 256 * 1024;
constexpr auto kKillTimeout = 2s;

// The library tells its wait function only the socket.
thread_local Session* calling = nullptr;

class RowCollector final : public Receiver {
 public:
  Status Row(const std::vector<std::optional<std::string_view>>& cells) override {
    rows.emplace_back(cells.begin(), cells.end());
    return Status::OK();
  }

  Rows rows;
};

// The name that the server asks for is never looked at.
void ServeLocalFileFrom(MYSQL* handle, std::string_view* data) {
  const auto open = [](void** state, const char* /*name*/, void* user_data) {
    *state = user_data;
    return 0;
  };
  const auto read = [](void* state, char* buffer, unsigned size) {
    auto& rest = *static_cast<std::string_view*>(state);
    const size_t count = rest.copy(buffer, size);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  };
  mysql_set_local_infile_handler(
      handle, open, read, [](void*) {}, [](void*, char*, unsigned) { return 0; }, data);
}

}  // namespace

int Session::Wait(my_socket socket, my_bool for_reading, int /*timeout*/) {
  // With TLS the library says that it is reading even when it is writing.
  return calling->WaitFor(socket, for_reading != 0 && !TlsWantsToWrite(calling->handle_));
}

int Session::WaitFor(int socket, bool for_reading) {
  pollfd request{.fd = socket, .events = static_cast<short>(for_reading ? POLLIN : POLLOUT)};
  const auto start = std::chrono::steady_clock::now();
  while (gave_up_ == GaveUp::kNo) {
    if (poll(&request, 1, many_rows_ ? kManyRowsMillis : kLookForStopMillis) > 0) return 1;
    int waiting = 0;
    if (many_rows_ && ioctl(socket, FIONREAD, &waiting) == 0 && waiting > 0) return 1;
    if (interruptible_ && stop_.stop_requested()) {
      gave_up_ = GaveUp::kStopped;
    } else if (timeout_ && std::chrono::steady_clock::now() - start >= *timeout_) {
      gave_up_ = GaveUp::kTimedOut;
    } else {
      stall_ = watch_.Check(socket, start, interruptible_ ? stop_ : std::stop_token());
      if (!stall_.ok()) gave_up_ = GaveUp::kStalled;
      calling = this;  // The watch has a session of its own.
    }
  }
  errno = ETIMEDOUT;
  return 0;
}

Status Session::Open(const Endpoint& endpoint, const std::string& database, unsigned long flags) {
  static std::once_flag library_started;
  std::call_once(library_started, [] { mysql_library_init(0, nullptr, nullptr); });
  Close();
  calling = this;
  endpoint_ = endpoint;
  gave_up_ = GaveUp::kNo;
  timeout_ = options_.connect_timeout;
  handle_ = mysql_init(nullptr);

  // The library would reach "localhost" through a socket file, whatever the port.
  const unsigned protocol = MYSQL_PROTOCOL_TCP;
  const auto seconds =
      static_cast<unsigned>(std::chrono::ceil<std::chrono::seconds>(*timeout_).count());
  const unsigned local_files = (flags & CLIENT_LOCAL_FILES) != 0 ? 1 : 0;
  mysql_optionsv(handle_, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_optionsv(handle_, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  mysql_optionsv(handle_, MYSQL_OPT_LOCAL_INFILE, &local_files);
  mysql_optionsv(handle_, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_optionsv(handle_, MARIADB_OPT_IO_WAIT, &Wait);
  for (const auto& [name, value] : options_.attributes)
    mysql_optionsv(handle_, MYSQL_OPT_CONNECT_ATTR_ADD, name.c_str(), value.c_str());
  ServeLocalFileFrom(handle_, &local_file_);
  Secure(handle_, options_);

  if (mysql_real_connect(handle_, endpoint.host.c_str(), options_.user.c_str(),
                         options_.password.Reveal().c_str(),
                         database.empty() ? nullptr : database.c_str(), *endpoint.port, nullptr,
                         flags | CLIENT_REMEMBER_OPTIONS) == nullptr) {
    Status failure = SecurityFailure(handle_);
    if (gave_up_ == GaveUp::kTimedOut) {
      failure = Error(
          "no MySQL server answered in {} ms; check the host and the port, or raise connectTimeout",
          timeout_->count());
    } else if (failure.ok() || gave_up_ == GaveUp::kStopped) {
      failure = Failed();
    }
    Close();
    if (failure.IsCancelled()) return failure;
    // Starting over is no cure for a server that cannot be reached.
    return At(fmt::format("connecting to {}:{}", endpoint.host, *endpoint.port),
              IsTransient(failure) ? failure.WithDetail(nullptr) : failure);
  }
  server_thread_ = mysql_thread_id(handle_);
  timeout_ = options_.silence_timeout;
  // With TLS the library would block in the kernel, and never call Wait().
  const int socket = mysql_get_socket(handle_);
  fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK);
  KeepAlive(socket);
  return Status::OK();
}

Status Session::WatchForStalls() {
  if (timeout_) return Status::OK();
  timeout_ = StallWatch::kLongestAbsence;
  Result<StallWatch::Look> look = LookFor(*this);
  if (has_timed_out()) return Transient(Error("the server fell silent after the login"));
  timeout_.reset();
  ARROW_RETURN_NOT_OK(look.status());
  watch_.Start(*std::move(look));
  return Status::OK();
}

void Session::Close() {
  if (handle_ == nullptr) return;
  // The library also drops the socket when it is stopped, and the server then hears of that.
  watch_.Finish(/*was_lost=*/gave_up_ != GaveUp::kStopped &&
                mysql_get_socket(handle_) == MARIADB_INVALID_SOCKET);
  calling = this;
  if (running_) mariadb_cancel(handle_);
  mysql_close(handle_);
  handle_ = nullptr;
  if (!std::exchange(running_, false)) return;

  // The server only notices that we are gone when it next has something to say.
  Options brief = options_;
  brief.connect_timeout = kKillTimeout;
  brief.silence_timeout = kKillTimeout;
  const std::stop_token never;
  Session killer(brief, never);
  if (!killer.Open(endpoint_, "", 0).ok()) return;
  std::ignore = killer.Execute(fmt::format("KILL QUERY {}", server_thread_));
  killer.running_ = false;
}

bool Session::escapes_with_backslashes() const {
  return (handle_->server_status & SERVER_STATUS_NO_BACKSLASH_ESCAPES) == 0;
}

Status Session::Begin() {
  if (interruptible_) ARROW_RETURN_NOT_OK(CheckStop(stop_));
  if (handle_ == nullptr || running_) return Error("the connection to the server was given up");
  calling = this;
  running_ = true;
  return Status::OK();
}

Status Session::Failed(unsigned number, const char* sql_state, const char* message) {
  if (gave_up_ == GaveUp::kStopped) return CheckStop(stop_);
  if (gave_up_ == GaveUp::kTimedOut) {
    return Error("the server was silent for {} ms; raise or remove socketTimeout in the URL",
                 timeout_->count());
  }
  running_ = false;
  if (gave_up_ == GaveUp::kStalled) return stall_;
  return ServerError(number, sql_state, message);
}

Status Session::Failed() {
  return Failed(mysql_errno(handle_), mysql_sqlstate(handle_), mysql_error(handle_));
}

Status Session::Failed(const Statement& statement) {
  MYSQL_STMT* raw = statement.get();
  return Failed(mysql_stmt_errno(raw), mysql_stmt_sqlstate(raw), mysql_stmt_error(raw));
}

Status Session::ReceiveRows(Receiver& receiver) {
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(mysql_use_result(handle_),
                                                                        &mysql_free_result);
  if (!result) return Failed();
  std::vector<std::optional<std::string_view>> cells(result->field_count);
  Status status = receiver.BeginRows({result->fields, result->field_count});
  while (status.ok()) {
    char** row = mysql_fetch_row(result.get());
    if (row == nullptr) return mysql_errno(handle_) != 0 ? Failed() : receiver.EndRows();
    const unsigned long* sizes = mysql_fetch_lengths(result.get());
    for (size_t i = 0; i < cells.size(); ++i) {
      cells[i].reset();
      if (row[i] != nullptr) cells[i].emplace(row[i], sizes[i]);
    }
    status = receiver.Row(cells) & CheckStop(stop_);
  }
  // Freeing the result would first read all the rest.
  mariadb_cancel(handle_);
  return status;
}

Status Session::Run(std::string_view sql, Receiver& receiver) {
  ARROW_RETURN_NOT_OK(Begin());
  if (mysql_real_query(handle_, sql.empty() ? "" : sql.data(), sql.size()) != 0) return Failed();
  while (true) {
    ARROW_RETURN_NOT_OK(mysql_field_count(handle_) == 0 ? receiver.Updated(affected_rows())
                                                        : ReceiveRows(receiver));
    if (mysql_more_results(handle_) == 0) break;
    if (mysql_next_result(handle_) != 0) return Failed();
  }
  running_ = false;
  return Status::OK();
}

Result<Rows> Session::Query(std::string_view sql) {
  RowCollector collector;
  ARROW_RETURN_NOT_OK(Run(sql, collector));
  return std::move(collector.rows);
}

Status Session::AllowScripts() {
  ARROW_RETURN_NOT_OK(Begin());
  if (mysql_set_server_option(handle_, MYSQL_OPTION_MULTI_STATEMENTS_ON) != 0) return Failed();
  running_ = false;
  return Status::OK();
}

Status Session::LoadData(std::string_view sql, std::string_view data) {
  local_file_ = data;
  Status status = Execute(sql);
  local_file_ = {};
  return status;
}

Status Session::Commit(std::string_view sql) {
  interruptible_ = false;
  const Status status = Execute(sql);
  interruptible_ = true;
  // The library drops the socket when the reply does not come. A server that has been told to stop
  // may also report a failure after it has committed, so nothing is ever tried again.
  if (!status.ok() && mysql_get_socket(handle_) == MARIADB_INVALID_SOCKET) {
    running_ = false;
    return Error(
        "the connection was lost after COMMIT was sent, so the outcome is unknown: {}; the table "
        "has all of the changes or none, so look at it before you run this again",
        status.message());
  }
  return status.ok() ? status : status.WithDetail(nullptr);
}

int64_t Session::affected_rows() const {
  return static_cast<int64_t>(mysql_affected_rows(handle_));
}

std::string_view Session::transaction_state() const {
  const char* state = nullptr;
  size_t size = 0;
  mysql_session_track_get_first(handle_, SESSION_TRACK_TRANSACTION_STATE, &state, &size);
  return {state, size};
}

Status Session::CheckWarnings() {
  const unsigned count = mysql_warning_count(handle_);
  if (count == 0) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Rows warnings, Query("SHOW WARNINGS"));
  for (const auto& warning : warnings) {
    const auto number = static_cast<unsigned>(ParseUnsigned(*warning[1]).value_or(0));
    // These two are about how a statement is written.
    if (number == ER_BINLOG_UNSAFE_STATEMENT || number == ER_WARN_DEPRECATED_SYNTAX) continue;
    return ServerError(number, "01000", *warning[2]);
  }
  if (warnings.size() >= count) return Status::OK();
  return Error("the server had {} warnings and did not keep them; raise max_error_count", count);
}

Result<Statement> Session::Prepare(std::string_view sql) {
  ARROW_RETURN_NOT_OK(Begin());
  Statement statement(mysql_stmt_init(handle_), &mysql_stmt_close);
  if (mysql_stmt_prepare(statement.get(), sql.data(), sql.size()) != 0) return Failed(statement);
  running_ = false;
  return statement;
}

Status Session::ExecutePacket(const Statement& statement, std::string_view request) {
  ARROW_RETURN_NOT_OK(Begin());
  const auto& methods = *handle_->methods;
  if (methods.db_command(handle_, COM_STMT_EXECUTE, request.data(), request.size(),
                         /*skip_check=*/1, statement.get()) != 0 ||
      methods.db_read_query_result(handle_) != 0) {
    return Failed();
  }
  running_ = false;
  return Status::OK();
}

Status Session::StartRows(const Statement& statement) {
  ARROW_RETURN_NOT_OK(Begin());
  return mysql_stmt_execute(statement.get()) != 0 ? Failed(statement) : Status::OK();
}

Result<std::string_view> Session::NextRow(const Statement& statement) {
  calling = this;
  // mysql_stmt_fetch() would cost more than all of Ladle's decoding.
  const unsigned long size = mysql_net_read_packet(handle_);
  if (size == packet_error || handle_->net.read_pos[0] != 0) [[unlikely]] {
    return EndRows(statement, size);
  }
  return std::string_view(reinterpret_cast<const char*>(handle_->net.read_pos), size);
}

std::string_view Session::Received() const {
  const MARIADB_PVIO& io = *handle_->net.pvio;
  return {reinterpret_cast<const char*>(io.cache_pos),
          reinterpret_cast<const char*>(io.cache) + io.cache_size};
}

void Session::Skip(size_t bytes, int64_t packets) {
  handle_->net.pvio->cache_pos += bytes;
  handle_->net.pkt_nr += packets;
}

Result<std::string_view> Session::EndRows(const Statement& statement, unsigned long size) {
  // What the library's own fetching leaves behind.
  handle_->status = MYSQL_STATUS_READY;
  statement->state = MYSQL_STMT_FETCH_DONE;
  if (std::exchange(many_rows_, false)) SetWakeUpBytes(1);
  if (size == packet_error) return Failed();
  constexpr unsigned char kEnd = 0xfe;
  if (handle_->net.read_pos[0] != kEnd) return Error("the server sent a malformed row");
  running_ = false;
  return std::string_view();
}

void Session::ExpectManyRows() {
  if (running_ && !std::exchange(many_rows_, true)) SetWakeUpBytes(kManyRowsBytes);
}

void Session::SetWakeUpBytes(int bytes) {
  setsockopt(mysql_get_socket(handle_), SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof(bytes));
}

}  // namespace ladle::mysql
