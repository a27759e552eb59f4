#include "hive/embedded/description.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/catalog/partition_name.h"

namespace ladle::hive::embedded {
namespace {

// So that a delimiter or a comment cannot break a row.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\t\n\r\b\f\"\\";
  std::string escaped;
  for (const char c : text) {
    if (const size_t index = kSpecial.find(c); index != kSpecial.npos) {
      escaped += {'\\', "tnrbf\"\\"[index]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      escaped += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string_view KindOf(const Table& table) {
  if (table.view) return table.view->is_materialized ? "MATERIALIZED_VIEW" : "VIRTUAL_VIEW";
  return table.external ? "EXTERNAL_TABLE" : "MANAGED_TABLE";
}

std::string TimeText(std::time_t seconds) {
  std::tm local = {};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a %b %d %T %Z %Y",
                                     localtime_r(&seconds, &local))};
}

std::string Bracketed(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

class Page {
 public:
  void Row(std::string first, std::string second, std::string third) {
    cells_.insert(cells_.end(), {std::move(first), std::move(second), std::move(third)});
  }
  void Line(std::string text) { Row(std::move(text), " ", " "); }
  void Section(std::string title) {
    Line("");
    Line(std::move(title));
  }
  void Fact(std::string_view name, std::string_view value) {
    Row(Padded(name), Padded(value), " ");
  }

  void FieldsHeading() { Row("# " + Padded("col_name"), Padded("data_type"), Padded("comment")); }
  void Fields(const std::vector<Field>& fields) {
    for (const Field& field : fields) {
      Row(Padded(field.name), Padded(field.TypeText()), Padded(Escaped(field.comment)));
    }
  }
  void Parameters(std::string title, const Properties& properties) {
    Line(std::move(title));
    for (const auto& [key, value] : properties) Row("", Padded(key), Padded(Escaped(value)));
  }

  std::vector<std::string> Cells() && { return std::move(cells_); }

 private:
  std::vector<std::string> cells_;
};

void AddStorage(const Storage& storage, const Skew& skew, Page& page) {
  page.Section("# Storage Information");
  page.Fact("SerDe Library:", storage.serde.empty() ? "null" : storage.serde);
  page.Fact("InputFormat:", storage.input_format);
  page.Fact("OutputFormat:", storage.output_format);
  page.Fact("Compressed:", "No");
  const Buckets& buckets = storage.buckets;
  std::vector<std::string> order;
  order.reserve(buckets.order.size());
  for (const auto& [column, ascends] : buckets.order)
    order.push_back(fmt::format("Order(col:{}, order:{:d})", column, ascends));
  page.Fact("Num Buckets:", std::to_string(buckets.count > 0 ? buckets.count : -1));
  page.Fact("Bucket Columns:", Bracketed(buckets.columns));
  page.Fact("Sort Columns:", Bracketed(order));
  if (!skew.columns.empty()) {
    std::vector<std::string> values;
    values.reserve(skew.values.size());
    for (const auto& row : skew.values) values.push_back(Bracketed(row));
    page.Fact("Skewed Columns:", Bracketed(skew.columns));
    page.Fact("Skewed Values:", Bracketed(values));
  }
  if (!storage.serde_properties.empty())
    page.Parameters("Storage Desc Params:", storage.serde_properties);
}

void AddQuery(std::string_view title, std::string_view query, Page& page) {
  const std::vector<std::string_view> lines = SplitOn(query, '\n');
  page.Fact(title, lines[0]);
  for (const std::string_view line : std::span(lines).subspan(1))
    page.Row("", Padded(""), Padded(line));
}

void AddConstraint(const Constraint& constraint, Page& page) {
  using enum Constraint::Sort;
  page.Fact("Constraint Name:", constraint.name);
  const std::vector<std::string>& columns = constraint.columns;
  if (constraint.sort == kPrimaryKey)
    return page.Fact("Column Names:", fmt::to_string(fmt::join(columns, ",")));
  for (size_t i = 0; i < std::max<size_t>(columns.size(), 1); ++i) {
    const std::string name = "Column Name:" + (columns.empty() ? "null" : columns[i]);
    const std::string place = fmt::format("Key Sequence:{}", i + 1);
    if (constraint.sort == kForeignKey) {
      page.Row(fmt::format("Parent Column Name:{}.{}.{}", constraint.parent_database,
                           constraint.parent_table, constraint.parent_columns[i]),
               Padded(name), Padded(place));
    } else if (constraint.sort == kUnique) {
      page.Fact(name, place);
    } else if (constraint.sort == kNotNull) {
      page.Fact("Column Name:", columns[i]);
    } else {
      page.Fact(name, (constraint.sort == kDefault ? "Default Value:" : "Check Value:") +
                          constraint.expression);
    }
  }
  page.Line("");
}

void AddConstraints(const Table& table, Page& page) {
  // In the order of Constraint::Sort.
  constexpr std::array kTitles = {"# Primary Key",         "# Foreign Keys",
                                  "# Unique Constraints",  "# Not Null Constraints",
                                  "# Default Constraints", "# Check Constraints"};
  std::vector<Constraint> sorted = table.constraints;
  std::ranges::stable_sort(sorted, {}, &Constraint::sort);
  if (!sorted.empty()) page.Section("# Constraints");
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].sort != sorted[i - 1].sort) {
      page.Section(kTitles[static_cast<size_t>(sorted[i].sort)]);
      page.Fact("Table:", table.FullName());
    }
    AddConstraint(sorted[i], page);
  }
}

void AddDetails(const Table& table, Page& page) {
  page.Section("# Detailed Table Information");
  page.Fact("Database:", table.database);
  page.Fact("OwnerType:", "USER");
  page.Fact("Owner:", table.owner);
  page.Fact("CreateTime:", TimeText(table.created_seconds));
  page.Fact("LastAccessTime:", "UNKNOWN");
  page.Fact("Retention:", "0");
  if (!table.storage.location.empty()) page.Fact("Location:", table.storage.location);
  page.Fact("Table Type:", KindOf(table));
  page.Parameters("Table Parameters:", table.properties);
  AddStorage(table.storage, table.skew, page);
  AddConstraints(table, page);
  if (!table.view) return;
  page.Section("# View Information");
  AddQuery("View Original Text:", table.view->original, page);
  AddQuery("View Expanded Text:", table.view->expanded, page);
  page.Fact("View Rewrite Enabled:", "No");
}

void AddDetails(const Table& table, const Partition& partition, Page& page) {
  page.Section("# Detailed Partition Information");
  page.Fact("Partition Value:", Bracketed(PartitionValues(partition.name)));
  page.Fact("Database:", table.database);
  page.Fact("Table:", table.name);
  page.Fact("CreateTime:",
            partition.created_seconds == 0 ? "UNKNOWN" : TimeText(partition.created_seconds));
  page.Fact("LastAccessTime:", "UNKNOWN");
  page.Fact("Location:", partition.storage.location);
  page.Parameters("Partition Parameters:", partition.properties);
  AddStorage(partition.storage, table.skew, page);
}

using embedded::JavaText;

std::string JavaText(const std::vector<Field>& fields) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const Field& field : fields) {
    items.push_back(fmt::format("FieldSchema(name:{}, type:{}, comment:{})", field.name,
                                field.TypeText(), field.comment.empty() ? "null" : field.comment));
  }
  return Bracketed(items);
}

// The parts of Hive's dump of the metastore's record that Ladle has too.
std::string JavaText(const Storage& storage, const std::vector<Field>& columns) {
  return fmt::format(
      "StorageDescriptor(cols:{}, location:{}, inputFormat:{}, outputFormat:{}, "
      "serdeInfo:SerDeInfo(name:null, serializationLib:{}, parameters:{}))",
      JavaText(columns), storage.location, storage.input_format, storage.output_format,
      storage.serde, JavaText(storage.serde_properties));
}

std::string JavaText(const Table& table) {
  const std::string view = table.view ? fmt::format("viewOriginalText:{}, viewExpandedText:{}, ",
                                                    table.view->original, table.view->expanded)
                                      : "";
  return Escaped(
      fmt::format("Table(tableName:{}, dbName:{}, owner:{}, createTime:{}, sd:{}, "
                  "partitionKeys:{}, parameters:{}, {}tableType:{})",
                  table.name, table.database, table.owner, table.created_seconds,
                  JavaText(table.storage, table.columns), JavaText(table.partition_keys),
                  JavaText(table.properties), view, KindOf(table)));
}

std::string JavaText(const Table& table, const Partition& partition,
                     const std::vector<Field>& columns) {
  return Escaped(fmt::format(
      "Partition(values:{}, dbName:{}, tableName:{}, createTime:{}, sd:{}, parameters:{})",
      Bracketed(PartitionValues(partition.name)), table.database, table.name,
      partition.created_seconds, JavaText(partition.storage, columns),
      JavaText(partition.properties)));
}

}  // namespace

// By characters as Java counts them, not by their width on a terminal.
std::string Padded(std::string_view text) {
  constexpr size_t kWidth = 20;
  return std::string(text).append(kWidth - std::min(kWidth, CountCharacters(text)), ' ');
}

std::string JavaText(const Properties& properties) {
  std::vector<std::string> items;
  for (const auto& [key, value] : properties) items.push_back(key + "=" + value);
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::vector<std::string> Describe(const Table& table, const Partition* partition,
                                  DescribeTable::Detail detail) {
  const bool is_formatted = detail == DescribeTable::Detail::kFormatted;
  const std::vector<Field>& columns =
      partition == nullptr || partition->columns.empty() ? table.columns : partition->columns;
  Page page;
  if (is_formatted) page.FieldsHeading();
  page.Fields(columns);
  if (!is_formatted) page.Fields(table.partition_keys);
  if (!table.partition_keys.empty()) {
    page.Section("# Partition Information");
    page.FieldsHeading();
    page.Fields(table.partition_keys);
  }
  if (is_formatted)
    partition == nullptr ? AddDetails(table, page) : AddDetails(table, *partition, page);
  if (detail == DescribeTable::Detail::kExtended) {
    page.Line("");
    partition == nullptr
        ? page.Row("Detailed Table Information", JavaText(table), "")
        : page.Row("Detailed Partition Information", JavaText(table, *partition, columns), "");
  }
  return std::move(page).Cells();
}

}  // namespace ladle::hive::embedded
