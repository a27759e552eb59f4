#include "sqoop2/load_record.h"

#include "jobs/databases.h"

namespace ladle::sqoop2 {

using Json = nlohmann::json;

Status LoadRecord::Begin(const TableName& target, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const auto connection, Connect(stop));
  witness_ = Witness::For(*connection, target);
  if (!witness_.table.name.empty()) ARROW_RETURN_NOT_OK(Write({}, ""));
  return witness_.Summon(*connection).Value(&can_sign_);
}

Status LoadRecord::MarkUnsure(Connection& connection, const Step& save,
                              const std::string& last_value) {
  if (can_sign_) ARROW_RETURN_NOT_OK(witness_.Sign(connection));
  return Write(save, last_value);
}

Result<std::optional<bool>> LoadRecord::Settle(const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        workspace_.store->Query("SELECT last_load, unsure_value FROM sqoop2_jobs "
                                                "WHERE id = ? AND last_load IS NOT NULL",
                                                {job_}));
  if (rows.empty()) return std::nullopt;
  const Json record = Json::from_cbor(rows[0][0]);
  const Witness witness = {{record.at("schema"), record.at("table")}, record.at("signature")};
  std::optional<bool> was_committed;
  if (!rows[0][1].empty()) {
    ARROW_ASSIGN_OR_RAISE(const auto connection, Connect(stop));
    ARROW_ASSIGN_OR_RAISE(was_committed, witness.SawCommit(*connection));
    if (!was_committed) return std::nullopt;
    ARROW_RETURN_NOT_OK(
        *was_committed ? Run(workspace_.journal).Commit({{record.at("kind"), record.at("detail")}})
                       : Change("unsure_value = NULL"));
  }
  const auto clear_up = [&]() -> Status {
    if (!witness.table.name.empty()) {
      ARROW_ASSIGN_OR_RAISE(const auto connection, Connect(stop));
      ARROW_RETURN_NOT_OK(witness.Dismiss(*connection));
    }
    return Change("last_load = NULL");
  };
  std::ignore = clear_up();  // The next run tries again.
  return was_committed;
}

Result<std::unique_ptr<Connection>> LoadRecord::Connect(const std::stop_token& stop) {
  if (!database_) ARROW_RETURN_NOT_OK(OpenDatabase(login_).Value(&database_));
  return database_->ConnectToLoad(stop);
}

Status LoadRecord::Write(const Step& save, const std::string& unsure_value) {
  std::string record;
  Json::to_cbor({{"schema", witness_.table.schema},
                 {"table", witness_.table.name},
                 {"signature", witness_.signature},
                 {"kind", save.kind},
                 {"detail", save.detail}},
                record);
  Store& store = *workspace_.store;
  return store.Transact([&] {
    return store.Execute(
        "UPDATE sqoop2_jobs SET last_load = CAST(? AS BLOB), unsure_value = NULLIF(?, '') "
        "WHERE id = ?",
        {record, unsure_value, job_});
  });
}

Status LoadRecord::Change(std::string_view assignment) {
  Store& store = *workspace_.store;
  return store.Transact([&] {
    return store.Execute(fmt::format("UPDATE sqoop2_jobs SET {} WHERE id = ?", assignment), {job_});
  });
}

}  // namespace ladle::sqoop2
