#include "sql/database.h"

#include <utility>

#include "engine/failures.h"
#include "sql/all_tables.h"
#include "sql/connection.h"
#include "sql/evolving_sink.h"
#include "sql/sink.h"
#include "sql/source.h"
#include "sql/target_sink.h"

namespace ladle {
namespace {

class ConnectingDatabase final : public Database {
 public:
  explicit ConnectingDatabase(Connect connect) : connect_(std::move(connect)) {}

  std::unique_ptr<Source> MakeSource(ReadSpec spec, Rules rules) override {
    return MakeSqlSource(connect_, std::move(spec), std::move(rules));
  }

  Result<PinnedTables> PinAll(const AllTablesSpec& spec, const Rules& rules,
                              std::stop_token stop) override {
    return PinAllTables(connect_, spec, rules, stop);
  }

  std::unique_ptr<Sink> MakeSink(LoadSpec spec, Rules rules) override {
    if (!spec.gained.empty()) return MakeEvolvingSink(connect_, std::move(spec), std::move(rules));
    return MakeSqlSink(connect_, std::move(spec), std::move(rules));
  }

  std::unique_ptr<Sink> MakeSink(TargetSpec spec, Origin& origin, Rules rules) override {
    return MakeTargetSink(connect_, std::move(spec), origin, std::move(rules));
  }

  Result<std::unique_ptr<Connection>> ConnectToLoad(std::stop_token stop) override {
    return connect_(Purpose::kLoad, std::move(stop));
  }

  Result<Parcel> Share(std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kList, std::move(stop)));
    return connection->ShareLogin();
  }

  Status Evaluate(const std::string& sql, ResultVisitor& visitor, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kEvaluate, stop));
    return connection->Evaluate(sql, visitor);
  }

  Result<std::vector<std::string>> ListTables(const std::string& schema) override {
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kList, {}));
    return connection->ListTables(schema);
  }

  Result<std::vector<std::string>> ListDatabases() override {
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kList, {}));
    return connection->ListDatabases();
  }

  Result<std::vector<std::string>> ListSchemas() override {
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kList, {}));
    return connection->ListSchemas();
  }

 private:
  Connect connect_;
};

}  // namespace

std::unique_ptr<Database> MakeDatabase(Connect connect) {
  return std::make_unique<ConnectingDatabase>(
      [connect = std::move(connect)](Purpose purpose,
                                     std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
        auto connection = connect(purpose, std::move(stop));
        if (connection.ok() || IsTransient(connection.status())) return connection;
        return Unreachable(connection.status());
      });
}

}  // namespace ladle
