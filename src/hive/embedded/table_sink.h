// A table of the catalog as a Sink. Its files and its definition change in the job's one commit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "engine/grouping_writer.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/change.h"
#include "hive/embedded/key_texts.h"
#include "hive/embedded/row_fitter.h"
#include "hive/embedded/table_writer.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

struct TableLoad {
  enum class IfExists { kUse, kRefuse, kReplace };

  TableName name;
  IfExists if_exists = IfExists::kUse;
  // Describes a table for such rows, all but its name. If it is empty, the table must exist.
  std::function<Result<CreateTable>(const Schema& rows)> define;
  // What each of the rows' columns would be in such a table. May be empty, unless it `evolves`.
  std::function<Result<std::vector<ColumnDefinition>>(const Schema& rows)> columns_for = {};
  bool evolves = false;  // Whether a table that exists gains the columns that it lacks.
  // Whether to create the table and no more. There must be no rows.
  bool only_defines = false;
  TypedKeys partition;
  Fitting fitting;
  FileStyle style;
  // Split 3 is written to `base_name`-m-00003.
  std::string base_name = "part";
  int writers = 1;  // The most that will be open at once.
};

// The table of that name, if there is one. Refuses what `load` cannot do with it, or without it.
Result<std::optional<Table>> FindTarget(const CatalogContext& context, const TableLoad& load);

// For a load that only defines its table. The engine notices if it was given rows.
std::unique_ptr<Writer> MakeIdleWriter();

// Fits rows, and hands them to `inner`.
std::unique_ptr<Writer> MakeFittingWriter(RowFitter fitter, std::unique_ptr<Writer> inner);

// As in Stage.
Result<std::optional<int>> MostWriters(const Table& table);

// Others that would change the table wait until it is destroyed.
class TableSink final : public Sink {
 public:
  // Waits for its turn.
  static Result<std::unique_ptr<TableSink>> Claim(std::shared_ptr<CatalogSession> session,
                                                  TableLoad load);

  // Where the rows will join or replace others. Nothing if that is new, or depends on the rows.
  Result<std::optional<Storage>> FindPresent() const;

  // `settle` has the last word on the target, such as whether it is overwritten.
  using Settle = std::function<Status(TableTarget&, Change&)>;
  void SettleWith(Settle settle) { settle_ = std::move(settle); }

  // For a caller that fits such rows itself, such as to merge them with the table's. From then on
  // the Sink takes just the table's columns.
  Result<RowFitter> FitAhead(const Schema& rows);

  // The table's columns after that, and how many of them it has just gained.
  Schema columns() const { return SchemaOf(target_.table.columns); }
  size_t gained() const { return gained_.size(); }

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token stop) override;
  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override;
  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override;
  Result<Parcel> Share(const Stage& stage) override;
  std::vector<std::string> StagedFiles(const Receipt& receipt) const override;
  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override;

  TableSink(std::shared_ptr<CatalogSession> session, TableLoad load);

 private:
  Result<bool> ClaimPartition();
  Status FindTable();
  Status ChooseTable(const Schema& rows);
  Result<RowFitter> MakeFitter(const Schema& rows) const;
  std::string Intent() const;

  std::shared_ptr<CatalogSession> session_;
  const CatalogContext& context_;
  TableLoad load_;
  Settle settle_;
  std::unique_ptr<Change> change_;
  std::optional<Table> found_;
  TableTarget target_;
  bool is_chosen_ = false;
  std::vector<std::string> gained_;
  std::vector<std::string> alterations_;
  std::unique_ptr<TableFiles> files_;
  std::optional<Grouping> grouping_;
};

}  // namespace ladle::hive::embedded
