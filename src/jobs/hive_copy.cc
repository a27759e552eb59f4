// A Hive table as `copy` reads and writes it: by the columns' names, and with their true types.
#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "engine/retyping_sink.h"
#include "jobs/ends.h"
#include "jobs/hive_query.h"
#include "sql/dialect.h"

namespace ladle {
namespace {

// Gives the table's own columns, and not those of the Sink.
class OwnColumns final : public Source {
 public:
  OwnColumns(std::unique_ptr<Source> table, std::optional<Schema> columns)
      : table_(std::move(table)), columns_(std::move(columns)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    return table_->Pin({.readers = request.readers, .sink_schema = columns_, .stop = request.stop});
  }
  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    return table_->Read(split, std::move(stop));
  }
  Result<Parcel> Share(const Split& split) override { return table_->Share(split); }

 private:
  std::unique_ptr<Source> table_;
  std::optional<Schema> columns_;
};

std::string SelectOf(const HiveRows& rows) {
  std::vector<std::string> columns = rows.columns;
  for (std::string& name : columns) name = Enclosed(name, '`');
  if (columns.empty()) columns = {"*"};
  return fmt::format("SELECT {} FROM {} WHERE ({}\n)", fmt::join(columns, ", "),
                     Enclosed(rows.table.name, '`'), rows.where);
}

Result<Schema> ChosenColumns(const HiveRows& rows, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const auto table, Open(HiveInput{.table = rows.table}, attempt));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, table->Pin({.stop = attempt.stop}));
  const Schema& all = snapshot->schema();
  Schema chosen;
  for (const std::string& name : rows.columns) {
    const std::optional<size_t> index = FindColumn(all, name);
    if (!index) {
      return Error("--columns: {} has no column {}, only {}", snapshot->Name(), name,
                   fmt::join(all | std::views::transform(&Column::name), ", "));
    }
    chosen.push_back(all[*index]);
  }
  return chosen;
}

Status CheckEmpty(const HiveTable& name, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const auto table, Open(HiveInput{.table = name}, attempt));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, table->Pin({.stop = attempt.stop}));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Split> splits, snapshot->Divide(1));
  for (const Split& split : splits) {
    ARROW_ASSIGN_OR_RAISE(const auto reader, table->Read(split, attempt.stop));
    if (const Result<Batch> first = reader->Next(); first.ok() && *first == nullptr) continue;
    return Error("{} has rows already; say what to do with --mode append, replace or upsert",
                 snapshot->Name());
  }
  return Status::OK();
}

// A TINYINT(1) stays a number.
Result<Schema> TrueTypes(const Schema& rows) {
  Schema columns = rows;
  for (Column& column : columns) column.sqoop_kind.reset();
  return columns;
}

}  // namespace

Result<std::unique_ptr<Source>> Open(const HiveRows& rows, Attempt& attempt) {
  if (!rows.query.empty() || !rows.where.empty())
    return MakeHiveQuerySource(rows.table, rows.query.empty() ? SelectOf(rows) : rows.query,
                               attempt);
  std::optional<Schema> columns;
  if (!rows.columns.empty()) {
    ARROW_ASSIGN_OR_RAISE(columns, ChosenColumns(rows, attempt));
  }
  ARROW_ASSIGN_OR_RAISE(auto table, Open(HiveInput{.table = rows.table}, attempt));
  return std::make_unique<OwnColumns>(std::move(table), std::move(columns));
}

Result<std::unique_ptr<Sink>> Open(const HiveTarget& target, Attempt& attempt) {
  const HiveOutput output = {.table = target.table,
                             .manner = HiveOutput::Manner::kHCatalog,
                             .overwrite = target.mode == WriteMode::kReplace};
  // Others that would change the table wait from here on.
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Sink> sink, Open(output, attempt));
  ARROW_ASSIGN_OR_RAISE(const std::optional<Schema> existing, sink->DeclaredSchema(attempt.stop));
  if (existing && target.mode == WriteMode::kCreate)
    ARROW_RETURN_NOT_OK(CheckEmpty(target.table, attempt));
  // A merge fits its rows by itself.
  if (attempt.old_rows) return sink;
  return RetypeRows(std::move(sink), TrueTypes, attempt.rules);
}

}  // namespace ladle
