#include "sql/odbc/session.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include <fmt/ranges.h>
#include <simdutf.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/interrupt.h"
#include "base/strings.h"

namespace ladle::odbc {
namespace {

using namespace std::chrono_literals;

constexpr SQLULEN kLoginSeconds = 30;
constexpr SQLSMALLINT kMostRecords = 8;
constexpr int kMostCancels = 100;
// A table's definition is newer than the snapshot, which is known only to within seconds.
constexpr SQLINTEGER kOracleDefinitionChanged = 1466;

// ODBC passes numbers where it declares pointers.
SQLPOINTER AsPointer(SQLULEN number) { return std::bit_cast<SQLPOINTER>(number); }

struct Record {
  std::string state;
  SQLINTEGER code = 0;
  std::string message;

  bool is_warning() const { return state.starts_with("01") || state.starts_with("00"); }
  bool ends_only_statement() const {
    return state.starts_with("42") || state.starts_with("22") || state == "HYC00" ||
           state == "IM001";
  }
  bool is_transient() const {
    return state == "40001" || state == "40P01" ||
           (state == "HY000" && code == kOracleDefinitionChanged);
  }
};

// Room for a driver's text, in either encoding.
class Reply {
 public:
  static constexpr SQLSMALLINT kUnits = 2000;

  SQLCHAR* narrow() { return reinterpret_cast<SQLCHAR*>(room_.data()); }
  SQLWCHAR* wide() { return reinterpret_cast<SQLWCHAR*>(room_.data()); }

  std::string Text(bool is_wide) const {
    if (!is_wide) return reinterpret_cast<const char*>(room_.data());
    std::string text;
    AppendUtf8(room_.data(), text);
    return text;
  }

 private:
  std::array<char16_t, kUnits + 1> room_{};
};

std::vector<Record> RecordsOf(const Handle& handle, bool wide) {
  std::vector<Record> records;
  for (SQLSMALLINT number = 1; number <= kMostRecords; ++number) {
    Reply state;
    Reply text;
    SQLINTEGER code = 0;
    SQLSMALLINT size = 0;
    const SQLSMALLINT type = handle.get_deleter().type;
    const SQLRETURN found = wide ? SQLGetDiagRecW(type, handle.get(), number, state.wide(), &code,
                                                  text.wide(), Reply::kUnits, &size)
                                 : SQLGetDiagRec(type, handle.get(), number, state.narrow(), &code,
                                                 text.narrow(), Reply::kUnits, &size);
    if (!SQL_SUCCEEDED(found)) break;
    std::string message(Trim(text.Text(wide)));
    std::ranges::replace(message, '\n', ' ');
    records.push_back({state.Text(wide), code, std::move(message)});
  }
  return records;
}

Status FailureOf(std::vector<Record> records) {
  if (!std::ranges::all_of(records, &Record::is_warning)) {
    std::erase_if(records, std::mem_fn(&Record::is_warning));
  }
  std::vector<std::string> messages;
  for (const Record& record : records) {
    std::string message = fmt::format("{} (SQLSTATE {})", record.message, record.state);
    if (std::ranges::count(messages, message) == 0) messages.push_back(std::move(message));
  }
  if (messages.empty()) return Error("the ODBC driver failed, and gave no reason");
  const Status failure = Error("{}", fmt::join(messages, "; "));
  return std::ranges::any_of(records, &Record::is_transient) ? Transient(failure) : failure;
}

Result<Handle> Allocate(SQLSMALLINT type, const Handle& parent) {
  SQLHANDLE handle = nullptr;
  if (SQL_SUCCEEDED(SQLAllocHandle(type, parent.get(), &handle))) return Handle(handle, {type});
  return parent ? FailureOf(RecordsOf(parent, false))
                : Error("the ODBC driver manager did not start");
}

Result<Handle> OpenEnvironment() {
  ARROW_ASSIGN_OR_RAISE(Handle environment, Allocate(SQL_HANDLE_ENV, {}));
  SQLSetEnvAttr(environment.get(), SQL_ATTR_ODBC_VERSION, AsPointer(SQL_OV_ODBC3), 0);
  return environment;
}

// An argument in either encoding. Null if there is none.
class Text {
 public:
  explicit Text(Statement::Name text) : narrow_(std::move(text)) {}

  SQLCHAR* narrow() { return narrow_ ? reinterpret_cast<SQLCHAR*>(narrow_->data()) : nullptr; }
  SQLWCHAR* wide() {
    if (!narrow_) return nullptr;
    wide_.assign(narrow_->size(), u'\0');
    wide_.resize(simdutf::convert_utf8_to_utf16(narrow_->data(), narrow_->size(), wide_.data()));
    return reinterpret_cast<SQLWCHAR*>(wide_.data());
  }
  SQLSMALLINT size() const { return narrow_ ? SQL_NTS : 0; }

 private:
  Statement::Name narrow_;
  std::u16string wide_;
};

// Either would cut the statement short.
Status CheckSql(std::string_view sql) {
  if (sql.find('\0') != std::string_view::npos) return Error("the SQL holds a NUL character");
  return IsUtf8(sql) ? Status::OK() : Error("the SQL is not UTF-8");
}

}  // namespace

void PrepareEnvironment() {
  static std::once_flag once;
  std::call_once(once, [] {
    // A driver manager that came with the program looks only where it was built.
    if (access("/etc/odbcinst.ini", R_OK) == 0 && !EnvironmentVariable("ODBCSYSINI"))
      SetEnvironmentVariable("ODBCSYSINI", "/etc");
    // Oracle's client otherwise turns what its own character set lacks into question marks.
    const std::string language = EnvironmentVariable("NLS_LANG").value_or("");
    SetEnvironmentVariable("NLS_LANG", language.substr(0, language.find('.')) + ".AL32UTF8");
  });
}

Result<std::vector<std::string>> InstalledDrivers() {
  ARROW_ASSIGN_OR_RAISE(const Handle environment, OpenEnvironment());
  std::vector<std::string> drivers;
  std::array<SQLCHAR, 256> name{};
  SQLSMALLINT size = 0;
  while (SQL_SUCCEEDED(SQLDrivers(environment.get(),
                                  drivers.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT, name.data(),
                                  name.size() - 1, &size, nullptr, 0, nullptr))) {
    drivers.emplace_back(reinterpret_cast<const char*>(name.data()));
  }
  return drivers;
}

Status Session::Connect(const Attributes& attributes, Encoding encoding) {
  Close();
  encoding_ = encoding;
  ARROW_RETURN_NOT_OK(CheckStop(stop_));
  if (!environment_) {
    ARROW_ASSIGN_OR_RAISE(environment_, OpenEnvironment());
  }
  ARROW_ASSIGN_OR_RAISE(connection_, Allocate(SQL_HANDLE_DBC, environment_));
  SQLSetConnectAttr(connection_.get(), SQL_ATTR_LOGIN_TIMEOUT, AsPointer(kLoginSeconds), 0);
  Text text(attributes.Text().Reveal());
  // A driver that is connected to in narrow text passes all text through the locale's.
  const auto connect = [&](auto function, auto* string) {
    return function(connection_.get(), nullptr, string, SQL_NTS, nullptr, 0, nullptr,
                    SQL_DRIVER_NOPROMPT);
  };
  Status status = Check(wide() ? connect(SQLDriverConnectW, text.wide())
                               : connect(SQLDriverConnect, text.narrow()));
  connected_ = status.ok();
  if (status.ok() || status.IsCancelled()) return status;
  return Error("cannot connect through ODBC: {}", attributes.Redact(status.message()));
}

void Session::Close() {
  if (connected_) {
    // Some drivers commit what is open when they disconnect.
    if (in_transaction_) SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK);
    SQLDisconnect(connection_.get());
  }
  connected_ = in_transaction_ = false;
  connection_.reset();
}

Status Session::Check(SQLRETURN code) const {
  if (SQL_SUCCEEDED(code)) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckStop(stop_));
  return FailureOf(RecordsOf(connection_, wide()));
}

bool Session::FailedWith(std::string_view code) const {
  return std::ranges::count(failure_codes_, code) > 0;
}

std::string Session::TextInfo(SQLUSMALLINT what) const {
  std::array<char, 512> text{};
  SQLSMALLINT size = 0;
  const SQLRETURN code = SQLGetInfo(connection_.get(), what, text.data(), text.size() - 1, &size);
  return SQL_SUCCEEDED(code) ? text.data() : "";
}

Status Session::Begin(SQLUINTEGER isolation) {
  if (NumberInfo<SQLUSMALLINT>(SQL_TXN_CAPABLE) == SQL_TC_NONE) return Status::OK();
  if (isolation != 0) {
    ARROW_RETURN_NOT_OK(Check(
        SQLSetConnectAttr(connection_.get(), SQL_ATTR_TXN_ISOLATION, AsPointer(isolation), 0)));
  }
  in_transaction_ = true;
  return Check(
      SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT, AsPointer(SQL_AUTOCOMMIT_OFF), 0));
}

Status Session::Commit() {
  if (!in_transaction_ ||
      SQL_SUCCEEDED(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_COMMIT))) {
    return Status::OK();
  }
  const std::vector<Record> records = RecordsOf(connection_, wide());
  // Only these classes say that the server refused: a broken constraint, and a rollback.
  const bool refused = std::ranges::any_of(records, [](const Record& record) {
    return record.state.starts_with("23") ||
           (record.state.starts_with("40") && record.state != "40003");
  });
  if (refused) return FailureOf(records);
  return Error("it is unknown whether the commit took effect, so look before you try again: {}",
               FailureOf(records).message());
}

Status Session::Rollback() {
  if (!in_transaction_) return Status::OK();
  return Check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK));
}

Result<Statement> Statement::Open(Session& session) {
  ARROW_ASSIGN_OR_RAISE(Handle handle, Allocate(SQL_HANDLE_STMT, session.connection_));
  return Statement(session, std::move(handle));
}

Status Statement::Check(SQLRETURN code) const {
  if (SQL_SUCCEEDED(code) || code == SQL_NO_DATA) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckStop(session_->stop_));
  const std::vector<Record> records = RecordsOf(handle_, wide());
  std::vector<std::string>& codes = session_->failure_codes_;
  codes.clear();
  for (const Record& record : records) {
    codes.insert(codes.end(), {record.state, std::to_string(record.code)});
    session_->may_have_rolled_back_ |= !record.is_warning() && !record.ends_only_statement();
  }
  return FailureOf(records);
}

Result<SQLRETURN> Statement::Await(const std::function<SQLRETURN()>& call) {
  const std::stop_token& stop = session_->stop_;
  std::atomic<bool> waiting = false;
  // A cancel that comes just before the driver sends its request is lost, so it is repeated.
  const std::stop_callback on_stop(stop, [&] {
    for (int tries = 0; tries < kMostCancels && waiting && session_->cancellable; ++tries) {
      SQLCancel(handle());
      std::this_thread::sleep_for(20ms);
    }
  });
  waiting = true;
  const SQLRETURN code = stop.stop_requested() ? SQLRETURN{SQL_ERROR} : call();
  waiting = false;
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  ARROW_RETURN_NOT_OK(Check(code));
  return code;
}

// With arrays or several statements, a call that partly failed still counts as a success.
Status Statement::Run(const std::function<SQLRETURN()>& call) {
  ARROW_ASSIGN_OR_RAISE(const SQLRETURN code, Await(call));
  if (code != SQL_SUCCESS_WITH_INFO) return Status::OK();
  std::vector<Record> records = RecordsOf(handle_, wide());
  std::erase_if(records, [](const Record& record) {
    const bool cut = record.state == "01004";
    return record.is_warning() && !cut;
  });
  return records.empty() ? Status::OK() : FailureOf(std::move(records));
}

Status Statement::Prepare(const std::string& sql) {
  ARROW_RETURN_NOT_OK(CheckSql(sql));
  Text text(sql);
  return Run([&] {
    return wide() ? SQLPrepareW(handle(), text.wide(), SQL_NTS)
                  : SQLPrepare(handle(), text.narrow(), SQL_NTS);
  });
}

Status Statement::Execute() {
  return Run([&] { return SQLExecute(handle()); });
}

Status Statement::Execute(const std::string& sql) {
  ARROW_RETURN_NOT_OK(CheckSql(sql));
  Text text(sql);
  return Run([&] {
    return wide() ? SQLExecDirectW(handle(), text.wide(), SQL_NTS)
                  : SQLExecDirect(handle(), text.narrow(), SQL_NTS);
  });
}

template <typename Narrow, typename Wide>
Status Statement::Find(Narrow in_narrow, Wide in_wide, const std::array<Name, 4>& names) {
  Text a(names[0]), b(names[1]), c(names[2]), d(names[3]);
  return Run([&] {
    return wide() ? in_wide(handle(), a.wide(), a.size(), b.wide(), b.size(), c.wide(), c.size(),
                            d.wide(), d.size())
                  : in_narrow(handle(), a.narrow(), a.size(), b.narrow(), b.size(), c.narrow(),
                              c.size(), d.narrow(), d.size());
  });
}

Status Statement::FindTables(const Name& catalog, const Name& schema, const Name& table,
                             const Name& types) {
  return Find(SQLTables, SQLTablesW, {catalog, schema, table, types});
}

Status Statement::FindParameters(const Name& catalog, const Name& schema, const Name& procedure) {
  return Find(SQLProcedureColumns, SQLProcedureColumnsW, {catalog, schema, procedure, "%"});
}

Status Statement::FindPrimaryKey(const Name& catalog, const Name& schema, const Name& table) {
  Text a(catalog), b(schema), c(table);
  return Run([&] {
    return wide() ? SQLPrimaryKeysW(handle(), a.wide(), a.size(), b.wide(), b.size(), c.wide(),
                                    c.size())
                  : SQLPrimaryKeys(handle(), a.narrow(), a.size(), b.narrow(), b.size(), c.narrow(),
                                   c.size());
  });
}

Result<std::vector<Description>> Statement::Describe() {
  SQLSMALLINT count = 0;
  ARROW_RETURN_NOT_OK(Await([&] { return SQLNumResultCols(handle(), &count); }));
  std::vector<Description> descriptions(count);
  SQLUSMALLINT column = 0;
  for (Description& description : descriptions) {
    // Not as an attribute: asking Virtuoso's driver for that one ends the process.
    Reply name;
    SQLSMALLINT unused = 0;
    SQLULEN size = 0;
    SQLSMALLINT nullable = SQL_NULLABLE_UNKNOWN;
    const auto describe = [&](auto function, auto* room) {
      return function(handle(), ++column, room, Reply::kUnits, &unused, &description.sql_type,
                      &size, &description.digits, &nullable);
    };
    ARROW_RETURN_NOT_OK(Check(wide() ? describe(SQLDescribeColW, name.wide())
                                     : describe(SQLDescribeCol, name.narrow())));
    description.name = name.Text(wide());
    std::array<char, 256> type_name{};
    SQLColAttribute(handle(), column, SQL_DESC_TYPE_NAME, type_name.data(), type_name.size() - 1,
                    &unused, nullptr);
    const auto number = [&](SQLUSMALLINT field) {
      SQLLEN value = 0;
      SQLColAttribute(handle(), column, field, nullptr, 0, nullptr, &value);
      return value;
    };
    description.type_name = type_name.data();
    description.size = std::max<int64_t>(static_cast<int64_t>(size), 0);
    description.display_size = number(SQL_DESC_DISPLAY_SIZE);
    description.nullable = nullable != SQL_NO_NULLS;
    description.is_unsigned = number(SQL_DESC_UNSIGNED) == SQL_TRUE;
    description.auto_increment = number(SQL_DESC_AUTO_UNIQUE_VALUE) == SQL_TRUE;
  }
  return descriptions;
}

int64_t Statement::ChangedRows() {
  SQLLEN rows = -1;
  return SQL_SUCCEEDED(SQLRowCount(handle(), &rows)) ? rows : -1;
}

Result<bool> Statement::NextResult() {
  bool more = false;
  ARROW_RETURN_NOT_OK(Run([&] {
    const SQLRETURN code = SQLMoreResults(handle());
    more = code != SQL_NO_DATA;
    return code;
  }));
  return more;
}

Status Statement::Set(SQLINTEGER attribute, const void* value) {
  return Check(SQLSetStmtAttr(handle(), attribute, const_cast<void*>(value), 0));
}

int64_t Statement::SetArraySize(SQLINTEGER attribute, int64_t rows) {
  if (SQLSetStmtAttr(handle(), attribute, AsPointer(rows), 0) == SQL_SUCCESS) return rows;
  SQLSetStmtAttr(handle(), attribute, AsPointer(1), 0);
  return 1;
}

void AppendUtf8(std::u16string_view text, std::string& out) {
  const size_t start = out.size();
  out.resize(start + 3 * text.size());
  size_t size = simdutf::convert_utf16_to_utf8(text.data(), text.size(), out.data() + start);
  if (size == 0) {
    for (size_t next = 0; next < text.size();) {
      UChar32 character = 0;
      U16_NEXT(text, next, text.size(), character);
      U8_APPEND_UNSAFE(out.data() + start, size, character);
    }
  }
  out.resize(start + size);
}

}  // namespace ladle::odbc
