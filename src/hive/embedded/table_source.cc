#include "hive/embedded/table_source.h"

#include <algorithm>
#include <utility>

#include <arrow/array/util.h>
#include <fmt/ranges.h>

#include "engine/parcel.h"
#include "files/directory.h"
#include "hive/catalog/access.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/layout.h"
#include "hive/catalog/partition_name.h"
#include "hive/embedded/delegate.h"
#include "hive/embedded/evolution.h"
#include "hive/embedded/server_source.h"
#include "hive/embedded/storage_handler.h"
#include "values/conversion.h"
#include "values/parser.h"
#include "values/rejection.h"

namespace ladle::hive::embedded {
namespace {

// Where the columns of the result come from.
struct Selection {
  std::vector<size_t> fields;  // Among the table's columns and then its keys.
  size_t first_key = 0;
  Schema stored;  // As the table declares them.
  Schema given;
  Rules rules;
};

// One partition, or a table without keys.
struct Part {
  std::vector<std::string> keys;
  size_t column_count = 0;  // The table has gained any others since.
  std::string layout;
  std::unique_ptr<Source> files;
  std::unique_ptr<Snapshot> snapshot;
};

Result<Selection> Select(const Table& table, const std::optional<Schema>& wanted, Rules rules) {
  const std::vector<Field> all = FieldsToFill(table, KeyValues(table.partition_keys.size()));
  const Schema fields = SchemaOf(all);
  Selection selection = {.first_key = table.columns.size(),
                         .given = wanted.value_or(fields),
                         .rules = std::move(rules)};
  for (const Column& column : selection.given) {
    const std::optional<size_t> index = FindColumn(fields, column.name);
    if (!index) {
      return Error("{} has no column {}, only {}; list those to fill with --columns",
                   table.FullName(), column.name, fmt::join(NamesOf(all), ", "));
    }
    ARROW_RETURN_NOT_OK(CheckTransferable(table, all[*index]));
    selection.fields.push_back(*index);
    selection.stored.push_back(fields[*index]);
  }
  ARROW_RETURN_NOT_OK(Conversion::Make(selection.stored, selection.given, selection.rules));
  return selection;
}

Result<std::vector<Partition>> PartitionsWith(Catalog& catalog, const Table& table,
                                              const KeyValues& keys) {
  if (keys.empty()) return std::vector<Partition>{{.storage = table.storage}};
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, catalog.ListPartitions(table));
  std::erase_if(names, [&](const std::string& name) {
    return !std::ranges::equal(keys, PartitionValues(name), [](const auto& key, const auto& value) {
      return !key || *key == value;
    });
  });
  return catalog.FindPartitions(table, names);
}

// How many of `columns` the lines of a file have: all, unless its first ones suit one of the
// `earlier` widths better. Each line is then held to that, so that a cut one is still refused.
size_t WidthOf(const DataFile& file, const Format& format, const Schema& columns,
               std::span<const size_t> earlier) {
  size_t best = columns.size();
  if (!std::holds_alternative<HiveText>(format) || file.size == 0) return best;
  const auto count_refused = [&](size_t width) {
    Rejections rejections;
    const Schema first(columns.begin(), columns.begin() + static_cast<ptrdiff_t>(width));
    const auto reader = OpenFileReader({file, 0, file.size}, format, first, {}, Rules());
    return reader.ok() && (*reader)->Next().ok() ? rejections.rows() : 0;
  };
  int64_t fewest = count_refused(best);
  for (const size_t width : earlier) {
    if (fewest == 0 || width >= columns.size()) continue;
    if (const int64_t refused = count_refused(width); refused < fewest) {
      fewest = refused;
      best = width;
    }
  }
  return best;
}

// Adds the keys to the columns of a partition's files.
class PartReader final : public Reader {
 public:
  PartReader(const Selection& selection, const Part& part, Conversion conversion,
             std::unique_ptr<Reader> files)
      : selection_(selection),
        part_(part),
        schema_(ToArrow(selection.stored)),
        conversion_(std::move(conversion)),
        files_(std::move(files)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch read, files_->Next());
    if (read == nullptr) return nullptr;
    std::vector<ColumnData> columns(selection_.fields.size());
    for (size_t i = 0, next = 0; i < columns.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(columns[i], selection_.fields[i] < part_.column_count
                                            ? read->column_data()[next++]
                                            : Supply(i, read->num_rows()));
    }
    return conversion_.Apply(
        *arrow::RecordBatch::Make(schema_, read->num_rows(), std::move(columns)));
  }

  std::string Locate(int64_t row) override { return files_->Locate(row); }

 private:
  Result<ColumnData> Supply(size_t column, int64_t rows) const {
    if (selection_.fields[column] < selection_.first_key) {
      ARROW_ASSIGN_OR_RAISE(const auto nulls,
                            arrow::MakeArrayOfNull(schema_->fields()[column]->type(), rows));
      return nulls->data();
    }
    const std::string_view text = part_.keys[selection_.fields[column] - selection_.first_key];
    const std::vector fields(rows, text == kDefaultPartition ? std::string_view() : text);
    return ColumnParser(selection_.stored[column], selection_.rules).Parse(fields);
  }

  const Selection& selection_;
  const Part& part_;
  std::shared_ptr<arrow::Schema> schema_;
  Conversion conversion_;
  std::unique_ptr<Reader> files_;
};

Result<std::unique_ptr<Reader>> ReadPart(const Selection& selection, const Part& part,
                                         Result<std::unique_ptr<Reader>> files) {
  ARROW_ASSIGN_OR_RAISE(Conversion conversion,
                        Conversion::Make(selection.stored, selection.given, selection.rules,
                                         Conversion::kChangedColumns));
  ARROW_RETURN_NOT_OK(files);
  return std::make_unique<PartReader>(selection, part, std::move(conversion), *std::move(files));
}

struct PartReading {
  Selection selection;
  Part part;  // With no files of its own.
  Parcel files;

  auto Fields() { return std::tie(selection, part.keys, part.column_count, files); }

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    return ReadPart(selection, part, Unwrap<Reading>(files, site, stop));
  }
};

// A split is one of a part's, and has that part's index for its snapshot.
class TableSnapshot final : public Snapshot {
 public:
  TableSnapshot(std::string name, const Schema& schema, std::span<const Part> parts)
      : name_(std::move(name)), schema_(schema), parts_(parts) {}

  const Schema& schema() const override { return schema_; }

  Result<std::vector<Split>> Divide(int wanted) override {
    std::vector<Split> splits;
    for (size_t part = 0; part < parts_.size(); ++part) {
      ARROW_ASSIGN_OR_RAISE(std::vector<Split> own, parts_[part].snapshot->Divide(wanted));
      for (Split& split : own) {
        splits.push_back({static_cast<int>(splits.size()), std::to_string(part),
                          std::move(split.ranges), split.is_repeatable});
      }
    }
    return splits;
  }

  std::optional<int> most_readers() const override {
    std::optional<int> most;
    for (const Part& part : parts_) {
      const std::optional<int> own = part.snapshot->most_readers();
      if (own && (!most || own < most)) most = own;
    }
    return most;
  }

  std::optional<int64_t> EstimateRows() override {
    return parts_.size() == 1 ? parts_[0].snapshot->EstimateRows() : std::nullopt;
  }

  Bookmark Mark() const override {
    Bookmark mark;
    for (const Part& part : parts_) {
      Bookmark own = part.snapshot->Mark();
      if (!own.obstacle.empty()) return own;
      mark.input += part.layout + own.input;
    }
    return mark;
  }

  std::string Name() const override { return "Hive table " + name_; }

  std::vector<std::string> Describe(const Split& split) const override {
    return parts_[std::stoul(split.snapshot)].snapshot->Describe(split);
  }

 private:
  std::string name_;
  const Schema& schema_;
  std::span<const Part> parts_;
};

class TableSource final : public Source {
 public:
  TableSource(std::shared_ptr<CatalogSession> session, TableName name, TypedKeys partition,
              std::optional<std::string> null_non_string)
      : session_(std::move(session)),
        name_(std::move(name)),
        partition_(std::move(partition)),
        null_non_string_(std::move(null_non_string)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    const CatalogContext& context = session_->context();
    ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(context.journal));
    ARROW_RETURN_NOT_OK(context.RequireDatabase(context.DatabaseOf(name_)));
    ARROW_ASSIGN_OR_RAISE(const std::optional<Table> table, context.FindTable(name_));
    if (!table) return context.NoSuchTable(name_);
    const Status readable = CheckRows(context, *table, Access::kRead);
    const bool has_delegate = HasDelegate(context);
    if (!has_delegate || !NeedsServer(readable)) ARROW_RETURN_NOT_OK(readable);
    ARROW_ASSIGN_OR_RAISE(selection_,
                          Select(*table, request.sink_schema, context.RulesFor(*table)));
    ARROW_ASSIGN_OR_RAISE(const KeyValues keys, SpellKeys(*table, partition_, context.rules));
    Status added = readable.ok() ? AddParts(*table, keys, request) : readable;
    if (has_delegate && NeedsServer(added)) added = UseServer(*table, keys, request);
    ARROW_RETURN_NOT_OK(added);
    return std::make_unique<TableSnapshot>(table->FullName(), selection_.given, parts_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const Part& part = parts_[std::stoul(split.snapshot)];
    return ReadPart(selection_, part, part.files->Read(split, stop));
  }

  Result<Parcel> Share(const Split& split) override {
    const Part& part = parts_[std::stoul(split.snapshot)];
    ARROW_ASSIGN_OR_RAISE(Parcel files, part.files->Share(split));
    return Wrap<Reading>(PartReading{
        selection_, {.keys = part.keys, .column_count = part.column_count}, std::move(files)});
  }

 private:
  Status AddParts(const Table& table, const KeyValues& keys, const PinRequest& request) {
    const CatalogContext& context = session_->context();
    if (IsInHBase(table)) {
      Part& part = parts_.emplace_back();
      part.column_count = table.columns.size();
      ARROW_ASSIGN_OR_RAISE(part.files, HBaseHandler().Read(context, table, selection_.stored));
      return part.files->Pin(request).Value(&part.snapshot);
    }
    ARROW_ASSIGN_OR_RAISE(const auto partitions, PartitionsWith(context.catalog, table, keys));
    if (partitions.empty() && !partition_.empty()) {
      context.rules.summary->Note(
          fmt::format("No partition of {} has the values that were given", table.FullName()));
    }
    ARROW_ASSIGN_OR_RAISE(const auto listings, FilesIn(context, partitions));
    for (size_t i = 0; i < partitions.size(); ++i) {
      ARROW_RETURN_NOT_OK(AddPart(table, partitions[i], listings[i], request));
    }
    // A Sink needs one split at least.
    if (parts_.empty()) ARROW_RETURN_NOT_OK(AddFiles(table.columns, {}, HiveText(), request));
    return Status::OK();
  }

  // Its one part has the keys among its columns.
  Status UseServer(const Table& table, const KeyValues& keys, const PinRequest& request) {
    for (const Column& column : selection_.stored) {
      if (!IsNested(column.type.kind)) continue;
      return Error("the column {} is {}, which cannot be exported; leave it out with --columns",
                   column.name, ToString(column.type));
    }
    const CatalogContext& context = session_->context();
    context.rules.summary->Note(table.FullName() + " is read through HiveServer2");
    parts_.clear();
    Part& part = parts_.emplace_back();
    part.column_count = table.columns.size() + keys.size();
    part.files = MakeServerSource(context, table, keys, selection_.stored);
    return part.files->Pin(request).Value(&part.snapshot);
  }

  Status AddPart(const Table& table, const Partition& partition, const std::vector<DataFile>& files,
                 const PinRequest& request) {
    ARROW_ASSIGN_OR_RAISE(Format format, FormatToRead(session_->context(), table, partition));
    auto* columnar = std::get_if<RcFile>(&format);
    if (auto* text = columnar != nullptr ? &columnar->text : std::get_if<HiveText>(&format)) {
      text->strict = true;
      text->null_non_string = null_non_string_;
    }
    if (files.empty()) return Status::OK();
    // Refuses those that were cut to nothing. The table says what format the others have.
    std::vector<DataFile> empty = files;
    std::erase_if(empty, [](const DataFile& file) { return file.size != 0; });
    ARROW_RETURN_NOT_OK(DetectFormat(empty, format));
    const auto& columns = partition.columns.empty() ? table.columns : partition.columns;
    for (size_t i = 0; i < std::min(columns.size(), table.columns.size()); ++i) {
      if (columns[i].type == table.columns[i].type) continue;
      return LeaveToServer(fmt::format("the partition {} of {} has the column {} as {}",
                                       partition.name, table.FullName(), columns[i].name,
                                       columns[i].TypeText()));
    }
    std::map<size_t, std::vector<DataFile>> by_width;
    const std::vector<size_t> earlier = EarlierWidths(table);
    for (const DataFile& file : files)
      by_width[earlier.empty() ? columns.size() : WidthOf(file, format, SchemaOf(columns), earlier)]
          .push_back(file);
    for (const auto& [width, alike] : by_width) {
      std::vector<Field> own = columns;
      own.resize(width);
      ARROW_RETURN_NOT_OK(AddFiles(own, alike, format, request));
      parts_.back().layout =
          fmt::format("the definition of {}\t{} {}\n", partition.storage.location, partition.name,
                      LayoutOf(table, partition.storage));
      if (!partition.name.empty()) parts_.back().keys = PartitionValues(partition.name);
    }
    return Status::OK();
  }

  Status AddFiles(const std::vector<Field>& columns, const std::vector<DataFile>& files,
                  Format format, PinRequest request) {
    Part& part = parts_.emplace_back();
    part.column_count = std::min(columns.size(), selection_.first_key);
    std::vector<int> wanted;
    for (const size_t field : selection_.fields) {
      if (field < part.column_count) wanted.push_back(static_cast<int>(field));
    }
    part.files = MakeFilesSource(files, std::move(format), selection_.rules, std::move(wanted));
    request.sink_schema = SchemaOf(columns);
    return part.files->Pin(request).Value(&part.snapshot);
  }

  std::shared_ptr<CatalogSession> session_;
  TableName name_;
  TypedKeys partition_;
  std::optional<std::string> null_non_string_;
  Selection selection_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Source> MakeTableSource(std::shared_ptr<CatalogSession> session, TableName name,
                                        TypedKeys partition,
                                        std::optional<std::string> null_non_string) {
  return std::make_unique<TableSource>(std::move(session), std::move(name), std::move(partition),
                                       std::move(null_non_string));
}

}  // namespace ladle::hive::embedded
