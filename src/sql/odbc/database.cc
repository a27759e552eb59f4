#include "sql/odbc/database.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include <fmt/ranges.h>

#include "base/confinement.h"
#include "sql/load_plan.h"
#include "sql/odbc/address.h"
#include "sql/odbc/catalog.h"
#include "sql/odbc/fit.h"
#include "sql/odbc/loaders.h"
#include "sql/odbc/results.h"
#include "sql/odbc/row_stream.h"
#include "sql/shared.h"
#include "sql/user_sql.h"
#include "values/numbers.h"

namespace ladle {
namespace odbc {
namespace {

// Between two tries for a lock, behind which writers may have queued.
constexpr std::chrono::milliseconds kTurnOfWriters{500};

// What the connections to one database learn together.
struct Server {
  std::mutex mutex;
  Login login;
  Address address;
  std::unique_ptr<const OdbcDialect> dialect;  // Known from the first connection on.
};

// The worker has a driver of its own, and its own data sources.
struct OdbcOpening {
  Login login;

  Result<std::unique_ptr<Database>> operator()(Site& /*site*/) const {
    return At("on a Spark worker", OpenOdbc(login));
  }
};

Result<ServerInfo> Identify(Session& session) {
  const std::string version = session.TextInfo(SQL_DBMS_VER);
  ServerInfo info{
      .name = session.TextInfo(SQL_DBMS_NAME),
      .version = static_cast<int>(ParseInteger(version.substr(0, version.find('.'))).value_or(0)),
      .quote = session.TextInfo(SQL_IDENTIFIER_QUOTE_CHAR),
      .identifier_case = session.NumberInfo<SQLUSMALLINT>(SQL_IDENTIFIER_CASE),
      .isolations = session.NumberInfo<SQLUINTEGER>(SQL_TXN_ISOLATION_OPTION)};
  // Its SQL can open any file.
  if (info.name == "SQLite") ARROW_RETURN_NOT_OK(CheckUnconfined("SQLite through ODBC"));
  ARROW_ASSIGN_OR_RAISE(const Statement types, Statement::Open(session));
  info.has_wide_types = SQL_SUCCEEDED(SQLGetTypeInfo(types.handle(), SQL_WVARCHAR)) &&
                        SQL_SUCCEEDED(SQLFetch(types.handle()));
  return info;
}

// Empty if each range of it will be of the same point in time.
std::string WhyUndivided(const Table& table) {
  if (!table.transactional) return "it has no snapshots";
  // A view may give other rows each time, even within a snapshot.
  return NativeOf(table).is_base_table ? "" : "it is not a plain table";
}

class OdbcConnection final : public Connection {
 public:
  OdbcConnection(std::shared_ptr<Server> server, Purpose purpose)
      : server_(std::move(server)), purpose_(purpose), session_(stop()) {}

  static Result<std::unique_ptr<OdbcConnection>> Open(std::shared_ptr<Server> server,
                                                      Purpose purpose, std::stop_token stop) {
    auto connection = std::make_unique<OdbcConnection>(std::move(server), purpose);
    connection->Watch(std::move(stop));
    ARROW_RETURN_NOT_OK(connection->Connect());
    return connection;
  }

  Status UseZone(const TimeZone& zone) override {
    zone_ = zone;
    return ExecuteAll({dialect().SetZone(zone.Name())});
  }

  Result<Parcel> ShareLogin() override { return Wrap<Opening>(OdbcOpening{server_->login}); }

  const OdbcDialect& dialect() const override { return *server_->dialect; }

  Result<Rows> Query(const std::string& sql) override { return odbc::Query(session_, sql); }

  Status Evaluate(const std::string& sql, ResultVisitor& visitor) override {
    ARROW_RETURN_NOT_OK(session_.Begin());
    {
      ARROW_ASSIGN_OR_RAISE(Statement statement, Statement::Open(session_));
      ARROW_RETURN_NOT_OK(statement.Execute(AsServerTakes(sql)));
      ARROW_RETURN_NOT_OK(VisitResults(statement, visitor));
    }
    return Commit();
  }

  Result<std::vector<std::string>> ListTables(const std::string& schema) override {
    return catalog().ListTables(schema);
  }
  Result<std::vector<std::string>> ListDatabases() override { return catalog().ListDatabases(); }
  Result<std::optional<Table>> DescribeTable(const TableName& name) override {
    return catalog().DescribeTable(name);
  }
  Result<std::vector<SqlColumn>> DescribeQuery(const std::string& query) override {
    return catalog().DescribeQuery(query);
  }

  Result<std::optional<std::string>> AwaitWriters(const OpenRows& rows, Summary& summary) override {
    if (const std::string query = dialect().SelectOtherClock(rows.column);
        !query.empty() && !rows.counts_up) {
      ARROW_ASSIGN_OR_RAISE(const Rows reason, Query(query));
      if (!reason.empty()) return reason[0].at(0);
    }
    const std::optional<Waiting> waiting = dialect().HowToWait(rows);
    if (!waiting) return Connection::AwaitWriters(rows, summary);
    // One that may lock, and whose settings end with it.
    ARROW_ASSIGN_OR_RAISE(const auto waiter, Open(server_, Purpose::kList, stop()));
    ARROW_RETURN_NOT_OK(waiter->UseZone(zone_));
    ARROW_RETURN_NOT_OK(waiter->ExecuteAll({waiting->setting}));
    ARROW_RETURN_NOT_OK(waiter->session_.Begin(SQL_TXN_READ_COMMITTED));
    const auto deadline = std::chrono::steady_clock::now() + rows.patience;
    while (true) {
      const Status waited = waiter->Execute(waiting->statement);
      if (waited.ok()) return std::nullopt;
      if (waited.IsCancelled() || IsTransient(waited)) return waited;
      if (!waiter->session_.FailedWith(waiting->busy)) {
        summary.Note(fmt::format("Waiting for open transactions failed: {}.", waited.message()));
        return Connection::AwaitWriters(rows, summary);
      }
      ARROW_RETURN_NOT_OK(waiter->session_.Rollback());
      if (std::chrono::steady_clock::now() >= deadline) {
        return "a transaction that writes to it is still open; try again once that has ended";
      }
      std::this_thread::sleep_for(kTurnOfWriters);
    }
  }

  // It is never committed, so a query changes nothing even where it cannot be made read-only.
  Status BeginRead() override {
    Rows answer;
    if (const std::string query = dialect().SelectIsolation(); !query.empty()) {
      ARROW_ASSIGN_OR_RAISE(answer, Query(query));
    }
    reading_ = dialect().HowToRead(answer);
    ARROW_RETURN_NOT_OK(ExecuteAll(reading_.settings));
    if (!reading_.begins_itself) ARROW_RETURN_NOT_OK(session_.Begin(reading_.isolation));
    return ExecuteAll(reading_.statements);
  }

  Result<SharedSnapshot> BeginSnapshot(const Table& table, int others) override {
    ARROW_RETURN_NOT_OK(BeginRead());
    TurnTo(table);
    if (std::string why = WhyUndivided(table); !why.empty()) {
      return SharedSnapshot{.why_alone = std::move(why)};
    }
    ARROW_RETURN_NOT_OK(Execute(dialect().Hold(table)));
    return Share(std::span(&table, 1), others);
  }

  Result<SharedSnapshot> BeginSnapshotOfAll(std::span<const TableName> names, int others) override {
    ARROW_RETURN_NOT_OK(BeginRead());
    std::vector<Table> held;
    for (const TableName& name : names) {
      Table table{.sql = dialect().Relation(name)};
      ARROW_RETURN_NOT_OK(AtSavepoint("SAVEPOINT"));
      const Status outcome = Execute(dialect().Hold(table));
      ARROW_RETURN_NOT_OK(EndTurn(outcome));
      ARROW_RETURN_NOT_OK(AtSavepoint("RELEASE SAVEPOINT"));
      if (outcome.ok()) held.push_back(std::move(table));
    }
    ARROW_ASSIGN_OR_RAISE(SharedSnapshot snapshot, Share(held, others));
    ARROW_RETURN_NOT_OK(AtSavepoint("SAVEPOINT"));
    return snapshot;
  }

  Result<SharedSnapshot> Survey(const Table& table) override {
    return SharedSnapshot{.divisible_alone = reading_.divisible && WhyUndivided(table).empty()};
  }

  void TurnTo(const Table& table) override {
    untransactional_ = table.transactional ? "" : table.name;
  }

  Status EndTurn(const Status& outcome) override {
    if (outcome.ok() || outcome.IsCancelled() || IsTransient(outcome)) return outcome;
    if (dialect().traits().failure_aborts) return AtSavepoint("ROLLBACK TO SAVEPOINT");
    return session_.may_have_rolled_back() ? outcome : Status::OK();
  }

  std::string ReadExpression(const SqlColumn& column) const override {
    return dialect().Exactly(column, dialect().Quote(column.name));
  }

  std::string ReadQuery(const std::string& query,
                        std::span<const SqlColumn> columns) const override {
    std::vector<std::string> names;
    std::vector<std::string> expressions;
    for (const SqlColumn& column : columns) {
      names.push_back(fmt::format("c{}", names.size()));
      expressions.push_back(dialect().Exactly(column, names.back()));
    }
    if (expressions == names) return query;
    // SQLite's driver streams only what starts with SELECT.
    return fmt::format("SELECT {} FROM (WITH ladle_rows ({}) AS ({}) SELECT * FROM ladle_rows) q",
                       fmt::join(expressions, ", "), fmt::join(names, ", "), query);
  }

  Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) override {
    if (!reading_.caveat.empty()) rules.summary->Note(reading_.caveat);
    if (!untransactional_.empty()) {
      rules.summary->Note(fmt::format(
          "Table {} has no transactions, so its rows may not be those of one point in time.",
          untransactional_));
    }
    ARROW_ASSIGN_OR_RAISE(Statement statement, Statement::Open(session_));
    ARROW_RETURN_NOT_OK(statement.Execute(select));
    return StreamRows(std::move(statement), columns, rules);
  }

  Status BeginLoad(const Table& table, std::span<const SqlColumn> key) override {
    // With a primary key, another writer's row is an error and no duplicate.
    if (key.empty() || CoversPrimaryKey(table, key)) return session_.Begin();
    const std::string lock = dialect().LockOutWriters(table);
    if (lock.empty()) return session_.Begin(dialect().server().isolations & SQL_TXN_SERIALIZABLE);
    ARROW_RETURN_NOT_OK(session_.Begin());
    return Execute(lock);
  }

  Status Begin() override { return session_.Begin(); }

  Result<ColumnData> Fit(ColumnData data, const SqlColumn& column,
                         const Rules& rules) const override {
    ARROW_RETURN_NOT_OK(CheckFit(column, ColumnView(*data), dialect().traits(), rules));
    return data;
  }

  Result<std::unique_ptr<Loader>> StartInsert(const Table& table,
                                              std::span<const SqlColumn> columns,
                                              const Rules& /*rules*/) override {
    ARROW_RETURN_NOT_OK(ExecuteAll({dialect().BeforeInsert(table, columns)}));
    return StartPlain(session_, dialect().Insert(table, columns), columns,
                      dialect().inserts_in_arrays());
  }

  Result<std::unique_ptr<Loader>> StartByKey(const LoadPlan& plan, const Rules& rules) override {
    if (plan.mode == LoadSpec::Mode::kUpsert) {
      ARROW_RETURN_NOT_OK(ExecuteAll({dialect().BeforeInsert(plan.table, plan.columns)}));
    }
    return StartKeyed(session_, dialect(), plan, rules);
  }

  Result<std::optional<Table>> DescribeProcedure(const TableName& name) override {
    return catalog().DescribeProcedure(name);
  }

  Result<std::unique_ptr<Loader>> StartCalls(const Table& procedure,
                                             std::span<const SqlColumn> columns,
                                             const Rules& /*rules*/) override {
    ARROW_RETURN_NOT_OK(session_.Begin());
    return StartPlain(session_, dialect().Call(procedure, columns), columns, /*in_arrays=*/false);
  }

  Status Commit() override { return session_.Commit(); }

 private:
  Catalog catalog() { return {session_, dialect(), purpose_}; }

  Status Connect() {
    const std::scoped_lock lock(server_->mutex);
    Address& address = server_->address;
    bool connected = false;
    if (!server_->dialect) {
      // Only a connection tells the dialect, which may then want it made in another way.
      ARROW_RETURN_NOT_OK(session_.Connect(address.attributes, Encoding::kUtf8));
      ARROW_ASSIGN_OR_RAISE(const ServerInfo info, Identify(session_));
      server_->dialect = ChooseDialect(info, address.wishes);
      const Traits& traits = dialect().traits();
      for (const auto& [name, value] : traits.attributes) address.attributes.Set(name, value);
      connected = traits.attributes.empty() && traits.encoding == Encoding::kUtf8;
    }
    if (!connected) {
      ARROW_RETURN_NOT_OK(session_.Connect(address.attributes, dialect().traits().encoding));
    }
    session_.cancellable = dialect().traits().cancellable;
    return ExecuteAll(dialect().Settings(purpose_));
  }

  // A block of statements has semicolons within, and keeps its last.
  std::string AsServerTakes(const std::string& sql) const {
    if (dialect().traits().takes_semicolon) return sql;
    const Result<UserSql> single = UserSql::Parse(sql, dialect().lexis());
    return single.ok() && !single->has_placeholder() ? single->Text() : sql;
  }

  Status ExecuteAll(const std::vector<std::string>& statements) {
    for (const std::string& sql : statements) {
      if (!sql.empty()) ARROW_RETURN_NOT_OK(Execute(sql));
    }
    return Status::OK();
  }

  Status AtSavepoint(std::string_view verb) {
    return dialect().traits().failure_aborts ? Execute(fmt::format("{} ladle", verb))
                                             : Status::OK();
  }

  Status Join(const std::string& token, std::span<const Table> tables) {
    ARROW_RETURN_NOT_OK(session_.Begin());
    ARROW_RETURN_NOT_OK(ExecuteAll(dialect().Join(token)));
    for (const Table& table : tables) ARROW_RETURN_NOT_OK(Execute(dialect().Hold(table)));
    return Status::OK();
  }

  Result<std::string> OpenOthers(const Sharing& sharing, std::span<const Table> tables, int others,
                                 SharedSnapshot& snapshot) {
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Query(sharing.token_query));
    std::string token = rows.empty() ? "" : rows[0].at(0).value_or("");
    for (int i = 0; i < others; ++i) {
      ARROW_ASSIGN_OR_RAISE(auto other, Open(server_, purpose_, stop()));
      ARROW_RETURN_NOT_OK(other->UseZone(zone_));
      ARROW_RETURN_NOT_OK(other->Join(token, tables));
      ARROW_RETURN_NOT_OK(other->AtSavepoint("SAVEPOINT"));
      other->reading_ = reading_;
      snapshot.others.push_back(std::move(other));
    }
    return token;
  }

  Result<SharedSnapshot> Share(std::span<const Table> tables, int others) {
    SharedSnapshot snapshot{.divisible_alone = reading_.divisible};
    const std::optional<Sharing> sharing = dialect().HowToShare();
    if (!sharing || !reading_.divisible) {
      snapshot.why_alone = fmt::format("Ladle cannot share a snapshot of this {} through ODBC",
                                       dialect().server().name);
    }
    if (others == 0 || !snapshot.why_alone.empty()) return snapshot;
    const Result<std::string> token = OpenOthers(*sharing, tables, others, snapshot);
    if (token.status().IsCancelled()) return token.status();
    if (!token.ok()) {
      snapshot.others.clear();
      snapshot.why_alone =
          fmt::format("more readers need {}: {}", sharing->need, token.status().message());
    } else if (sharing->first_joins_too) {
      ARROW_RETURN_NOT_OK(session_.Rollback());
      ARROW_RETURN_NOT_OK(Join(*token, tables));
    }
    return snapshot;
  }

  std::shared_ptr<Server> server_;
  Purpose purpose_;
  Session session_;
  TimeZone zone_ = TimeZone::Utc();
  Reading reading_;
  std::string untransactional_;  // The table that is being read, if it is such a one.
};

}  // namespace
}  // namespace odbc

Result<std::unique_ptr<Database>> OpenOdbc(const Login& login) {
  odbc::PrepareEnvironment();
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> drivers, odbc::InstalledDrivers());
  const auto server = std::make_shared<odbc::Server>();
  server->login = login;
  ARROW_ASSIGN_OR_RAISE(server->address, odbc::ParseAddress(login, drivers));
  return MakeDatabase(
      [server](Purpose purpose, std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        return odbc::OdbcConnection::Open(server, purpose, std::move(stop));
      });
}

}  // namespace ladle
