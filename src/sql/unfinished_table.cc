#include "sql/unfinished_table.h"

#include <random>
#include <tuple>

#include "base/interrupt.h"

namespace ladle {
namespace {

constexpr std::chrono::seconds kPatienceAfterInterrupt(20);

Status Drop(Connection& connection, const TableName& table) {
  return connection.Execute("DROP TABLE " + Qualified(connection.dialect(), table));
}

// Another user's may stay.
void DropAbandoned(Connection& connection, const std::string& schema) {
  for (const std::string& name :
       connection.ListTables(schema).ValueOr(std::vector<std::string>())) {
    if (!name.starts_with(kUnfinishedPrefix)) continue;
    const std::optional<Guard> guard = connection.dialect().definer().GuardOf({schema, name});
    if (guard && !connection.Query(guard->select_if_free).ValueOr(Rows()).empty())
      std::ignore = Drop(connection, {schema, name});
  }
}

}  // namespace

std::string UnfinishedTable::NewName() {
  // Oracle's names may have only 30 letters.
  std::random_device random;
  return fmt::format("{}{:08x}{:04x}", kUnfinishedPrefix, random(), random() & 0xFFFF);
}

Result<std::unique_ptr<UnfinishedTable>> UnfinishedTable::Create(const Connect& connect,
                                                                 std::unique_ptr<Connection> keeper,
                                                                 Blueprint blueprint,
                                                                 const std::stop_token& stop) {
  const std::optional<Guard> guard = keeper->dialect().definer().GuardOf(blueprint.name);
  if (guard) DropAbandoned(*keeper, blueprint.name.schema);
  ARROW_RETURN_NOT_OK(keeper->Begin());
  if (guard) ARROW_RETURN_NOT_OK(keeper->Execute(guard->take));
  if (!blueprint.hold.empty()) ARROW_RETURN_NOT_OK(keeper->Execute(blueprint.hold));

  auto table = std::make_unique<UnfinishedTable>(std::move(keeper), std::move(blueprint));
  ARROW_ASSIGN_OR_RAISE(table->dropper_, connect(Purpose::kLoad, stop));
  table->dropper_->Watch(table->give_up_.get_token());
  ARROW_RETURN_NOT_OK(table->dropper_->Execute(table->blueprint_.create));
  if (guard) {
    table->waiter_ = std::jthread([self = table.get(), script = guard->await_and_drop] {
      self->is_dropped_ = self->dropper_->ExecuteScript(script).ok();
    });
  }
  return table;
}

UnfinishedTable::~UnfinishedTable() {
  keeper_.reset();
  // If its connection has stalled, the server does not hear that the keeper has gone.
  const std::jthread timer([this](const std::stop_token& ended) {
    while (Pause(kPatienceAfterInterrupt, ended).ok()) {
      if (IsInterrupted()) give_up_.request_stop();
    }
  });
  if (waiter_.joinable()) waiter_.join();
  if (dropper_ && !is_finished_ && !is_dropped_) std::ignore = Drop(*dropper_, blueprint_.name);
}

Status UnfinishedTable::Finish(const std::function<Status()>& before_commit,
                               const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  // What cannot be undone is not interrupted.
  const bool is_undone = keeper_->dialect().definer().abilities().undoes_create;
  if (!is_undone) keeper_->Watch({});
  if (!is_undone && before_commit) ARROW_RETURN_NOT_OK(before_commit());
  for (const std::string& sql : blueprint_.finish) {
    const Status status = keeper_->Execute(sql);
    // A job that started over could add its rows to the table that it has just made.
    if (!is_undone && IsTransient(status)) {
      return Error(
          "it is unknown whether the table was published, so look before you try again: {}",
          status.message());
    }
    ARROW_RETURN_NOT_OK(status);
  }
  keeper_->Watch({});
  if (is_undone && before_commit) ARROW_RETURN_NOT_OK(before_commit());
  ARROW_RETURN_NOT_OK(keeper_->Commit());
  is_finished_ = true;
  return Status::OK();
}

}  // namespace ladle
