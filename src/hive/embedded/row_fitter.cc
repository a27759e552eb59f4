#include "hive/embedded/row_fitter.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <arrow/array.h>
#include <arrow/array/util.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/catalog/partition_name.h"
#include "hive/embedded/key_texts.h"
#include "values/hive_delimiters.h"
#include "values/numbers.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle::hive::embedded {
namespace {

using Sources = std::vector<std::optional<size_t>>;

std::string Listed(const Schema& columns) {
  return fmt::to_string(fmt::join(columns | std::views::transform(&Column::name), ", "));
}

Status CheckOrder(const Schema& rows, const Table& table) {
  const Schema columns = SchemaOf(table.columns);
  std::vector<size_t> shared;
  for (const Column& column : rows) {
    if (const auto index = FindColumn(columns, column.name)) shared.push_back(*index);
  }
  if (rows.size() == columns.size() && std::ranges::is_sorted(shared)) return Status::OK();
  const bool are_same = rows.size() == columns.size() && shared.size() == rows.size();
  return Error(
      "the rows have the columns {}, but {} has {}; list those that it takes, in its order, with "
      "--columns or in a --query{}",
      Listed(rows), table.FullName(), Listed(columns),
      are_same ? ", or match them by name with --evolve" : "");
}

Result<Sources> MatchByPosition(const Schema& rows, const TableTarget& target) {
  const Table& table = target.table;
  if (LacksValues(target.keys)) {
    return Error(
        "{} is partitioned by {}; give --hive-partition-key and --hive-partition-value, or use "
        "--hcatalog-table, which takes several keys and finds their values in the rows",
        table.FullName(), Listed(SchemaOf(table.partition_keys)));
  }
  ARROW_RETURN_NOT_OK(CheckOrder(rows, table));
  Sources sources(rows.size() + target.keys.size());
  for (size_t i = 0; i < rows.size(); ++i) sources[i] = i;
  return sources;
}

Result<Sources> MatchByName(const Schema& rows, const Schema& fields, const TableTarget& target) {
  const Table& table = target.table;
  Sources sources(fields.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::optional<size_t> field = FindColumn(fields, rows[i].name);
    if (!field) {
      return Error(
          "{} has no column {}, only {}; leave it out with --columns, or rename it in a --query",
          table.FullName(), rows[i].name, Listed(fields));
    }
    if (std::exchange(sources[*field], i)) {
      return Error("two columns are named {}; rename one in a --query", fields[*field].name);
    }
  }
  for (size_t key = 0; key < target.keys.size(); ++key) {
    ARROW_RETURN_NOT_OK(CheckSpellable(table.partition_keys[key]));
    if (target.keys[key] || sources[table.columns.size() + key]) continue;
    return Error(
        "the partition key {} of {} is not among the columns; import it, or give it a value with "
        "--hcatalog-partition-keys and --hcatalog-partition-values",
        table.partition_keys[key].name, table.FullName());
  }
  return sources;
}

// `rewrite(bytes, row, builder)` sets each row that is not NULL.
template <typename RewriteOne>
ColumnData EachText(const ColumnView& view, RewriteOne rewrite) {
  ColumnBuilder texts(Type::Of(Kind::kString));
  texts.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    view.IsNull(row) ? texts.SetNull(row) : rewrite(view.Bytes(row), row, texts);
  }
  return texts.Finish(view.rows());
}

}  // namespace

Result<RowFitter> SharedFitter::Make() const {
  const auto route = [this](const Schema& /*rows*/, const Schema& /*wanted*/) { return routed; };
  return RowFitter::Make(rows, target, {by_name, names, route, delimiter_replacement}, rules);
}

Result<RowFitter> RowFitter::Make(const Schema& rows, const TableTarget& target,
                                  const Fitting& fitting, const Rules& rules) {
  const Table& table = target.table;
  const Schema fields = SchemaOf(FieldsToFill(table, KeyValues(target.keys.size())));
  RowFitter fitter;
  fitter.target_ = &target;
  fitter.rows_ = rows;
  fitter.by_name_ = fitting.by_name;
  fitter.names_ = fitting.names;
  fitter.rules_ = rules;
  fitter.replacement_ = fitting.delimiter_replacement;
  Schema renamed = rows;
  for (size_t i = 0; i < fitting.names.size(); ++i) renamed[i].name = fitting.names[i];
  // Only --hcatalog-table finds the values of keys in the rows.
  const bool by_name = fitting.by_name || (!fitting.names.empty() && !LacksValues(target.keys));
  ARROW_ASSIGN_OR_RAISE(fitter.sources_, by_name ? MatchByName(renamed, fields, target)
                                                 : MatchByPosition(rows, target));
  fitter.wanted_.resize(rows.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<size_t> source = fitter.sources_[i];
    if (IsNested(fields[i].type.kind) && !(source && IsNested(rows[*source].type.kind))) {
      return Error("the column {} of {} is {}, which no import can fill; go through another table",
                   fields[i].name, table.FullName(), ToString(fields[i].type));
    }
    if (source) fitter.wanted_[*source] = fields[i];
    const std::string& name = source ? rows[*source].name : fields[i].name;
    if (i < table.columns.size()) {
      fitter.schema_.push_back({.name = name, .type = fields[i].type});
    } else if (!target.keys[i - table.columns.size()]) {
      fitter.schema_.push_back({.name = name, .type = Type::Of(Kind::kString)});
    }
  }
  fitter.arrow_schema_ = ToArrow(fitter.schema_);

  ARROW_ASSIGN_OR_RAISE(fitter.routed_, fitting.route ? fitting.route(rows, fitter.wanted_) : rows);
  ARROW_ASSIGN_OR_RAISE(fitter.to_route_,
                        Conversion::Make(rows, fitter.routed_, rules, Conversion::kChangedColumns));
  Schema rewritten = fitter.routed_;
  Schema named = fitter.wanted_;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (fitter.PrintsAsHex(i)) rewritten[i].type = Type::Of(Kind::kString);
    // Messages use the names that the user knows.
    named[i].name = rows[i].name;
  }
  fitter.rewritten_ = ToArrow(rewritten);
  ARROW_ASSIGN_OR_RAISE(fitter.to_table_, Conversion::Make(rewritten, named, rules));
  return fitter;
}

std::vector<Kind> RowFitter::Origins() const {
  std::vector<Kind> origins;
  origins.reserve(target_->table.columns.size());
  for (size_t i = 0; i < target_->table.columns.size(); ++i) {
    origins.push_back(sources_[i] ? routed_[*sources_[i]].type.kind : schema_[i].type.kind);
  }
  return origins;
}

// As in Sqoop's files, since bytes need not be UTF-8.
bool RowFitter::PrintsAsHex(size_t column) const {
  return routed_[column].type.kind == Kind::kBinary && wanted_[column].type.kind == Kind::kString;
}

ColumnData RowFitter::Rewrite(size_t column, const ColumnData& data) const {
  const ColumnView view(*data);
  if (PrintsAsHex(column)) {
    return EachText(view, [](std::string_view bytes, int64_t row, ColumnBuilder& out) {
      out.EndBytes(row, PrintHexPairs(out.ReserveBytes(row, 3 * bytes.size()), bytes));
    });
  }
  if (!replacement_ || routed_[column].type.kind != Kind::kString ||
      !HasHiveDelimiters(view.AllBytes())) {
    return data;
  }
  return EachText(view, [&](std::string_view text, int64_t row, ColumnBuilder& out) {
    HasHiveDelimiters(text) ? out.SetBytes(row, ReplaceHiveDelimiters(text, *replacement_))
                            : out.SetBytes(row, text);
  });
}

Result<ColumnData> RowFitter::KeyTexts(size_t key, const ColumnData& values) const {
  const Field& field = target_->table.partition_keys[key];
  const std::optional<std::string>& fixed = target_->keys[key];
  const ColumnView view(*values);
  std::vector<std::string_view> cells(view.rows());
  std::string printed;
  if (HasBytes(field.type.kind)) {
    for (int64_t row = 0; row < view.rows(); ++row) cells[row] = view.Bytes(row);
  } else {
    printed.resize(cells.size() * kPrintRoom);
    PrintColumn(printed.data(), field.type, view, cells);
  }
  ColumnBuilder texts(Type::Of(Kind::kString));
  texts.Start(view.rows());
  int64_t lost = 0;
  for (int64_t row = 0; row < view.rows(); ++row) {
    const bool is_null = view.IsNull(row);
    const std::string_view text = is_null || cells[row].empty() ? kDefaultPartition : cells[row];
    if (fixed && text != *fixed) {
      ARROW_RETURN_NOT_OK(Reject(
          {row, field.name, is_null ? std::nullopt : std::optional(cells[row]),
           fmt::format("is not {}, the value that the flags give this key", Shown(*fixed)),
           "leave the column out with --columns, or the value out of the flags", std::nullopt}));
    } else if (!is_null && text == kDefaultPartition) {
      if (!rules_.allowed.Has(Loss::kNullMarker)) {
        ARROW_RETURN_NOT_OK(
            Reject({row, field.name, cells[row], "would go to the partition that stands for NULL",
                    "give it another value in a --query", Loss::kNullMarker}));
      }
      ++lost;
    }
    texts.SetBytes(row, text);
  }
  if (rules_.allowed.Has(Loss::kNullMarker))
    CountAllowed(rules_, Loss::kNullMarker, field.name, lost);
  return texts.Finish(view.rows());
}

Result<Batch> RowFitter::Apply(const arrow::RecordBatch& batch) {
  const int64_t rows = batch.num_rows();
  ARROW_ASSIGN_OR_RAISE(const Batch routed, to_route_.Apply(batch));
  std::vector<ColumnData> columns = routed->column_data();
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = Rewrite(i, columns[i]);
  ARROW_ASSIGN_OR_RAISE(const Batch converted, to_table_.Apply(*arrow::RecordBatch::Make(
                                                   rewritten_, rows, std::move(columns))));

  std::vector<ColumnData> fitted;
  const size_t first_key = target_->table.columns.size();
  for (size_t i = 0; i < sources_.size(); ++i) {
    const ColumnData values = sources_[i] ? converted->column_data()[*sources_[i]] : nullptr;
    if (i < first_key && values == nullptr) {
      ARROW_ASSIGN_OR_RAISE(const auto nulls,
                            arrow::MakeArrayOfNull(ToArrow(schema_[i].type), rows));
      fitted.push_back(nulls->data());
    } else if (i < first_key) {
      fitted.push_back(values);
    } else if (values != nullptr) {
      ARROW_ASSIGN_OR_RAISE(ColumnData texts, KeyTexts(i - first_key, values));
      if (!target_->keys[i - first_key]) fitted.push_back(std::move(texts));
    }
  }
  return arrow::RecordBatch::Make(arrow_schema_, rows, std::move(fitted));
}

}  // namespace ladle::hive::embedded
