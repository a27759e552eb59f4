#include "sql/sqlite/session.h"

#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include <fcntl.h>

#include "base/confinement.h"
#include "base/pinned_path.h"
#include "base/strings.h"

namespace ladle::sqlite {
namespace {

constexpr int kStepsBetweenChecks = 10'000;
constexpr std::chrono::milliseconds kLockPoll{2};

// Keeps a user's SQL to the file that was opened. VACUUM INTO attaches one too.
int DenyOtherFiles(void* /*data*/, int action, const char* subject, const char* /*second*/,
                   const char* /*database*/, const char* /*trigger*/) {
  const bool is_denied =
      (action == SQLITE_ATTACH && (subject == nullptr || *subject != '\0')) ||
      (action == SQLITE_PRAGMA && ToLower(subject).ends_with("_store_directory"));
  return is_denied ? SQLITE_DENY : SQLITE_OK;
}

int OpenFile(const char* path, int flags, int permissions) {
  return IsUnderARoot(path) ? OpenWithoutLinks(path, flags, permissions)
                            : open(path, flags, permissions);
}

// A token's path has been checked, and had no links left. The flag refuses one that has appeared
// since, and OpenFile() one that appears before the database or its journal is opened.
int FlagAgainstLinks() {
  if (CurrentReach() != Reach::kRoots) return 0;
  static std::once_flag once;
  std::call_once(once, [] {
    sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
    files->xSetSystemCall(files, "open", reinterpret_cast<sqlite3_syscall_ptr>(OpenFile));
  });
  return SQLITE_OPEN_NOFOLLOW;
}

}  // namespace

Result<std::unique_ptr<Session>> Session::Open(const Address& address, bool create,
                                               std::function<bool()> interrupted) {
  auto session = std::make_unique<Session>();
  session->path_ = address.path.substr(0, address.path.find('?'));
  session->busy_timeout_ = address.busy_timeout;
  session->interrupted_ = std::move(interrupted);

  // Even a reader asks to write, since it may have to undo what a killed writer left.
  const int access = address.read_only ? SQLITE_OPEN_READONLY
                                       : SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2(address.path.c_str(), &handle,
                      access | FlagAgainstLinks() | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  session->handle_.reset(handle);
  if (code != SQLITE_OK) {
    const int error = sqlite3_system_errno(handle);
    return Error("cannot open the SQLite database {}: {}", session->path_,
                 error != 0 ? std::strerror(error) : sqlite3_errmsg(handle));
  }
  if (CurrentReach() != Reach::kAll) {
    sqlite3_set_authorizer(handle, DenyOtherFiles, nullptr);
    // With this, SQL could hand SQLite the address of any code.
    sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  }
  sqlite3_progress_handler(
      handle, kStepsBetweenChecks,
      [](void* self) -> int { return static_cast<Session*>(self)->interrupted_(); }, session.get());
  sqlite3_busy_handler(
      handle,
      [](void* self, int tries) -> int { return static_cast<Session*>(self)->WaitForLock(tries); },
      session.get());
  for (const std::string& pragma : address.pragmas) ARROW_RETURN_NOT_OK(session->Query(pragma));
  return session;
}

bool Session::WaitForLock(int tries) {
  const auto now = std::chrono::steady_clock::now();
  if (tries == 0) busy_since_ = now;
  if (!waits_ || interrupted_() || now - busy_since_ >= busy_timeout_) return false;
  std::this_thread::sleep_for(kLockPoll);
  return true;
}

Result<Statement> Session::PrepareNext(std::string_view& sql) {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()), &statement, &rest) !=
      SQLITE_OK) {
    return Failure();
  }
  Statement prepared(statement);
  if (rest == sql.data()) return Error("the SQL holds a NUL character");
  sql.remove_prefix(rest - sql.data());
  return prepared;
}

Result<Statement> Session::Prepare(std::string_view sql) {
  ARROW_ASSIGN_OR_RAISE(Statement statement, PrepareNext(sql));
  if (!statement || !sql.empty()) return Error("SQLite was not given exactly one statement");
  return statement;
}

Result<Rows> Session::Query(std::string_view sql) {
  ARROW_ASSIGN_OR_RAISE(const Statement statement, Prepare(sql));
  Rows rows;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const bool more, Step(statement.get()));
    if (!more) return rows;
    std::vector<Cell>& row = rows.emplace_back(sqlite3_column_count(statement.get()));
    for (size_t i = 0; i < row.size(); ++i) {
      sqlite3_value* value = sqlite3_column_value(statement.get(), static_cast<int>(i));
      if (sqlite3_value_type(value) != SQLITE_NULL) row[i] = BytesOf(value);
    }
  }
}

Result<bool> Session::HasNoWriter() {
  const auto usual = std::exchange(busy_timeout_, {});
  const int code = sqlite3_exec(handle(), "BEGIN IMMEDIATE; ROLLBACK", nullptr, nullptr, nullptr);
  busy_timeout_ = usual;
  if (code == SQLITE_OK || code == SQLITE_BUSY) return code == SQLITE_OK;
  return Failure();
}

Status Session::Failure() const {
  if (interrupted_()) return Status::Cancelled("interrupted");
  switch (sqlite3_errcode(handle())) {
    case SQLITE_BUSY:
      return Error(
          "another program keeps {} locked; try again, or wait longer with "
          "busy_timeout=MILLISECONDS in the URL",
          path_);
    case SQLITE_AUTH:
      return Error(
          "the server refuses SQL that opens another file, such as ATTACH; use Ladle's command "
          "line for that");
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_READONLY:
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return Error("{}: {}", path_, sqlite3_errmsg(handle()));
    default:
      return Error("{}", sqlite3_errmsg(handle()));
  }
}

std::string_view BytesOf(sqlite3_value* value) {
  const void* data = sqlite3_value_type(value) == SQLITE_BLOB ? sqlite3_value_blob(value)
                                                              : sqlite3_value_text(value);
  if (data == nullptr) return "";
  return {static_cast<const char*>(data), static_cast<size_t>(sqlite3_value_bytes(value))};
}

}  // namespace ladle::sqlite
