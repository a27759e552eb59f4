#include "hive/embedded/parquet_scan.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include <arrow/type.h>
#include <fmt/ranges.h>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "files/java_clock.h"
#include "files/parquet/flat_type.h"
#include "files/parquet/reader.h"
#include "fs/held_file.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/partitions.h"
#include "hive/functions/call.h"
#include "hive/functions/literals.h"
#include "query/optimizer.h"
#include "query/sql_text.h"

namespace ladle::hive::embedded {
namespace {

// Files that one call of read_parquet() can take.
struct Group {
  ParquetFooter footer;
  std::string first_url;
  std::vector<std::string> paths_sql;
  std::vector<std::string> partitions;
  std::vector<std::string> urls;

  bool IsLike(const Group& other) const {
    const auto meaning = [](const ParquetClocks& clocks) {
      return std::tuple(clocks.int96_zone ? clocks.int96_zone->Name() : "", clocks.julian_dates,
                        clocks.julian_timestamps, clocks.julian_int96);
    };
    return footer.stored->Equals(*other.footer.stored) &&
           meaning(footer.clocks) == meaning(other.footer.clocks) &&
           footer.has_wrong_bounds == other.footer.has_wrong_bounds;
  }
};

// DuckDB takes every path for a glob.
std::string PathSql(std::string_view path) {
  std::string pattern;
  for (const char c : path) {
    pattern += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string(1, c);
  }
  return query::SqlString(pattern);
}

Result<std::vector<Group>> GroupFiles(const Context& context, std::span<const ParquetFile> files) {
  std::vector<Group> groups;
  for (const auto& [file, partition, format, footer] : files) {
    Group own = {.footer = footer, .first_url = file.location.url};
    const auto like = std::ranges::find_if(groups, [&](const Group& g) { return g.IsLike(own); });
    Group& group = like == groups.end() ? groups.emplace_back(std::move(own)) : *like;
    // DuckDB would follow the links of a file that is not held, wherever they lead by then.
    const bool is_direct =
        file.location.IsLocal() &&
        (CurrentReach() != Reach::kRoots || DirectPath(file.location) != file.location.path);
    ARROW_ASSIGN_OR_RAISE(const std::string path,
                          is_direct ? DirectPath(file.location)
                                    : context.scans.remote_files().Add(file.location, file.size));
    group.paths_sql.push_back(PathSql(path));
    group.partitions.push_back(partition);
    group.urls.push_back(file.location.url);
  }
  return groups;
}

std::optional<size_t> FindField(const arrow::FieldVector& fields, const std::string& name) {
  Schema names;
  for (const auto& field : fields) names.push_back({.name = field->name()});
  return FindColumn(names, name);
}

// The Hive type that holds every value of a flat stored type.
std::optional<Type> HiveTypeOf(const arrow::DataType& stored) {
  std::optional<Type> type = FlatTypeOf(stored);
  if (!type || type->kind == Kind::kTime) return std::nullopt;
  if (type->kind == Kind::kNumeric) return std::nullopt;
  if (type->kind == Kind::kUInt64) return Type::Decimal(20, 0);
  if (type->kind == Kind::kInstant) return Type::Of(Kind::kTimestamp);
  return type;
}

// In an old list of two levels, DuckDB takes a struct of one field for that field.
std::string WithStructs(const std::string& list, const arrow::Field& element) {
  const bool is_old =
      !element.nullable() && (element.name() == "array" || element.name().ends_with("_tuple"));
  if (!is_old || element.type()->id() != arrow::Type::STRUCT || element.type()->num_fields() != 1)
    return list;
  return fmt::format("list_transform({}, lambda own: struct_pack(field := own))", list);
}

// Makes SQL for one column, of the table's type, from what DuckDB reads of a group's files.
class Adapter {
 public:
  Adapter(const Context& context, const Group& group, const std::string& column)
      : context_(context), group_(group), column_(column) {}

  Result<std::string> Adapt(const std::string& sql, const arrow::DataType& stored,
                            const Type& type) {
    if (stored.id() == arrow::Type::NA) return NullLiteral(type).sql;
    if (stored.id() == arrow::Type::LIST && type.kind == Kind::kList) {
      return EachItem(WithStructs(sql, *stored.field(0)), *stored.field(0)->type(),
                      type.children[0].type);
    }
    if (stored.id() == arrow::Type::MAP && type.kind == Kind::kMap) {
      return AdaptMap(sql, static_cast<const arrow::MapType&>(stored), type);
    }
    if (stored.id() == arrow::Type::STRUCT && type.kind == Kind::kStruct) {
      return AdaptStruct(sql, stored, type);
    }
    const std::optional<Type> held =
        IsUuid(stored) && type.kind == Kind::kBinary ? type : HiveTypeOf(stored);
    if (held && !IsNested(type.kind)) {
      if (auto value = AdaptFlat(sql, stored, *held, type); value.ok()) return value->sql;
    }
    return Error(
        "{} stores the column {} as {}, which cannot be read as {}; correct the table's type",
        group_.first_url, column_, stored.ToString(), ToString(type));
  }

 private:
  Result<std::string> EachItem(const std::string& sql, const arrow::DataType& stored,
                               const Type& type) {
    const std::string item = fmt::format("item{}", lambdas_++);
    ARROW_ASSIGN_OR_RAISE(const std::string adapted, Adapt(item, stored, type));
    return fmt::format("list_transform({}, lambda {}: {})", sql, item, adapted);
  }

  Result<std::string> AdaptMap(const std::string& sql, const arrow::MapType& stored,
                               const Type& type) {
    ARROW_ASSIGN_OR_RAISE(
        const std::string keys,
        EachItem("map_keys(" + sql + ")", *stored.key_type(), type.children[0].type));
    ARROW_ASSIGN_OR_RAISE(
        const std::string values,
        EachItem("map_values(" + sql + ")", *stored.item_type(), type.children[1].type));
    return fmt::format("map({}, {})", keys, values);
  }

  Result<std::string> AdaptStruct(const std::string& sql, const arrow::DataType& stored,
                                  const Type& type) {
    std::vector<std::string> fields;
    for (const Column& field : type.children) {
      std::string value = NullLiteral(field.type).sql;
      if (const auto index = FindField(stored.fields(), field.name)) {
        ARROW_ASSIGN_OR_RAISE(value,
                              Adapt(fmt::format("struct_extract_at({}, {})", sql, *index + 1),
                                    *stored.fields()[*index]->type(), field.type));
      }
      fields.push_back(query::SqlName(field.name) + " := " + value);
    }
    return fmt::format("(CASE WHEN {} IS NOT NULL THEN struct_pack({}) END)", sql,
                       fmt::join(fields, ", "));
  }

  Result<Expression> AdaptFlat(const std::string& sql, const arrow::DataType& stored,
                               const Type& held, const Type& type) {
    Functions& functions = context_.functions;
    Expression value = {.type = held,
                        .sql = fmt::format("CAST({} AS {})", sql, query::SqlType(held))};
    if (held.kind == Kind::kTimestamp) {
      value = WallClock(sql, static_cast<const arrow::TimestampType&>(stored));
    } else if (held.kind == Kind::kDate && group_.footer.clocks.julian_dates) {
      value = Apply(functions, "from_julian_date", {&value, 1}, held,
                    query::RowByRow([](int32_t days) { return FromJulianDate(days); }));
    } else if (held.kind == Kind::kInt64 && type.kind == Kind::kDate) {
      // Sqoop stores a date as milliseconds.
      ARROW_ASSIGN_OR_RAISE(value, functions.Cast(value, Type::Of(Kind::kTimestamp)));
    }
    // Hive cuts a string to its column's length as it reads.
    if (HasBytes(held.kind) && HasBytes(type.kind)) return functions.Cast(value, type);
    return functions.Assign(value, {.name = column_, .type = type});
  }

  Expression WallClock(const std::string& sql, const arrow::TimestampType& stored) const {
    const Type timestamp = Type::Of(Kind::kTimestamp);
    const bool is_instant = !stored.timezone().empty();
    // A cast of an instant would apply DuckDB's own zone.
    Expression value = {.type = timestamp,
                        .sql = is_instant ? fmt::format("make_timestamp(epoch_us({}))", sql)
                                          : fmt::format("CAST({} AS TIMESTAMP)", sql)};
    // A cast would round.
    if (!is_instant && stored.unit() == arrow::TimeUnit::NANO) {
      value.sql = fmt::format(
          "make_timestamp(epoch_ns({0}) // 1000 - CAST(epoch_ns({0}) % 1000 < 0 AS BIGINT))", sql);
    }
    const bool is_int96 = stored.unit() == arrow::TimeUnit::SECOND;
    const ParquetClocks& clocks = group_.footer.clocks;
    const bool julian = is_int96 ? clocks.julian_int96 : clocks.julian_timestamps;
    std::function<int64_t(int64_t)> convert = is_int96 ? clocks.Int96ToWallClock() : nullptr;
    TimeZone zone = is_int96 ? clocks.int96_zone.value_or(TimeZone::Utc()) : context_.rules.zone;
    if (is_instant) {
      convert = [zone, julian](int64_t utc) mutable {
        return zone.ToWallClock(julian ? FromJulianTimestamp(utc) : utc);
      };
    }
    if (!convert) return value;
    return Apply(context_.functions, "wall_clock", {&value, 1}, timestamp,
                 query::RowByRow([convert](int64_t micros) mutable { return convert(micros); }),
                 {.variant = fmt::format("{} {} {}", zone.Name(), is_int96, julian)});
  }

  const Context& context_;
  const Group& group_;
  const std::string& column_;
  int lambdas_ = 0;
};

Result<std::string> GroupSql(const Context& context, const Table& table, const Group& group,
                             bool with_file_name) {
  const arrow::FieldVector& fields = group.footer.stored->fields();
  std::vector<std::string> aliases;
  aliases.reserve(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) aliases.push_back(fmt::format("f{}", i));

  const bool by_position = IsSet(table, table.storage, "parquet.column.index.access");
  std::vector<std::string> items;
  for (const Field& column : table.columns) {
    const auto same_place =
        items.size() < fields.size() ? std::optional(items.size()) : std::nullopt;
    std::string& item = items.emplace_back(NullLiteral(column.type).sql);
    if (const auto index = by_position ? same_place : FindField(fields, column.name)) {
      ARROW_ASSIGN_OR_RAISE(item,
                            Adapter(context, group, column.name)
                                .Adapt(aliases[*index], *fields[*index]->type(), column.type));
    } else {
      context.rules.summary->Note(fmt::format("Column {}: some files of {} lack it, and give NULL",
                                              column.name, table.FullName()));
    }
  }
  ARROW_ASSIGN_OR_RAISE(const auto keys,
                        KeysSql(context, table, group.partitions, "CAST(file_index AS BIGINT)"));
  items.insert(items.end(), keys.begin(), keys.end());
  if (with_file_name) items.push_back(query::SqlChoice(group.urls, "CAST(file_index AS BIGINT)"));
  // Most writers leave NaN out of a row group's bounds, and a filter would then skip its rows.
  return fmt::format(
      "SELECT {} FROM {}([{}], hive_partitioning = false, can_have_nan = true) AS "
      "stored({})",
      fmt::join(items, ", "),
      group.footer.has_wrong_bounds ? query::kReadParquetWarily : "read_parquet",
      fmt::join(group.paths_sql, ", "), fmt::join(aliases, ", "));
}

}  // namespace

Result<std::vector<ParquetFile>> SortOutParquet(const Context& context, const Table& table,
                                                std::vector<ParquetFile>& files) {
  const bool is_remote = !files.empty() && !files[0].file.location.IsLocal();
  ARROW_RETURN_NOT_OK(ForEachIndex(files.size(), is_remote, [&](size_t i) -> Status {
    ARROW_RETURN_NOT_OK(CheckStop(context.stop));
    return ReadParquetFooter(files[i].file, context.rules.zone).Value(&files[i].footer);
  }));
  const bool has_times = std::ranges::any_of(
      table.columns, [](const Field& column) { return IsTemporal(column.type.kind); });
  const auto others = std::ranges::stable_partition(files, [&](const ParquetFile& one) {
    return one.footer.suits_duckdb && !(has_times && one.footer.clocks.millis_zone);
  });
  std::vector<ParquetFile> taken(others.begin(), others.end());
  files.erase(others.begin(), others.end());
  return taken;
}

Result<std::vector<std::string>> ScanParquet(const Context& context, const Table& table,
                                             std::span<const ParquetFile> files,
                                             bool with_file_name) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Group> groups, GroupFiles(context, files));
  std::vector<std::string> selects;
  for (const Group& group : groups) {
    ARROW_ASSIGN_OR_RAISE(selects.emplace_back(), GroupSql(context, table, group, with_file_name));
  }
  return selects;
}

}  // namespace ladle::hive::embedded
