#include "hive/embedded/known_settings.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "hive/syntax/error.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

enum class Takes { kFlag, kCount, kText, kOnlyDefault };

struct Setting {
  std::string_view name;
  Takes takes;
  std::string_view initial;
  std::string_view remedy = "leave it out";
};

constexpr auto kSettings = std::to_array<Setting>({
    {"avro.output.codec", Takes::kText, "deflate"},
    {"fs.defaultFS", Takes::kText, ""},
    {"hive.cli.errors.ignore", Takes::kFlag, "false"},
    {"hive.cli.print.current.db", Takes::kFlag, "false"},
    {"hive.cli.print.header", Takes::kFlag, "false"},
    {"hive.cli.prompt", Takes::kText, "hive"},
    {"hive.create.as.acid", Takes::kFlag, "false"},
    {"hive.create.as.insert.only", Takes::kFlag, "false"},
    {"hive.default.fileformat", Takes::kText, "TextFile"},
    {"hive.default.fileformat.managed", Takes::kText, "none"},
    {"hive.exec.compress.output", Takes::kFlag, "false"},
    {"hive.exec.drop.ignorenonexistent", Takes::kFlag, "true"},
    {"hive.exec.max.dynamic.partitions", Takes::kCount, "100000"},
    {"hive.groupby.orderby.position.alias", Takes::kFlag, "false"},
    {"hive.groupby.position.alias", Takes::kFlag, "false"},
    {"hive.metastore.batch.retrieve.max", Takes::kCount, "300"},
    {"hive.metastore.client.connect.retry.delay", Takes::kText, "1s"},
    {"hive.metastore.client.socket.timeout", Takes::kText, "600s"},
    {"hive.metastore.connect.retries", Takes::kCount, "3"},
    {"hive.metastore.disallow.incompatible.col.type.changes", Takes::kFlag, "true"},
    {"hive.metastore.kerberos.principal", Takes::kText, ""},
    {"hive.metastore.sasl.enabled", Takes::kFlag, "false"},
    {"hive.metastore.uris", Takes::kText, ""},
    {"hive.metastore.warehouse.dir", Takes::kText, "/user/hive/warehouse"},
    {"hive.msck.path.validation", Takes::kText, "throw"},
    {"hive.orderby.position.alias", Takes::kFlag, "true"},
    {"hive.resultset.use.unique.column.names", Takes::kFlag, "true"},
    {"hive.session.silent", Takes::kFlag, "false"},
    {"hive.strict.managed.tables", Takes::kFlag, "false"},
    {"hive.support.quoted.identifiers", Takes::kText, "column"},
    {"hive.variable.substitute", Takes::kFlag, "true"},
    {"ladle.cli.print.table", Takes::kFlag, "true"},
    {"ladle.query.memory.mb", Takes::kCount, "0"},
    {"ladle.query.optimize", Takes::kFlag, "true"},
    {"mapreduce.input.fileinputformat.input.dir.recursive", Takes::kFlag, "false"},
    {"mapreduce.output.fileoutputformat.compress.codec", Takes::kText,
     "org.apache.hadoop.io.compress.DefaultCodec"},
    {"orc.compress", Takes::kText, "ZLIB"},
    {"orc.force.positional.evolution", Takes::kFlag, "false"},
    {"parquet.compression", Takes::kText, "UNCOMPRESSED"},

    {"hive.autogen.columnalias.prefix.includefuncname", Takes::kOnlyDefault, "false"},
    {"hive.autogen.columnalias.prefix.label", Takes::kOnlyDefault, "_c"},
    {"hive.avro.timestamp.skip.conversion", Takes::kOnlyDefault, "false"},
    {"hive.cli.print.escape.crlf", Takes::kOnlyDefault, "false"},
    {"hive.compat", Takes::kOnlyDefault, "0.12"},
    {"hive.constraint.notnull.enforce", Takes::kOnlyDefault, "true", "drop the constraint"},
    {"hive.ddl.createtablelike.properties.whitelist", Takes::kOnlyDefault, ""},
    {"hive.ddl.output.format", Takes::kOnlyDefault, "text"},
    {"hive.default.nulls.last", Takes::kOnlyDefault, "false", "write NULLS LAST in the query"},
    {"hive.default.rcfile.serde", Takes::kOnlyDefault,
     "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"},
    {"hive.default.serde", Takes::kOnlyDefault,
     "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
    {"hive.display.partition.cols.separately", Takes::kOnlyDefault, "true"},
    {"hive.error.on.empty.partition", Takes::kOnlyDefault, "false"},
    {"hive.exec.default.partition.name", Takes::kOnlyDefault, "__HIVE_DEFAULT_PARTITION__"},
    {"hive.fetch.output.serde", Takes::kOnlyDefault,
     "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe"},
    {"hive.insert.into.external.tables", Takes::kOnlyDefault, "true"},
    {"hive.lazysimple.extended_boolean_literal", Takes::kOnlyDefault, "false"},
    {"hive.local.time.zone", Takes::kOnlyDefault, "LOCAL", "set TZ in the environment"},
    {"hive.output.file.extension", Takes::kOnlyDefault, ""},
    {"hive.parquet.timestamp.skip.conversion", Takes::kOnlyDefault, "true"},
    {"hive.script.serde", Takes::kOnlyDefault, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
     "write ROW FORMAT in the query"},
    {"hive.security.authorization.enabled", Takes::kOnlyDefault, "false",
     "Ladle checks no grants, so use beeline; or, where the permissions of the files and the "
     "metastore are enough, set it to false with --hiveconf (for Sqoop's tools, -D)"},
    {"hive.table.parameters.default", Takes::kOnlyDefault, ""},
    {"hive.test.mode", Takes::kOnlyDefault, "false"},
    {"hive.transform.escape.input", Takes::kOnlyDefault, "false",
     "write ROW FORMAT SERDE with escape.delim in the query"},
    {"mapreduce.input.linerecordreader.line.maxlength", Takes::kOnlyDefault, "2147483647"},
    {"metastore.catalog.default", Takes::kOnlyDefault, "hive"},
    {"parquet.column.index.access", Takes::kOnlyDefault, "false"},
    {"textinputformat.record.delimiter", Takes::kOnlyDefault, ""},
});

constexpr auto kOlderNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fs.default.name", "fs.defaultFS"},
    {"mapred.input.dir.recursive", "mapreduce.input.fileinputformat.input.dir.recursive"},
    {"hive.exec.orc.default.compress", "orc.compress"},
    {"mapred.output.compression.codec", "mapreduce.output.fileoutputformat.compress.codec"},
    {"metastore.create.as.acid", "hive.create.as.acid"},
    {"metastore.kerberos.principal", "hive.metastore.kerberos.principal"},
    {"metastore.sasl.enabled", "hive.metastore.sasl.enabled"},
    {"metastore.thrift.uris", "hive.metastore.uris"},
    {"metastore.warehouse.dir", "hive.metastore.warehouse.dir"},
});

// These choose how Hive does its work, make it refuse costly queries, or concern features that are
// refused where a statement uses them. A name that ends in a dot stands for all under it.
constexpr auto kHarmless = std::to_array<std::string_view>({
    "hive.auto.",
    "hive.aux.jars.path",
    "hive.cbo.",
    "hive.compactor.",
    "hive.compute.",
    "hive.enforce.",
    "hive.exec.compress.intermediate",
    "hive.exec.dynamic.partition",
    "hive.exec.dynamic.partition.mode",
    "hive.exec.max.created.files",
    "hive.exec.max.dynamic.partitions.pernode",
    "hive.exec.mode.",
    "hive.exec.orc.",
    "hive.exec.parallel",
    "hive.exec.parallel.thread.number",
    "hive.exec.reducers.",
    "hive.exec.scratchdir",
    "hive.exec.script.allow.partial.consumption",
    "hive.exec.stagingdir",
    "hive.exec.temporary.table.storage",
    "hive.execution.",
    "hive.explain.",
    "hive.fetch.task.",
    "hive.groupby.mapaggr.checkinterval",
    "hive.groupby.skewindata",
    "hive.ignore.mapjoin.hint",
    "hive.index.",
    "hive.input.format",
    "hive.intermediate.",
    "hive.join.",
    "hive.limit.",
    "hive.llap.",
    "hive.log.",
    "hive.map.",
    "hive.mapjoin.",
    "hive.mapred.",
    "hive.merge.",
    "hive.metastore.",
    "hive.msck.",
    "hive.new.job.grouping.set.cardinality",
    "hive.optimize.",
    "hive.prewarm.",
    "hive.query.",
    "hive.querylog.",
    "hive.root.logger",
    "hive.server2.",
    "hive.skewjoin.",
    "hive.spark.",
    "hive.stats.",
    "hive.strict.checks.",
    "hive.support.concurrency",
    "hive.support.sql11.reserved.keywords",
    "hive.tez.",
    "hive.txn.",
    "hive.vectorized.",
    "hive.warehouse.subdir.inherit.perms",
});

const Setting* Find(std::string_view name) {
  const auto* found = std::ranges::find(kSettings, name, &Setting::name);
  return found == kSettings.end() ? nullptr : found;
}

}  // namespace

std::string_view CurrentName(std::string_view name) {
  for (const auto& [older, current] : kOlderNames) {
    if (name == older) return current;
  }
  return name;
}

std::optional<std::string_view> DefaultOf(std::string_view name) {
  const Setting* setting = Find(name);
  return setting == nullptr ? std::nullopt : std::optional(setting->initial);
}

Status CheckSetting(std::string_view name, std::string_view value) {
  const Setting* setting = Find(name);
  switch (setting == nullptr ? Takes::kText : setting->takes) {
    case Takes::kFlag:
      if (EqualsIgnoringCase(value, "true") || EqualsIgnoringCase(value, "false")) break;
      return Error("{} must be true or false, not {}", name, Shown(value));
    case Takes::kCount:
      if (const auto count = ParseUnsigned(value); count && std::in_range<int32_t>(*count)) break;
      return Error("{} must be a whole number, not {}", name, Shown(value));
    case Takes::kOnlyDefault:
      if (EqualsIgnoringCase(value, setting->initial)) break;
      return Error("{} = {} is not supported; {}", name, Shown(value), setting->remedy);
    case Takes::kText:
      break;
  }
  return Status::OK();
}

std::vector<std::string> SettingNames() {
  std::vector<std::string> names;
  for (const std::string_view harmless : kHarmless) {
    if (!harmless.ends_with('.')) names.emplace_back(harmless);
  }
  for (const Setting& setting : kSettings) names.emplace_back(setting.name);
  return names;
}

std::optional<std::string> DoubtAbout(std::string_view name) {
  if (!(name.starts_with("hive.") || name.starts_with("ladle.")) || Find(name) != nullptr) {
    return std::nullopt;
  }
  for (const std::string_view harmless : kHarmless) {
    if (harmless.ends_with('.') ? name.starts_with(harmless) : name == harmless)
      return std::nullopt;
  }
  return fmt::format("the setting {} is unknown, and has no effect{}", name,
                     DidYouMean(name, SettingNames()));
}

}  // namespace ladle::hive
