#include "hive/embedded/description.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <string_view>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"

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
  // By characters as Java counts them, not by their width on a terminal.
  static std::string Padded(std::string_view text) {
    constexpr size_t kWidth = 20;
    return std::string(text).append(kWidth - std::min(kWidth, CountCharacters(text)), ' ');
  }

  std::vector<std::string> cells_;
};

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
  page.Section("# Storage Information");
  page.Fact("SerDe Library:", table.storage.serde);
  page.Fact("InputFormat:", table.storage.input_format);
  page.Fact("OutputFormat:", table.storage.output_format);
  page.Fact("Compressed:", "No");
  const Buckets& buckets = table.storage.buckets;
  std::vector<std::string> order;
  order.reserve(buckets.order.size());
  for (const auto& [column, ascends] : buckets.order)
    order.push_back(fmt::format("Order(col:{}, order:{:d})", column, ascends));
  page.Fact("Num Buckets:", std::to_string(buckets.count > 0 ? buckets.count : -1));
  page.Fact("Bucket Columns:", fmt::format("[{}]", fmt::join(buckets.columns, ", ")));
  page.Fact("Sort Columns:", fmt::format("[{}]", fmt::join(order, ", ")));
  page.Parameters("Storage Desc Params:", table.storage.serde_properties);
  if (!table.view) return;
  page.Section("# View Information");
  page.Fact("Original Query:", Escaped(table.view->original));
  page.Fact("Expanded Query:", Escaped(table.view->expanded));
}

std::string JavaText(const std::vector<Field>& fields) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const Field& field : fields) {
    items.push_back(fmt::format("FieldSchema(name:{}, type:{}, comment:{})", field.name,
                                field.TypeText(), field.comment.empty() ? "null" : field.comment));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string JavaText(const Properties& properties) {
  std::vector<std::string> items;
  for (const auto& [key, value] : properties) items.push_back(key + "=" + value);
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

// The parts of Hive's dump of the metastore's record that Ladle has too.
std::string JavaText(const Table& table) {
  const Storage& storage = table.storage;
  return Escaped(fmt::format(
      "Table(tableName:{}, dbName:{}, owner:{}, createTime:{}, sd:StorageDescriptor(cols:{}, "
      "location:{}, inputFormat:{}, outputFormat:{}, serdeInfo:SerDeInfo(name:null, "
      "serializationLib:{}, parameters:{})), partitionKeys:{}, parameters:{}, tableType:{})",
      table.name, table.database, table.owner, table.created_seconds, JavaText(table.columns),
      storage.location, storage.input_format, storage.output_format, storage.serde,
      JavaText(storage.serde_properties), JavaText(table.partition_keys),
      JavaText(table.properties), KindOf(table)));
}

}  // namespace

std::vector<std::string> Describe(const Table& table, DescribeTable::Detail detail) {
  const bool is_formatted = detail == DescribeTable::Detail::kFormatted;
  Page page;
  if (is_formatted) page.FieldsHeading();
  page.Fields(table.columns);
  if (!is_formatted) page.Fields(table.partition_keys);
  if (!table.partition_keys.empty()) {
    page.Section("# Partition Information");
    page.FieldsHeading();
    page.Fields(table.partition_keys);
  }
  if (is_formatted) AddDetails(table, page);
  if (detail == DescribeTable::Detail::kExtended) {
    page.Line("");
    page.Row("Detailed Table Information", JavaText(table), "");
  }
  return std::move(page).Cells();
}

}  // namespace ladle::hive::embedded
