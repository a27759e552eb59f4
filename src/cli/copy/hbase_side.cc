// hbase://HOST:PORT[/TABLE], with --family and --key.
#include "cli/copy/side_kinds.h"
#include "cli/sqoop/option_values.h"
#include "hbase/address.h"

namespace ladle::copy {
namespace {

using sqoop::NameList;

Result<hbase::Layout> LayoutOf(const Options& options) {
  hbase::Layout layout;
  ARROW_ASSIGN_OR_RAISE(layout.key, NameList("key", options.key));
  for (const std::string& typed : options.families) {
    const size_t equals = typed.find('=');
    const std::string family = typed.substr(0, equals);
    ARROW_RETURN_NOT_OK(At("--family", hbase::CheckFamilyName(family)));
    if (equals == typed.npos) {
      layout.families.push_back(family);
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(const auto columns, NameList("family", typed.substr(equals + 1)));
    for (const std::string& column : columns) {
      if (std::ranges::count(layout.bindings, column, &hbase::Binding::column) > 0)
        return Error("--family lists the column {} twice", column);
      layout.bindings.push_back({column, fmt::format("{}:{}", family, column)});
    }
  }
  return layout;
}

// `named` is what the options call the table, and `is_given` whether that must not be overruled.
Result<hbase::TableSpec> TableOf(const Side& side, const Options& options,
                                 const Result<std::string>& named, bool is_given) {
  ARROW_ASSIGN_OR_RAISE(const hbase::Address address, hbase::ParseUrl(side.text));
  hbase::TableSpec table = {.gateway = side.text, .name = address.table};
  if (table.name.empty()) {
    ARROW_ASSIGN_OR_RAISE(table.name, named);
  } else if (is_given) {
    return Error("the hbase: URL names a table, and so does an option; keep one");
  }
  ARROW_RETURN_NOT_OK(hbase::CheckTableName(table.name));
  ARROW_ASSIGN_OR_RAISE(table.layout, LayoutOf(options));
  return table;
}

}  // namespace

Status SetHBaseSource(const Side& side, const Options& options, JobSpec& job) {
  if (options.query || options.where)
    return Error("HBase takes no --query or --where; `ladle hbase scan` reads a range of keys");
  hbase::ScanSpec scan;
  const Result<std::string> named = options.tables.size() == 1
                                        ? Result<std::string>(options.tables[0])
                                        : Error("name one HBase table, in the URL or with --table");
  ARROW_ASSIGN_OR_RAISE(scan.table, TableOf(side, options, named, !options.tables.empty()));
  ARROW_ASSIGN_OR_RAISE(scan.columns, NameList("columns", options.columns));
  job.from = std::move(scan);
  return Status::OK();
}

Status SetHBaseTarget(const Side& side, const Options& options, JobSpec& job) {
  hbase::PutSpec put = {.creates = true};
  ARROW_ASSIGN_OR_RAISE(put.table,
                        TableOf(side, options, TargetTable(options), options.to_table.has_value()));
  ARROW_ASSIGN_OR_RAISE(put.mode, ModeOf(options));
  job.to = std::move(put);
  return Status::OK();
}

}  // namespace ladle::copy
