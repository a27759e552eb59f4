#include "hive/embedded/table_sink.h"

#include <algorithm>
#include <utility>

#include <arrow/type.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "engine/drift.h"
#include "engine/parcel.h"
#include "files/orc/writer.h"
#include "fs/carried.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/layout.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/evolution.h"
#include "values/hive_delimiters.h"
#include "values/rejection.h"

namespace ladle::hive::embedded {
namespace {

bool HasHiveDelimitersAt(const arrow::RecordBatch& batch, int64_t row) {
  return std::ranges::any_of(batch.column_data(), [row](const ColumnData& column) {
    return column->type->id() == arrow::Type::STRING &&
           HasHiveDelimiters(ColumnView(*column).Bytes(row));
  });
}

class FittingWriter final : public Writer {
 public:
  FittingWriter(RowFitter fitter, std::unique_ptr<Writer> inner)
      : fitter_(std::move(fitter)), inner_(std::move(inner)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, fitter_.Apply(batch));
    const auto advise = [&](int64_t row) {
      return HasHiveDelimitersAt(*fitted, row) ? "or add --hive-drop-import-delims" : "";
    };
    return Within({.advice = advise}, [&] { return inner_->Write(*fitted); });
  }
  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  RowFitter fitter_;
  std::unique_ptr<Writer> inner_;
};

class IdleWriter final : public Writer {
 public:
  Status Write(const arrow::RecordBatch& /*batch*/) override { return Status::OK(); }
  Result<Receipt> Finish() override { return Receipt(); }
};

Result<std::unique_ptr<Writer>> OpenSplit(PartitionFiles& files, RowFitter fitter,
                                          std::optional<Grouping>& grouping,
                                          const std::string& base_name, int split, int attempt,
                                          const std::stop_token& stop) {
  if (attempt == kTrial) {
    ARROW_ASSIGN_OR_RAISE(auto trial, files.OpenTrial());
    return MakeFittingWriter(std::move(fitter), std::move(trial));
  }
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Writer> writer,
                        TableWriter::Open(files, fmt::format("{}-m-{:05}", base_name, split),
                                          fmt::format("{}.{}", split, attempt)));
  if (grouping) writer = GroupByKeys(*grouping, std::move(writer), stop);
  return MakeFittingWriter(std::move(fitter), std::move(writer));
}

class JoinedFiles final : public PartitionFiles {
 public:
  explicit JoinedFiles(const SharedFiles& shared)
      : PartitionFiles(shared.target, shared.most_partitions, shared.staging), shared_(shared) {}

  Result<TableFile> FileOf(const std::string& partition) override {
    const auto own = shared_.others.find(partition);
    return own == shared_.others.end() ? shared_.usual : own->second;
  }

 private:
  const SharedFiles& shared_;
};

struct TableWriting {
  SharedFitter fitter;
  SharedFiles files;
  std::string base_name;
  int writers = 1;

  Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& /*stage*/, int split,
                                             int attempt, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(RowFitter made, fitter.Make());
    auto& joined = site.Keep<JoinedFiles>(files);
    auto& grouping = site.Keep<std::optional<Grouping>>();
    if (joined.is_dynamic()) {
      grouping.emplace(made.schema(), files.target.table.columns.size(),
                       std::bind_front(&PartitionFiles::CheckCount, &joined), site.scratch,
                       writers);
    }
    return OpenSplit(joined, std::move(made), grouping, base_name, split, attempt, stop);
  }
};

}  // namespace

Result<std::optional<Table>> FindTarget(const CatalogContext& context, const TableLoad& load) {
  ARROW_RETURN_NOT_OK(context.RequireDatabase(context.DatabaseOf(load.name)));
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> found, context.FindTable(load.name));
  if (!found && !load.define) return context.NoSuchTable(load.name);
  if (found && load.if_exists == TableLoad::IfExists::kRefuse) {
    return Error("Table {} already exists; drop it, or leave out the flag that creates it",
                 found->FullName());
  }
  return found;
}

std::unique_ptr<Writer> MakeIdleWriter() { return std::make_unique<IdleWriter>(); }

std::unique_ptr<Writer> MakeFittingWriter(RowFitter fitter, std::unique_ptr<Writer> inner) {
  return std::make_unique<FittingWriter>(std::move(fitter), std::move(inner));
}

Result<std::optional<int>> MostWriters(const Table& table) {
  ARROW_ASSIGN_OR_RAISE(const Format format, FormatOf(table, table.storage));
  if (!std::holds_alternative<Orc>(format)) return std::nullopt;
  // zlib is Hive's default, and takes the most.
  return MostOrcWriters(table.columns.size(), Codec::kDeflate);
}

TableSink::TableSink(std::shared_ptr<CatalogSession> session, TableLoad load)
    : session_(std::move(session)), context_(session_->context()), load_(std::move(load)) {}

Result<std::unique_ptr<TableSink>> TableSink::Claim(std::shared_ptr<CatalogSession> session,
                                                    TableLoad load) {
  auto sink = std::make_unique<TableSink>(std::move(session), std::move(load));
  ARROW_RETURN_NOT_OK(sink->FindTable());
  return sink;
}

// Loads of different partitions go side by side. False if this one needs all of the table.
Result<bool> TableSink::ClaimPartition() {
  if (load_.partition.empty() || load_.if_exists == TableLoad::IfExists::kReplace || load_.evolves)
    return false;
  ARROW_ASSIGN_OR_RAISE(change_, Change::ToTable(context_, load_.name, Change::Extent::kRows));
  ARROW_ASSIGN_OR_RAISE(found_, FindTarget(context_, load_));
  if (!found_) return false;
  const Result<KeyValues> keys = SpellKeys(*found_, load_.partition, context_.rules);
  if (!keys.ok() || LacksValues(*keys)) return false;
  ARROW_RETURN_NOT_OK(
      change_->Claim({found_->FullName(), std::vector{PartitionWith(*found_, *keys)}}));
  return true;
}

Status TableSink::FindTable() {
  ARROW_ASSIGN_OR_RAISE(const bool has_partition, ClaimPartition());
  if (!has_partition) {
    change_.reset();
    context_.catalog.Forget();
    ARROW_ASSIGN_OR_RAISE(change_, Change::ToTable(context_, load_.name));
    ARROW_ASSIGN_OR_RAISE(found_, FindTarget(context_, load_));
  }
  target_.is_new = !found_ || load_.if_exists == TableLoad::IfExists::kReplace;
  if (!found_ || (load_.only_defines && !target_.is_new)) return Status::OK();
  return context_.CheckTable(*found_, target_.is_new ? Access::kAlter : Access::kWrite);
}

Result<std::optional<Storage>> TableSink::FindPresent() const {
  if (target_.is_new) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const KeyValues keys, SpellKeys(*found_, load_.partition, context_.rules));
  if (LacksValues(keys)) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(Place place, PlaceNamed(context_, *found_, PartitionWith(*found_, keys)));
  if (place.is_new) return std::nullopt;
  return std::move(place.partition.storage);
}

Result<RowFitter> TableSink::FitAhead(const Schema& rows) {
  ARROW_RETURN_NOT_OK(ChooseTable(rows));
  Result<RowFitter> fitter = MakeFitter(rows);
  load_.fitting = {};
  return fitter;
}

Result<std::optional<Schema>> TableSink::DeclaredSchema(std::stop_token /*stop*/) {
  if (target_.is_new) return std::nullopt;
  return SchemaOf(found_->columns);
}

Status TableSink::ChooseTable(const Schema& rows) {
  if (std::exchange(is_chosen_, true)) return Status::OK();
  if (target_.is_new) {
    ARROW_ASSIGN_OR_RAISE(CreateTable statement, load_.define(rows));
    statement.name = load_.name;
    if (statement.buckets.count > 0 && !load_.only_defines)
      return context_.Beyond(
          Error("an import cannot fill buckets; import into another table, and INSERT from that"));
    ARROW_ASSIGN_OR_RAISE(target_.table, DefineTable(context_, statement));
    if (IsInHBase(target_.table))
      return Error("an import cannot create a Hive table in HBase; use --hbase-table");
  } else {
    target_.table = *found_;
  }
  if (load_.only_defines) return Status::OK();
  target_.style = load_.style;
  ARROW_ASSIGN_OR_RAISE(target_.keys, SpellKeys(target_.table, load_.partition, context_.rules));
  if (!target_.is_new) {
    ARROW_ASSIGN_OR_RAISE(const Evolution evolution, SettleColumns(context_, rows, load_, target_));
    ARROW_ASSIGN_OR_RAISE(alterations_, evolution.Statements(target_.table));
    ARROW_RETURN_NOT_OK(Evolve(context_, load_.name, evolution, *change_));
    gained_ = NamesOf(evolution.added);
  }
  ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(rows));
  target_.origins = fitter.Origins();
  return Status::OK();
}

Result<RowFitter> TableSink::MakeFitter(const Schema& rows) const {
  return RowFitter::Make(rows, target_, load_.fitting, context_.RulesFor(target_.table));
}

Result<Stage> TableSink::Prepare(const Schema& schema, Run& run, std::stop_token /*stop*/) {
  change_->Join(run);
  ARROW_RETURN_NOT_OK(ChooseTable(schema));
  const Table& table = target_.table;
  if (target_.is_new) {
    if (found_) ARROW_RETURN_NOT_OK(DropInFavourOf(context_, *found_, table, *change_));
    ARROW_RETURN_NOT_OK(AddTable(context_, table, *change_));
  }
  Stage stage = {run.id(), table.storage.location, schema};
  if (load_.only_defines) return stage;
  if (settle_) ARROW_RETURN_NOT_OK(settle_(target_, *change_));
  ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(schema));
  stage.intention = {.target = Intent(), .columns = fitter.wanted(), .statements = alterations_};
  ARROW_ASSIGN_OR_RAISE(stage.most_writers, MostWriters(table));

  TableTarget written = target_;
  // A check must refuse each row as it comes, so it sends them all to one partition.
  for (auto& key : written.keys) {
    if (run.is_rehearsal() && !key) key = kDefaultPartition;
  }
  ARROW_ASSIGN_OR_RAISE(files_, TableFiles::Begin(context_, *change_, std::move(written)));
  // Which partitions the rows make, and what formats those have, is not known beforehand.
  stage.staging = files_->is_dynamic() ? Stage::Staging::kApart : Stage::Staging::kLasting;
  ARROW_ASSIGN_OR_RAISE(const std::optional<Storage> present, FindPresent());
  stage.layout = LayoutOf(table, present && !target_.overwrite ? *present : table.storage);
  if (files_->is_dynamic()) {
    grouping_.emplace(fitter.schema(), table.columns.size(),
                      std::bind_front(&TableFiles::CheckCount, files_.get()),
                      context_.settings.home, load_.writers);
  }
  return stage;
}

std::string TableSink::Intent() const {
  const Table& table = target_.table;
  std::vector<std::string> keys;
  keys.reserve(target_.keys.size());
  for (size_t i = 0; i < target_.keys.size(); ++i) {
    keys.push_back(table.partition_keys[i].name +
                   (target_.keys[i] ? " = " + Shown(*target_.keys[i]) : " of each row"));
  }
  const std::string_view fate = !found_             ? "it is created"
                                : target_.is_new    ? "it is dropped and created"
                                : target_.overwrite ? "its rows are replaced"
                                                    : "the rows are added";
  return fmt::format("Hive table {} at {}{}{}: {}", table.FullName(), table.storage.location,
                     keys.empty() ? "" : ", partition ", fmt::join(keys, ", "), fate);
}

Result<std::unique_ptr<Writer>> TableSink::Open(const Stage& stage, int split, int attempt,
                                                std::stop_token stop) {
  if (load_.only_defines) return MakeIdleWriter();
  ARROW_ASSIGN_OR_RAISE(RowFitter fitter, MakeFitter(stage.schema));
  return OpenSplit(*files_, std::move(fitter), grouping_, load_.base_name, split, attempt, stop);
}

Result<Parcel> TableSink::Share(const Stage& stage) {
  ARROW_ASSIGN_OR_RAISE(const RowFitter fitter, MakeFitter(stage.schema));
  ARROW_ASSIGN_OR_RAISE(SharedFiles files, files_->Share());
  return Wrap<Writing>(
      TableWriting{fitter.Share(), std::move(files), load_.base_name, load_.writers});
}

std::vector<std::string> TableSink::StagedFiles(const Receipt& receipt) const {
  return files_->StagedFiles(receipt);
}

Result<std::vector<Step>> TableSink::Publish(const Stage& /*stage*/,
                                             std::span<const Receipt> receipts,
                                             std::stop_token /*stop*/) {
  Summary& summary = *context_.rules.summary;
  const std::string name = target_.table.FullName();
  if (target_.is_new) summary.Note("Created the table " + name);
  NoteGained(gained_, name, summary);
  if (!load_.only_defines) {
    ARROW_ASSIGN_OR_RAISE(std::string report, files_->Deliver(receipts));
    summary.Note(std::move(report));
  } else if (!target_.is_new) {
    summary.Note(fmt::format("The table {} exists already, and stays as it is", name));
  }
  return change_->TakeSteps();
}

}  // namespace ladle::hive::embedded
