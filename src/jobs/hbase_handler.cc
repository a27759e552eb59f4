#include "jobs/hbase_handler.h"

#include <set>

#include "engine/parcel.h"
#include "engine/scratch_file.h"
#include "hbase/gateway.h"
#include "hbase/sink.h"
#include "hbase/source.h"
#include "hive/catalog/hbase_table.h"
#include "hive/embedded/storage_handler.h"
#include "jobs/hbase_gateway.h"
#include "jobs/hbase_values.h"

namespace ladle {
namespace {

using hive::embedded::CatalogContext;

// A Hive table in HBase's terms.
struct Mapped {
  hbase::Address address;
  hbase::TableSpec table;
  std::vector<HiveCells> columns;

  std::vector<std::string> Families() const {
    std::set<std::string> names;
    for (const hbase::Binding& binding : table.layout.bindings)
      names.emplace(hbase::FamilyOf(binding.cell));
    return {names.begin(), names.end()};
  }
};

Result<Mapped> Map(const CatalogContext& context, const hive::Table& table) {
  ARROW_ASSIGN_OR_RAISE(const hive::HBaseMapping mapping, hive::MappingOf(table));
  Mapped mapped = {.table = {.name = mapping.table}};
  for (size_t i = 0; const Column& column : SchemaOf(table.columns)) {
    ARROW_RETURN_NOT_OK(CheckTransferable(table, table.columns[i]));
    const auto& [cell, is_binary] = mapping.entries[i++];
    mapped.columns.push_back({column, is_binary});
    if (cell.empty()) {
      mapped.table.layout.key = {column.name};
    } else {
      mapped.table.layout.bindings.push_back({column.name, cell, column.type.kind == Kind::kMap});
    }
  }
  ARROW_ASSIGN_OR_RAISE(mapped.address,
                        FindGateway("", context.settings, context.file_systems.configuration()));
  return mapped;
}

class DecodingReader final : public Reader {
 public:
  DecodingReader(std::unique_ptr<Reader> cells, std::span<const HiveCells> columns,
                 const Schema& schema, const Rules& rules)
      : cells_(std::move(cells)), columns_(columns), schema_(ToArrow(schema)), rules_(rules) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, cells_->Next());
    if (batch == nullptr) return nullptr;
    std::vector<ColumnData> values = batch->column_data();
    for (size_t i = 0; i < values.size(); ++i) values[i] = columns_[i].Decode(values[i], rules_);
    return arrow::RecordBatch::Make(schema_, batch->num_rows(), std::move(values));
  }
  std::string Locate(int64_t row) override { return cells_->Locate(row); }

 private:
  std::unique_ptr<Reader> cells_;
  std::span<const HiveCells> columns_;
  std::shared_ptr<arrow::Schema> schema_;
  const Rules& rules_;
};

class DecodedSnapshot final : public Snapshot {
 public:
  DecodedSnapshot(std::unique_ptr<Snapshot> cells, Schema schema)
      : cells_(std::move(cells)), schema_(std::move(schema)) {}

  const Schema& schema() const override { return schema_; }
  Result<std::vector<Split>> Divide(int wanted) override { return cells_->Divide(wanted); }
  std::vector<std::string> Describe(const Split& split) const override {
    return cells_->Describe(split);
  }

 private:
  std::unique_ptr<Snapshot> cells_;
  Schema schema_;
};

struct DecodingReading {
  std::vector<HiveCells> columns;
  Schema schema;
  Rules rules;
  Parcel inner;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(auto cells, Unwrap<Reading>(inner, site, stop));
    return std::make_unique<DecodingReader>(std::move(cells), columns, schema, rules);
  }
};

class DecodingSource final : public Source {
 public:
  DecodingSource(const Mapped& mapped, Schema schema, const CatalogContext& context)
      : schema_(std::move(schema)), rules_(context.rules) {
    hbase::ScanSpec scan = {.table = mapped.table};
    for (const Column& column : schema_) {
      scan.columns.push_back(column.name);
      columns_.push_back(*std::ranges::find(
          mapped.columns, column.name, [](const HiveCells& cells) { return cells.column.name; }));
    }
    cells_ = hbase::MakeSource(mapped.address, std::move(scan),
                               ScratchFolder(context.settings.home), rules_);
  }

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_ASSIGN_OR_RAISE(auto cells,
                          cells_->Pin({.readers = request.readers, .stop = request.stop}));
    return std::make_unique<DecodedSnapshot>(std::move(cells), schema_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto cells, cells_->Read(split, std::move(stop)));
    return std::make_unique<DecodingReader>(std::move(cells), columns_, schema_, rules_);
  }

  Result<Parcel> Share(const Split& split) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, cells_->Share(split));
    return Wrap<Reading>(DecodingReading{columns_, schema_, rules_, std::move(inner)});
  }

 private:
  Schema schema_;
  Rules rules_;
  std::vector<HiveCells> columns_;
  std::unique_ptr<Source> cells_;
};

class Handler final : public hive::embedded::StorageHandler {
 public:
  Status Check(const CatalogContext& context, const hive::Table& table) const override {
    return Map(context, table).status();
  }

  Status Create(const CatalogContext& context, const hive::Table& table) const override {
    ARROW_ASSIGN_OR_RAISE(const Mapped mapped, Map(context, table));
    hbase::Gateway gateway(mapped.address, context.stop);
    const std::string& name = mapped.table.name;
    if (table.external) return gateway.Require(name, mapped.Families()).status();
    ARROW_ASSIGN_OR_RAISE(const auto present, gateway.FindFamilies(name));
    if (present) return Error("the HBase table {} exists already; use CREATE EXTERNAL TABLE", name);
    std::vector<hbase::Family> families;
    for (const std::string& family : mapped.Families()) families.push_back({family});
    return gateway.Create(name, families);
  }

  Status Drop(const CatalogContext& context, const hive::Table& table) const override {
    ARROW_ASSIGN_OR_RAISE(const Mapped mapped, Map(context, table));
    hbase::Gateway gateway(mapped.address, context.stop);
    ARROW_ASSIGN_OR_RAISE(const auto present, gateway.FindFamilies(mapped.table.name));
    if (!present) return Status::OK();
    ARROW_RETURN_NOT_OK(gateway.Disable(mapped.table.name));
    return gateway.Drop(mapped.table.name);
  }

  Result<std::unique_ptr<Source>> Read(const CatalogContext& context, const hive::Table& table,
                                       const Schema& columns) const override {
    ARROW_ASSIGN_OR_RAISE(const Mapped mapped, Map(context, table));
    return std::make_unique<DecodingSource>(mapped, columns, context);
  }

  Status Insert(const CatalogContext& context, const hive::Table& table,
                const std::function<Status(const Take&)>& produce) const override {
    ARROW_ASSIGN_OR_RAISE(const Mapped mapped, Map(context, table));
    Schema schema;
    for (const HiveCells& cells : mapped.columns)
      schema.push_back({.name = cells.column.name, .type = cells.EncodedType()});
    const auto sink = hbase::MakeSink(
        mapped.address, {.table = mapped.table, .manner = hbase::PutSpec::Manner::kHive},
        mapped.table.layout.key, ScratchFolder(context.settings.home), context.rules);
    Run run(context.journal);
    ARROW_ASSIGN_OR_RAISE(const Stage stage, sink->Prepare(schema, run, context.stop));
    ARROW_ASSIGN_OR_RAISE(const auto writer,
                          sink->Open(stage, /*split=*/0, /*attempt=*/0, context.stop));
    ARROW_RETURN_NOT_OK(produce([&, types = ToArrow(schema)](const arrow::RecordBatch& batch) {
      std::vector<ColumnData> cells = batch.column_data();
      for (size_t i = 0; i < cells.size(); ++i) cells[i] = mapped.columns[i].Encode(cells[i]);
      return writer->Write(*arrow::RecordBatch::Make(types, batch.num_rows(), std::move(cells)));
    }));
    ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer->Finish());
    return sink->Publish(stage, {&receipt, 1}, context.stop).status();
  }
};

}  // namespace

void HandHBaseToHive() {
  static const Handler kHandler;
  hive::embedded::SetHBaseHandler(kHandler);
}

}  // namespace ladle
