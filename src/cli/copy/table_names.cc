#include "cli/copy/table_names.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "dataset/spec.h"
#include "hbase/address.h"

namespace ladle::copy {
namespace {

std::string WithoutSchema(const std::string& table) { return table.substr(table.find('.') + 1); }

}  // namespace

Options::Value UsualName(const Side& from, const Options& options, const JobSpec& job) {
  if (const auto* rows = std::get_if<HiveRows>(&job.from); rows != nullptr && !options.query)
    return rows->table.name;
  if (const auto* scan = std::get_if<hbase::ScanSpec>(&job.from))
    return scan->table.name.substr(scan->table.name.find(':') + 1);
  if (from.kind != Side::Kind::kFiles)
    return options.tables.empty() ? Options::Value() : WithoutSchema(options.tables[0]);
  if (!options.tables.empty() || from.text == "-") return std::nullopt;
  std::string name = from.text.substr(0, from.text.find_last_not_of('/') + 1);
  name.erase(0, name.rfind('/') + 1);
  const std::string suffix = dataset::SuffixOfFile(name);
  name.resize(std::min(ToLower(name).rfind("." + suffix), name.size()));
  // sales.2023.csv and sales.2024.csv must not both mean the table sales.
  return name.empty() || name.find_first_of(".*?[{") != name.npos ? Options::Value() : name;
}

bool UrlNamesTable(const Side& side) {
  if (side.kind == Side::Kind::kHBase) {
    const Result<hbase::Address> address = hbase::ParseUrl(side.text);
    return address.ok() && !address->table.empty();
  }
  return side.kind == Side::Kind::kHive &&
         side.text.find('.', side.text.rfind('/') + 1) != std::string::npos;
}

bool NamesSeveralTables(const Options& options) {
  return options.tables.size() > 1 ||
         (!options.tables.empty() && options.tables[0].find_first_of(",*?") != std::string::npos);
}

Result<AllTablesSpec> WantedTables(const Options& options) {
  AllTablesSpec spec;
  std::set<std::string> schemas;
  for (const std::string& list : options.tables) {
    for (const std::string_view piece : SplitOn(list, ',')) {
      const std::string typed(Trim(piece));
      spec.wanted.push_back(WithoutSchema(typed));
      spec.schema = spec.wanted.back() == typed ? "" : typed.substr(0, typed.find('.'));
      schemas.insert(spec.schema);
    }
  }
  if (schemas.size() > 1) return Error("--table: write all the names with one schema, or none");
  return spec;
}

}  // namespace ladle::copy
