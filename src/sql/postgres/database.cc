#include "sql/postgres/database.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/ranges.h>

#include "sql/connection.h"
#include "sql/definer.h"
#include "sql/load_plan.h"
#include "sql/postgres/carried.h"
#include "sql/postgres/catalog.h"
#include "sql/postgres/checks.h"
#include "sql/postgres/commit.h"
#include "sql/postgres/dialect.h"
#include "sql/postgres/evaluate.h"
#include "sql/postgres/loaders.h"
#include "sql/postgres/settings.h"
#include "sql/postgres/snapshot.h"
#include "sql/postgres/stream.h"
#include "sql/postgres/types.h"
#include "sql/postgres/writers.h"
#include "sql/shared.h"

namespace ladle {
namespace postgres {
namespace {

constexpr int kFirstWithJit = 110'000;

Cell CellOf(const Reply& reply, int row, int column) {
  if (reply.IsNull(row, column)) return std::nullopt;
  const std::string_view text = reply.Text(row, column);
  if (static_cast<TypeId>(PQftype(reply.get(), column)) != TypeId::kBytea) return std::string(text);
  size_t size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text.data()), &size), PQfreemem);
  return std::string(reinterpret_cast<const char*>(bytes.get()), size);
}

std::unique_ptr<Database> DatabaseAt(Address address);

struct PostgresOpening {
  CarriedAddress address;

  Result<std::unique_ptr<Database>> operator()(Site& /*site*/) const {
    return DatabaseAt(address.ForThisProcess());
  }
};

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(Purpose purpose) : purpose_(purpose) {}

  static Result<std::unique_ptr<PostgresConnection>> Open(const Address& address, Purpose purpose,
                                                          std::stop_token stop) {
    auto connection = std::make_unique<PostgresConnection>(purpose);
    connection->Watch(std::move(stop));
    ARROW_RETURN_NOT_OK(connection->session_.Connect(address));
    ARROW_RETURN_NOT_OK(connection->session_.WatchForStalls());
    ARROW_RETURN_NOT_OK(FixSettings(connection->session_, purpose));
    return connection;
  }

  Result<Parcel> ShareLogin() override {
    ARROW_ASSIGN_OR_RAISE(CarriedAddress address, CarriedAddress::Of(session_));
    return Wrap<Opening>(PostgresOpening{std::move(address)});
  }

  const Dialect& dialect() const override { return TheDialect(); }

  Status UseZone(const TimeZone& zone) override {
    zone_ = zone;
    return SetZone(session_, zone);
  }

  Result<Rows> Query(const std::string& sql) override {
    queried_ = true;
    ARROW_ASSIGN_OR_RAISE(const Reply reply, session_.Run(sql));
    Rows rows(reply.rows());
    for (int row = 0; row < reply.rows(); ++row) {
      for (int i = 0; i < reply.columns(); ++i) rows[row].push_back(CellOf(reply, row, i));
    }
    return rows;
  }

  Status Evaluate(const std::string& sql, ResultVisitor& visitor) override {
    ARROW_RETURN_NOT_OK(UseZone(TimeZone::Local()));
    return postgres::Evaluate(session_, sql, visitor);
  }

  Result<std::vector<std::string>> ListTables(const std::string& schema) override {
    return postgres::ListTables(session_, schema);
  }

  Result<std::vector<std::string>> ListDatabases() override {
    return postgres::ListDatabases(session_);
  }

  Result<std::vector<std::string>> ListSchemas() override {
    return QueryNames(*this,
                      "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND "
                      "nspname <> 'information_schema' ORDER BY 1");
  }

  Result<std::optional<Table>> DescribeTable(const TableName& name) override {
    if (all_ != nullptr)
      return all_->contains(name.name) ? std::optional(all_->at(name.name)) : std::nullopt;
    // Within a snapshot it is the table that was locked, whatever the search path now finds first.
    std::optional<Relation> relation = read_;
    if (!relation) {
      ARROW_ASSIGN_OR_RAISE(relation, FindRelation(session_, name));
    }
    if (!relation) return std::nullopt;
    return postgres::DescribeTable(session_, *relation, name, purpose_);
  }

  Result<bool> IsReplica() override { return IsStandby(session_); }

  Result<std::optional<std::string>> AwaitWriters(const OpenRows& rows,
                                                  Summary& /*summary*/) override {
    return postgres::AwaitWriters(session_, rows, stop());
  }

  // The query is one statement, and so has one snapshot. At this level that is taken after
  // DescribeQuery() has waited for the locks, and so cannot miss the rows of a reloaded table.
  Status BeginRead() override { return Execute("BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY"); }

  Result<SharedSnapshot> BeginSnapshot(const Table& table, int others) override {
    ARROW_ASSIGN_OR_RAISE(read_, postgres::BeginSnapshot(session_, *RelationOf(table)));
    SharedSnapshot snapshot = {.condition = FamilyCondition(*read_)};
    // A page is the least that a reader can be given.
    if (read_->has_page_ranges) {
      others = std::min<int64_t>(others, std::ranges::max(read_->pages) - 1);
    }
    if (others > 0) {
      ARROW_ASSIGN_OR_RAISE(snapshot.why_alone, WhyUnshareable(session_, *read_));
    }
    snapshot.divisible_alone = snapshot.why_alone.empty();
    ARROW_RETURN_NOT_OK(AddOthers(
        others,
        [relation = *read_](Session& other, const Exported& exported) {
          return JoinSnapshot(other, exported, relation);
        },
        snapshot));
    return snapshot;
  }

  Result<Parcel> ShareSnapshot() override {
    if (!read_) return Status::NotImplemented("no other process can join the snapshot of a query");
    // The server keeps a file for each export, so one serves all tasks while the session lives.
    ARROW_RETURN_NOT_OK(exported_ ? Execute("SELECT 1")
                                  : Export(session_, all_ != nullptr).Value(&exported_));
    PostgresJoining joining = {{}, zone_, *read_, *exported_};
    if (!guardian_.empty()) joining.exported.guardian = guardian_;
    ARROW_ASSIGN_OR_RAISE(joining.address, CarriedAddress::Of(session_));
    return Wrap<Joining>(joining);
  }

  Result<SharedSnapshot> BeginSnapshotOfAll(std::span<const TableName> tables,
                                            int others) override {
    ARROW_ASSIGN_OR_RAISE(const std::string lock, LockStatement(session_, tables));
    ARROW_RETURN_NOT_OK(postgres::BeginSnapshotOfAll(session_, lock));
    // The planner overrates these queries, and would take longer to compile than to run them.
    if (session_.version() >= kFirstWithJit) ARROW_RETURN_NOT_OK(Execute("SET LOCAL jit = off"));
    ARROW_ASSIGN_OR_RAISE(TablesByName described, DescribeTables(session_, tables));
    ARROW_RETURN_NOT_OK(ReturnToSnapshot(session_));
    all_ = std::make_shared<const TablesByName>(std::move(described));
    SharedSnapshot snapshot;
    ARROW_RETURN_NOT_OK(AddOthers(
        others,
        [lock](Session& other, const Exported& exported) {
          return JoinSnapshotOfAll(other, exported, lock);
        },
        snapshot));
    return snapshot;
  }

  Result<SharedSnapshot> Survey(const Table& table) override {
    const Relation& relation = *RelationOf(table);
    SharedSnapshot snapshot = {.condition = FamilyCondition(relation)};
    ARROW_ASSIGN_OR_RAISE(snapshot.why_alone, WhyUnshareable(session_, relation));
    snapshot.divisible_alone = snapshot.why_alone.empty() && std::ranges::max(relation.pages) > 1;
    return snapshot;
  }

  void TurnTo(const Table& table) override { read_ = *RelationOf(table); }

  Status EndTurn(const Status& outcome) override {
    if (outcome.ok() && !read_ && !queried_) return outcome;
    read_.reset();
    queried_ = false;
    return ReturnToSnapshot(session_);
  }

  Result<std::vector<std::string>> PhysicalRanges(const Table& table, int wanted) override {
    return PageRanges(RelationOf(table)->pages, wanted);
  }

  Result<std::vector<SqlColumn>> DescribeQuery(const std::string& query) override {
    return postgres::DescribeQuery(session_, query);
  }

  std::string ReadExpression(const SqlColumn& column) const override {
    return InBinaryForm(column, Quoted(column.name));
  }

  // COPY prints numbers and text as Sqoop does, apart from floats and money.
  std::string DumpExpression(SqlColumn& column, const DumpSpec& dump) const override {
    const Kind kind = column.type.kind;
    if (IsFloating(kind) || !IsNumber(kind) || column.sqoop_kind) ReadAsText(column);
    if (kind != Kind::kBoolean) return ReadExpression(column);
    return fmt::format("CASE {}::int WHEN 1 THEN {} WHEN 0 THEN {} END", Quoted(column.name),
                       Literal(dump.true_text), Literal(dump.false_text));
  }

  std::string ReadQuery(const std::string& query,
                        std::span<const SqlColumn> columns) const override {
    // Its own names may repeat.
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const SqlColumn& column : columns) {
      names.push_back(fmt::format("c{}", names.size()));
      values.push_back(InBinaryForm(column, names.back()));
    }
    return fmt::format("SELECT {} FROM ({}) AS query({})", fmt::join(values, ", "), query,
                       fmt::join(names, ", "));
  }

  Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) override {
    // DescribeQuery() has locked the tables of a query.
    std::string secured = read_ && read_->row_security ? read_->name : "";
    if (!read_) {
      ARROW_ASSIGN_OR_RAISE(secured, FindRowSecurity(session_));
    }
    if (!secured.empty()) {
      rules.summary->Note(fmt::format(
          "Table {} has row-level security, so only the rows that this user may see were read.",
          secured));
    }
    // One of all tables was locked before the snapshot, and has no --where that reads another.
    const bool is_safe = !read_ || (all_ != nullptr && read_->is_childless_table() &&
                                    read_->may_select_all && !read_->row_security);
    return StreamRows(session_, select, SchemaOf(columns), rules, [this, is_safe]() -> Status {
      ARROW_RETURN_NOT_OK(CheckGuarded(session_, guardian_));
      return is_safe ? Status::OK() : CheckUnchanged(session_, *read_);
    });
  }

  Status BeginLoad(const Table& table, std::span<const SqlColumn> key) override {
    loaded_ = &table;
    return postgres::BeginLoad(session_, table, key);
  }

  Status Begin() override { return Execute("BEGIN ISOLATION LEVEL READ COMMITTED"); }

  Result<ColumnData> Fit(ColumnData data, const SqlColumn& column,
                         const Rules& rules) const override {
    ARROW_RETURN_NOT_OK(CheckLimits(column, ColumnView(*data), rules));
    return data;
  }

  Result<std::unique_ptr<Loader>> StartInsert(const Table& table,
                                              std::span<const SqlColumn> columns,
                                              const Rules& rules) override {
    return postgres::StartInsert(session_, table, columns, rules);
  }

  bool TakesVerbatim(const SqlColumn& origin, const SqlColumn& column) const override {
    const auto* sent = std::any_cast<NativeType>(&origin.native);
    return sent != nullptr && sent->id == NativeOf(column).id &&
           sent->modifier == NativeOf(column).modifier && HasBinaryForm(origin) &&
           HasBinaryForm(column);
  }

  Result<std::unique_ptr<Loader>> StartByKey(const LoadPlan& plan, const Rules& rules) override {
    if (!plan.CanInsertOrUpdate()) return nullptr;
    return StartUpsert(session_, plan.table, plan.columns, plan.key, rules);
  }

  Result<std::optional<Table>> DescribeProcedure(const TableName& name) override {
    return postgres::DescribeProcedure(session_, name);
  }

  Result<std::unique_ptr<Loader>> StartCalls(const Table& procedure,
                                             std::span<const SqlColumn> columns,
                                             const Rules& /*rules*/) override {
    return postgres::StartCalls(session_, procedure, columns);
  }

  Status Commit() override {
    if (loaded_ != nullptr) ARROW_RETURN_NOT_OK(CheckUnaltered(session_, *loaded_));
    return postgres::Commit(session_, written());
  }

  bool recalls_commits() const override { return true; }
  Result<std::string> NameTransaction() override {
    return postgres::NameTransaction(session_, written());
  }
  Result<std::optional<bool>> WasCommitted(const std::string& transaction) override {
    return postgres::WasCommitted(session_.address(), transaction);
  }

 private:
  struct PostgresJoining {
    CarriedAddress address;
    TimeZone zone = TimeZone::Local();
    Relation relation;
    Exported exported;

    Result<std::unique_ptr<Connection>> operator()(Site& /*site*/,
                                                   const std::stop_token& stop) const {
      ARROW_ASSIGN_OR_RAISE(auto own, Open(address.ForThisProcess(), Purpose::kRead, stop));
      ARROW_RETURN_NOT_OK(own->UseZone(zone));
      ARROW_RETURN_NOT_OK(JoinSnapshot(own->session_, exported, relation));
      own->read_ = relation;
      own->guardian_ = exported.guardian;
      return own;
    }
  };

  std::string written() const { return loaded_ != nullptr ? loaded_->sql : "pg_class"; }

  using JoinWith = std::function<Status(Session&, const Exported&)>;

  // Opens connections in one snapshot. Each exports it again, so that it can be joined while any of
  // them lives. Thread-safe.
  class Joiner {
   public:
    Joiner(const PostgresConnection& first, JoinWith join, Exported exported)
        : address_(first.session_.address()),
          zone_(first.zone_),
          read_(first.read_),
          all_(first.all_),
          join_(std::move(join)),
          exports_{std::move(exported)} {}

    Result<std::unique_ptr<Connection>> Join(std::stop_token stop) {
      ARROW_ASSIGN_OR_RAISE(auto other, Open(address_, Purpose::kRead, std::move(stop)));
      ARROW_RETURN_NOT_OK(other->UseZone(zone_));
      other->read_ = read_;
      other->all_ = all_;
      const std::scoped_lock lock(mutex_);
      Status refused;
      for (const Exported& exported : exports_) {
        if (!refused.ok()) ARROW_RETURN_NOT_OK(other->Execute("ROLLBACK"));
        refused = join_(other->session_, exported);
        if (!refused.ok()) continue;
        other->guardian_ = exported.guardian;
        if (all_ == nullptr && exported.guardian.empty()) {
          ARROW_ASSIGN_OR_RAISE(Exported own, Export(other->session_, /*is_of_all=*/false));
          exports_.push_back(std::move(own));
        }
        return other;
      }
      return refused;
    }

   private:
    const Address address_;
    const TimeZone zone_;
    const std::optional<Relation> read_;
    const std::shared_ptr<const TablesByName> all_;
    const JoinWith join_;
    std::mutex mutex_;
    std::vector<Exported> exports_;
  };

  // As many of the `wanted` as can be had.
  Status AddOthers(int wanted, JoinWith join, SharedSnapshot& snapshot) {
    if (wanted <= 0 || !snapshot.why_alone.empty()) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(Exported exported, Export(session_, /*is_of_all=*/all_ != nullptr));
    const auto joiner = std::make_shared<Joiner>(*this, std::move(join), std::move(exported));
    snapshot.survives = true;
    snapshot.rejoin = std::bind_front(&Joiner::Join, joiner);
    while (snapshot.why_alone.empty() && std::ssize(snapshot.others) < wanted) {
      Result<std::unique_ptr<Connection>> other = joiner->Join(stop());
      if (other.status().IsCancelled()) return other.status();
      if (!other.ok()) snapshot.why_alone = other.status().message();
      if (other.ok()) snapshot.others.push_back(*std::move(other));
    }
    return Status::OK();
  }

  Purpose purpose_;
  Session session_{stop()};
  TimeZone zone_ = TimeZone::Local();
  std::optional<Relation> read_;             // As the snapshot sees it.
  std::shared_ptr<const TablesByName> all_;  // In a snapshot of all tables.
  bool queried_ = false;                     // Since the last turn ended.
  std::optional<Exported> exported_;         // For tasks.
  std::string guardian_;                     // Of the snapshot that it has joined.
  const Table* loaded_ = nullptr;
};

std::unique_ptr<Database> DatabaseAt(Address address) {
  return MakeDatabase(
      [address = std::move(address)](Purpose purpose,
                                     std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        return PostgresConnection::Open(address, purpose, std::move(stop));
      });
}

}  // namespace
}  // namespace postgres

Result<std::unique_ptr<Database>> OpenPostgres(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(postgres::Address address, postgres::ParseAddress(login));
  return postgres::DatabaseAt(std::move(address));
}

}  // namespace ladle
