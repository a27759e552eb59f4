// hive:[DATABASE[.TABLE]], or hive://METASTORE:PORT/[DATABASE[.TABLE]].
#include "base/strings.h"
#include "cli/copy/side_kinds.h"
#include "cli/sqoop/option_values.h"

namespace ladle::copy {
namespace {

constexpr std::string_view kScheme = "hive:";

// Its name is empty unless the URL has one.
Result<HiveTable> TableOfUrl(const Side& side, const Options& options) {
  HiveTable table;
  ARROW_ASSIGN_OR_RAISE(const Properties settings, DefinitionsOf(options));
  table.settings.insert(settings.begin(), settings.end());
  std::string_view rest = std::string_view(side.text).substr(kScheme.size());
  if (rest.find_first_of("@?;") != rest.npos)
    return Error("write Hive's URL as hive:DATABASE, or as hive://METASTORE:PORT/DATABASE");
  if (rest.starts_with("//")) {
    const size_t end = std::min(rest.find('/', 2), rest.size());
    if (end > 2)
      table.settings["hive.metastore.uris"] = fmt::format("thrift:{}", rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  const size_t dot = rest.find('.');
  table.database = rest.empty() ? "default" : ToLower(rest.substr(0, dot));
  if (dot != rest.npos) table.name = ToLower(rest.substr(dot + 1));
  return table;
}

void Name(std::string_view typed, HiveTable& table) {
  const size_t dot = typed.find('.');
  if (dot != typed.npos) table.database = ToLower(typed.substr(0, dot));
  table.name = ToLower(typed.substr(dot + 1));
}

Status NamedTwice() {
  return Error("the hive: URL names a table, and so does an option; keep one");
}

}  // namespace

Status SetHiveSource(const Side& side, const Options& options, JobSpec& job) {
  HiveRows rows = {.where = options.where.value_or(""), .query = options.query.value_or("")};
  ARROW_ASSIGN_OR_RAISE(rows.table, TableOfUrl(side, options));
  if (rows.table.name.empty()) {
    ARROW_ASSIGN_OR_RAISE(const std::string name, SourceTable(options));
    Name(name, rows.table);
  } else if (options.query || !options.tables.empty()) {
    return NamedTwice();
  }
  ARROW_ASSIGN_OR_RAISE(rows.columns, sqoop::NameList("columns", options.columns));
  job.from = std::move(rows);
  return Status::OK();
}

Status SetHiveTarget(const Side& side, const Options& options, JobSpec& job) {
  HiveTarget target;
  ARROW_ASSIGN_OR_RAISE(target.table, TableOfUrl(side, options));
  if (target.table.name.empty()) {
    ARROW_ASSIGN_OR_RAISE(const std::string name, TargetTable(options));
    Name(name, target.table);
  } else if (options.to_table) {
    return NamedTwice();
  }
  ARROW_ASSIGN_OR_RAISE(target.mode, ModeOf(options));
  ARROW_ASSIGN_OR_RAISE(const auto key, sqoop::NameList("key", options.key));
  // There it also names the source's row key.
  const bool names_row_key =
      std::holds_alternative<hbase::ScanSpec>(job.from) && target.mode != WriteMode::kUpsert;
  if (!names_row_key && key.size() != (target.mode == WriteMode::kUpsert ? 1 : 0))
    return Error(
        "Hive has no keys; there --mode upsert goes with a --key of one column, and only that");
  if (target.mode == WriteMode::kUpsert) job.merge_key = key[0];
  job.to = std::move(target);
  return Status::OK();
}

}  // namespace ladle::copy
