#include "sql/mysql/errors.h"

#include <algorithm>
#include <memory>
#include <string>

#include <errmsg.h>
#include <mysqld_error.h>

namespace ladle::mysql {
namespace {

// The library's headers have only MariaDB's numbers.
constexpr unsigned kMySqlTlsRequired = 3159;
constexpr unsigned kMySqlCheckViolated = 3819;
constexpr unsigned kMySqlLocalFilesOff = 3948;
constexpr unsigned kMariaDbLocalFilesOff = 4166;

constexpr std::string_view kGrant = "have that right granted, or log in as another user";
constexpr std::string_view kNoLocalFiles = "the server may not read local files; use `export`";

struct Known {
  unsigned number;
  Failure failure;
  std::string_view remedy;
};

constexpr Known kKnown[] = {
    {CR_CONNECTION_ERROR, Failure::kOther, "check the host and the port, and that the server runs"},
    {CR_UNKNOWN_HOST, Failure::kOther, "check the host's name"},
    {ER_ACCESS_DENIED_ERROR, Failure::kDenied, "check the user and the password"},
    {ER_BAD_DB_ERROR, Failure::kNoTable, "`list-databases` shows those that there are"},
    {ER_NO_DB_ERROR, Failure::kNoTable, "name one in the URL, as in jdbc:mysql://HOST/DATABASE"},
    {kMySqlTlsRequired, Failure::kOther, "remove useSSL=false or sslMode=DISABLED from the URL"},
    {CR_PLUGIN_NOT_ALLOWED, Failure::kOther,
     "a password goes out as it is only over TLS that the URL requires, so add sslMode=REQUIRED"},

    {CR_SERVER_GONE_ERROR, Failure::kLost, ""},
    {CR_SERVER_LOST, Failure::kLost, ""},
    {CR_SSL_CONNECTION_ERROR, Failure::kLost, ""},
    {CR_ERR_NET_READ, Failure::kLost, ""},
    {CR_ERR_NET_WRITE, Failure::kLost, ""},
    {ER_SERVER_SHUTDOWN, Failure::kLost, ""},
    {ER_CONNECTION_KILLED, Failure::kLost, ""},
    {ER_LOCK_DEADLOCK, Failure::kConflict, ""},
    {ER_CHECKREAD, Failure::kConflict, ""},  // Under MariaDB's innodb_snapshot_isolation.
    {ER_TABLE_DEF_CHANGED, Failure::kConflict, ""},
    {ER_LOCK_WAIT_TIMEOUT, Failure::kLockWait, "end the transaction that holds the lock"},

    {ER_DBACCESS_DENIED_ERROR, Failure::kDenied, kGrant},
    {ER_TABLEACCESS_DENIED_ERROR, Failure::kDenied, kGrant},
    {ER_COLUMNACCESS_DENIED_ERROR, Failure::kDenied, kGrant},
    {ER_NO_SUCH_TABLE, Failure::kNoTable, "`list-tables` shows those that there are"},
    {ER_WRONG_TABLE_NAME, Failure::kNoTable, ""},
    {ER_NOT_ALLOWED_COMMAND, Failure::kOther, kNoLocalFiles},
    {kMySqlLocalFilesOff, Failure::kOther, kNoLocalFiles},
    {kMariaDbLocalFilesOff, Failure::kOther, kNoLocalFiles},
    {ER_NO_DEFAULT_FOR_FIELD, Failure::kOther, "export that column too, or give it a default"},
    {ER_XAER_RMFAIL, Failure::kOther,
     "the procedure starts or ends a transaction, so a failed export could not be undone; take "
     "that "
     "out of it, or accept that with --allow partial-load"},

    {ER_DUP_ENTRY, Failure::kBadValue,
     "remove one of the rows, or replace rows with --update-key and --update-mode allowinsert"},
    {ER_NO_REFERENCED_ROW_2, Failure::kBadValue, "load the row that it refers to first"},
    {ER_TRUNCATED_WRONG_VALUE_FOR_FIELD, Failure::kBadValue, ""},
    {ER_NO_PARTITION_FOR_GIVEN_VALUE, Failure::kBadValue, "add a partition for it"},
    {kMySqlCheckViolated, Failure::kBadValue, ""},
};

class Detail final : public arrow::StatusDetail {
 public:
  explicit Detail(Failure failure) : failure_(failure) {}

  const char* type_id() const override { return "mysql"; }
  std::string ToString() const override { return type_id(); }
  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

// The standard's classes for warnings, data, constraints, a view's check and a trigger's signal.
bool BlamesRow(std::string_view sql_state) {
  constexpr std::string_view kClasses[] = {"01", "22", "23", "44", "45"};
  return std::ranges::count(kClasses, sql_state.substr(0, 2)) != 0;
}

}  // namespace

Status ServerError(unsigned number, std::string_view sql_state, std::string_view message) {
  Known known{number, BlamesRow(sql_state) ? Failure::kBadValue : Failure::kOther, ""};
  if (const auto* found = std::ranges::find(kKnown, number, &Known::number);
      found != std::end(kKnown)) {
    known = *found;
  }
  const Status status = Error("{} (MySQL error {}){}{}", message, number,
                              known.remedy.empty() ? "" : "; ", known.remedy);
  if (known.failure == Failure::kLost || known.failure == Failure::kConflict) {
    return Transient(status);
  }
  return status.WithDetail(std::make_shared<Detail>(known.failure));
}

Failure FailureIn(const Status& status) {
  const auto* detail = dynamic_cast<const Detail*>(status.detail().get());
  return detail != nullptr ? detail->failure() : Failure::kOther;
}

}  // namespace ladle::mysql
