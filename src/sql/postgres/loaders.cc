#include "sql/postgres/loaders.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "sql/literal_loader.h"
#include "sql/postgres/catalog.h"
#include "sql/postgres/dialect.h"
#include "sql/postgres/encoder.h"
#include "sql/postgres/types.h"
#include "sql/postgres/wire.h"

namespace ladle::postgres {
namespace {

constexpr int kFirstWithViewLocks = 110'000;

// As SQL. Planning a SELECT locks them.
Result<std::string> TablesBeneath(Session& session, const Table& view) {
  ARROW_RETURN_NOT_OK(session.Run(fmt::format("SELECT FROM {} LIMIT 0", view.sql)));
  ARROW_ASSIGN_OR_RAISE(
      const Reply reply,
      session.Run("SELECT string_agg(c.oid::regclass::text, ', ') FROM pg_locks JOIN pg_class c ON "
                  "c.oid = relation WHERE pid = pg_backend_pid() AND c.oid >= 16384 AND "
                  "relkind IN ('r', 'p')"));
  return std::string(reply.Text(0, 0));
}

struct Target {
  Session& session;
  const Table& table;
  std::span<const SqlColumn> columns;
  const Rules& rules;

  // That is how tables were partitioned before the server could, so it is no failure.
  void CountDiverted(int64_t rows) const {
    if (rows <= 0) return;
    rules.summary->Count(
        fmt::format("Rows that the triggers or rules of {} dropped or sent elsewhere", table.name),
        rows);
  }
};

class CopyLoader final : public Loader {
 public:
  explicit CopyLoader(const Target& target)
      : target_(target), binary_(std::ranges::all_of(target.columns, HasBinaryForm)) {}

  std::string Sql() const override {
    return fmt::format("COPY {} ({}) FROM STDIN (FORMAT {})", target_.table.sql,
                       TheDialect().QuoteAll(target_.columns), binary_ ? "binary" : "text");
  }

  std::unique_ptr<Encoder> MakeEncoder() const override {
    return postgres::MakeEncoder(binary_ ? Layout::kBinaryRows : Layout::kTextRows, target_.columns,
                                 target_.rules.zone);
  }

  Status Send(const Chunk& chunk) override {
    ARROW_RETURN_NOT_OK(StartCopy());
    sent_ += chunk.rows;
    ARROW_ASSIGN_OR_RAISE(const bool seems_refused, target_.session.SendRows(chunk.bytes));
    if (!seems_refused) return Status::OK();
    // The server would otherwise take the rest of the rows, only to throw them away.
    return Finish();
  }

  Status Finish() override {
    ARROW_RETURN_NOT_OK(StartCopy());
    copying_ = false;
    ARROW_RETURN_NOT_OK(target_.session.SendRows(binary_ ? kCopyTrailer : ""));
    ARROW_RETURN_NOT_OK(target_.session.EndRows());
    const Relation* relation = RelationOf(target_.table);
    const Result<Reply> reply =
        target_.session.LastReply(relation != nullptr ? relation->name : target_.table.name);
    const int64_t first = std::exchange(finished_, sent_);
    if (const auto row = RowOf(reply.status())) return AboutRow(first + *row, reply.status());
    ARROW_RETURN_NOT_OK(reply);
    target_.CountDiverted(sent_ - first - reply->rows_changed());
    return Status::OK();
  }

 private:
  Status StartCopy() {
    if (std::exchange(copying_, true)) return Status::OK();
    ARROW_RETURN_NOT_OK(target_.session.RunScript(Sql()));
    return target_.session.SendRows(binary_ ? kCopyHeader : "").status();
  }

  Target target_;
  bool binary_;
  bool copying_ = false;
  int64_t sent_ = 0;
  int64_t finished_ = 0;  // The rows of earlier COPYs.
};

// Runs one statement for each chunk, with an array for each column.
class ArrayLoader final : public Loader {
 public:
  ArrayLoader(const Target& target, std::string statement, bool stores_each_row)
      : target_(target), statement_(std::move(statement)), stores_each_row_(stores_each_row) {}

  std::string Sql() const override { return statement_; }

  std::unique_ptr<Encoder> MakeEncoder() const override {
    return postgres::MakeEncoder(Layout::kArrays, target_.columns, target_.rules.zone);
  }

  Status Send(const Chunk& chunk) override {
    ARROW_RETURN_NOT_OK(target_.session.Send(statement_, SplitArrays(chunk.bytes)));
    const int64_t first = std::exchange(sent_, sent_ + chunk.rows);
    // The server does not say which of a statement's rows it refused.
    ARROW_ASSIGN_OR_RAISE(
        const Reply reply,
        At(chunk.rows == 1 ? fmt::format("row {} of the input", sent_)
                           : fmt::format("among rows {} to {} of the input", first + 1, sent_),
           target_.session.LastReply()));
    if (stores_each_row_) target_.CountDiverted(chunk.rows - reply.rows_changed());
    return Status::OK();
  }

  Status Finish() override { return Status::OK(); }

 private:
  Target target_;
  std::string statement_;
  bool stores_each_row_;
  int64_t sent_ = 0;
};

class PostgresCalls final : public CallLoader {
 public:
  PostgresCalls(Session& session, const Table& procedure, std::span<const SqlColumn> columns,
                std::vector<std::string> types)
      : CallLoader(TheDialect(), columns, procedure.sql, std::move(types)), session_(session) {}

 private:
  Status RunScript(const std::string& script, int64_t& done) override {
    ARROW_RETURN_NOT_OK(session_.SendScript(script));
    for (;; ++done) {
      ARROW_ASSIGN_OR_RAISE(const Reply reply, session_.NextReply());
      if (!reply) return Status::OK();
    }
  }

  Session& session_;
};

// The parameters as a relation with the columns' names and types, and the rows' order.
std::string Unnested(std::span<const SqlColumn> columns) {
  std::vector<std::string> arrays;
  std::vector<std::string> values;
  for (const SqlColumn& column : columns) {
    const std::string& type = NativeOf(column).name;
    arrays.push_back(
        fmt::format("${}::{}[]", arrays.size() + 1, HasBinaryForm(column) ? type : "text"));
    values.push_back(
        fmt::format("{0}::{1} {2} AS {0}", Quoted(column.name), type, column.collate_clause));
  }
  return fmt::format(
      "(SELECT {}, ladle_line FROM unnest({}) WITH ORDINALITY AS sent({}, ladle_line)) AS typed",
      fmt::join(values, ", "), fmt::join(arrays, ", "), TheDialect().QuoteAll(columns));
}

// One statement may not meet a key twice, so only the last of equal keys is kept.
std::string UpsertSql(const Table& table, std::span<const SqlColumn> columns,
                      std::span<const SqlColumn> key) {
  std::vector<std::string> assignments;
  for (const SqlColumn& column : columns) {
    if (std::ranges::count(key, column.name, &SqlColumn::name) > 0) continue;
    assignments.push_back(fmt::format("{0} = excluded.{0}", Quoted(column.name)));
  }
  const Dialect& dialect = TheDialect();
  return fmt::format(
      "{0} SELECT {1} FROM (SELECT DISTINCT ON ({2}) * FROM {3} ORDER BY {2}, ladle_line DESC) "
      "AS latest ORDER BY ladle_line ON CONFLICT ({2}) DO {4}{5}",
      dialect.InsertInto(table, columns), dialect.QuoteAll(columns), dialect.QuoteAll(key),
      Unnested(columns), assignments.empty() ? "NOTHING" : "UPDATE SET ",
      fmt::join(assignments, ", "));
}

// ON CONFLICT first tries each row as a new one: it draws defaults, fires triggers and checks
// constraints for it. And DISTINCT would take NULL keys for equal.
bool SuitsOnConflict(const Table& table, std::span<const SqlColumn> columns,
                     std::span<const SqlColumn> key) {
  const Relation& relation = *RelationOf(table);
  const auto storable = std::ranges::count(table.columns, false, &SqlColumn::generated);
  return !relation.has_triggers && !relation.has_rules && std::ssize(columns) == storable &&
         std::ranges::none_of(key, &SqlColumn::nullable);
}

}  // namespace

Status CheckUnaltered(Session& session, const Table& loaded) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Relation> relation, FindRelation(session, loaded.sql));
  if (relation) {
    ARROW_ASSIGN_OR_RAISE(const Table now, DescribeTable(session, *relation, {}, Purpose::kLoad));
    const auto shape = [](const SqlColumn& column) {
      return std::tie(column.name, column.declared);
    };
    if (std::ranges::equal(now.columns, loaded.columns, {}, shape, shape)) return Status::OK();
  }
  return Transient(Error("table {} was altered as the load began; try again", loaded.name));
}

Status BeginLoad(Session& session, const Table& table, std::span<const SqlColumn> key) {
  // Whatever the default, an upsert must see the rows of the writers that it has waited for.
  ARROW_RETURN_NOT_OK(session.Run("BEGIN ISOLATION LEVEL READ COMMITTED"));
  const Relation& relation = *RelationOf(table);
  if (key.empty() || relation.sort == Relation::kForeign) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const bool indexed, HasUniqueIndex(session, relation, key));
  if (indexed) return Status::OK();
  const bool is_lockable =
      relation.sort != Relation::kView || session.version() >= kFirstWithViewLocks;
  ARROW_ASSIGN_OR_RAISE(const std::string locked,
                        is_lockable ? table.sql : TablesBeneath(session, table));
  if (locked.empty()) return Status::OK();
  return session.Run(fmt::format("LOCK {} IN SHARE ROW EXCLUSIVE MODE", locked)).status();
}

Result<std::unique_ptr<Loader>> StartInsert(Session& session, const Table& table,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) {
  const Target target = {session, table, columns, rules};
  if (const Relation* relation = RelationOf(table);
      relation != nullptr &&
      (!relation->is_table() || relation->has_rules || relation->row_security)) {
    const Dialect& dialect = TheDialect();
    return std::make_unique<ArrayLoader>(
        target,
        fmt::format("{} SELECT {} FROM {}", dialect.InsertInto(table, columns),
                    dialect.QuoteAll(columns), Unnested(columns)),
        /*stores_each_row=*/true);
  }
  return std::make_unique<CopyLoader>(target);
}

Result<std::unique_ptr<Loader>> StartUpsert(Session& session, const Table& table,
                                            std::span<const SqlColumn> columns,
                                            std::span<const SqlColumn> key, const Rules& rules) {
  if (!SuitsOnConflict(table, columns, key)) return nullptr;
  ARROW_ASSIGN_OR_RAISE(const bool indexed, HasUniqueIndex(session, *RelationOf(table), key));
  if (!indexed) return nullptr;
  return std::make_unique<ArrayLoader>(Target{session, table, columns, rules},
                                       UpsertSql(table, columns, key), /*stores_each_row=*/false);
}

Result<std::unique_ptr<Loader>> StartCalls(Session& session, const Table& procedure,
                                           std::span<const SqlColumn> columns) {
  ARROW_RETURN_NOT_OK(session.Run("BEGIN"));
  // A bare 1 would not be taken for a smallint.
  std::vector<std::string> types;
  for (const SqlColumn& column : columns) types.push_back(NativeOf(column).name);
  return std::make_unique<PostgresCalls>(session, procedure, columns, std::move(types));
}

}  // namespace ladle::postgres
