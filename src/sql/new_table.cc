#include "sql/new_table.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle {
namespace {

bool Has(const ColumnNames& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

Status CheckColumns(const Schema& rows) {
  std::set<std::string> names;
  for (const Column& column : rows) {
    if (!names.insert(column.name).second)
      return Error("two columns are named {}; rename one, as with AS in a --query",
                   Shown(column.name));
    if (IsNested(column.type.kind)) {
      return Error(
          "column {} is {}, which a database's column cannot hold; leave it out with --columns, or "
          "flatten it in a --query",
          column.name, ToString(column.type));
    }
  }
  return Status::OK();
}

// With the names as the rows spell them.
Result<ColumnNames> FindKey(const Schema& rows, const ColumnNames& typed) {
  ColumnNames key;
  for (const std::string& name : typed) {
    const std::optional<size_t> index = FindColumn(rows, name);
    if (!index) {
      return Error("--key: the rows have no column {}, only {}", Shown(name),
                   fmt::join(rows | std::views::transform(&Column::name), ", "));
    }
    key.push_back(rows[*index].name);
  }
  return key;
}

std::string KeyClause(const Dialect& dialect, std::string_view kind, ColumnNames key) {
  for (std::string& name : key) name = dialect.Quote(name);
  return fmt::format("{} ({})", kind, fmt::join(key, ", "));
}

// Whether a load would take it for the user's wish that values be rounded.
bool HasFewerDigits(const Type& created, const Type& given) {
  if (given.kind == Kind::kDouble) return created.kind == Kind::kFloat;
  const bool has_scale = created.kind == Kind::kDecimal || IsTemporal(created.kind);
  return has_scale && created.scale < given.scale;
}

}  // namespace

Result<NewTable> NewTable::For(Connection& connection, TableName name, const Schema& rows,
                               const Origin& origin, const ColumnNames& key, Summary& summary) {
  ARROW_RETURN_NOT_OK(CheckColumns(rows));
  NewTable table;
  table.name_ = std::move(name);
  table.columns_ = rows;
  ARROW_ASSIGN_OR_RAISE(table.primary_key_, FindKey(rows, key.empty() ? origin.primary_key : key));
  table.unique_keys_ = origin.unique_keys;
  std::erase(table.unique_keys_, table.primary_key_);

  for (size_t i = 0; i < rows.size(); ++i) {
    Column& column = table.columns_[i];
    WantedColumn wanted = {
        .column = column, .is_from_table = origin.is_table, .table_width = rows.size()};
    if (origin.columns.size() == rows.size()) {
      column.nullable = origin.columns[i].nullable;
      if (!origin.columns[i].declared.empty()) wanted.origin = &origin.columns[i];
    }
    if (Has(table.primary_key_, column.name)) {
      column.nullable = false;
      wanted.key_width = table.primary_key_.size();
    }
    for (const ColumnNames& unique : table.unique_keys_) {
      if (Has(unique, column.name)) wanted.key_width = std::max(wanted.key_width, unique.size());
    }
    ARROW_ASSIGN_OR_RAISE(std::string type,
                          connection.dialect().definer().TypeFor(connection, wanted));
    const std::string lower = ToLower(type);
    if (IsNumber(column.type.kind) &&
        (lower.find("text") != lower.npos || lower.find("char") != lower.npos)) {
      summary.Note(fmt::format("Column {} is text, as no number there holds each {} exactly.",
                               column.name, TypeName(column)));
    }
    table.types_.push_back(std::move(type));
  }
  return table;
}

Blueprint NewTable::Plan(const Dialect& dialect, const Manner& manner) const {
  const Definer& definer = dialect.definer();
  std::vector<std::string> parts;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Column& column = columns_[i];
    parts.push_back(fmt::format("{} {}{}", dialect.Quote(column.name), types_[i],
                                column.nullable ? "" : " " + definer.NotNull(name_, column)));
  }
  std::vector<std::string> keys;
  if (!primary_key_.empty()) keys.push_back(KeyClause(dialect, "PRIMARY KEY", primary_key_));
  for (const ColumnNames& key : unique_keys_) keys.push_back(KeyClause(dialect, "UNIQUE", key));

  Blueprint blueprint = {.name = manner.name};
  // The keys then take their names from the table's own.
  if (manner.name.name != name_.name)
    blueprint.finish.push_back(definer.Rename(dialect, manner.name, name_));
  if (manner.needs_keys || !definer.abilities().adds_keys_sooner_afterwards) {
    parts.insert(parts.end(), keys.begin(), keys.end());
  } else if (!keys.empty()) {
    blueprint.finish.push_back(
        fmt::format("ALTER TABLE {} ADD {}", Qualified(dialect, name_), fmt::join(keys, ", ADD ")));
  }
  blueprint.create =
      fmt::format("CREATE {}TABLE {} ({}){}", manner.is_temporary ? "TEMPORARY " : "",
                  Qualified(dialect, manner.name), fmt::join(parts, ", "), definer.TableOptions());
  return blueprint;
}

// Some servers refuse the word COLUMN, and none needs it.
std::vector<std::string> NewTable::Additions(const Dialect& dialect, const Table& table) const {
  std::vector<std::string> statements;
  statements.reserve(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    statements.push_back(fmt::format("ALTER TABLE {} ADD {} {}", table.sql,
                                     dialect.Quote(columns_[i].name), types_[i]));
  }
  return statements;
}

Schema NewTable::Declared() const {
  Schema columns = columns_;
  for (size_t i = 0; i < columns.size(); ++i) columns[i].declared = types_[i];
  return columns;
}

Status NewTable::Confirm(Table& created) const {
  // MySQL can be set to add a key of its own, in front.
  if (created.columns.size() == columns_.size() + 1) {
    created.columns.erase(created.columns.begin());
    created.primary_key.clear();
  }
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Column& given = columns_[i];
    if (i == created.columns.size() || created.columns[i].name != given.name) {
      return Error("the server would change the name of column {}; give it a shorter one",
                   Shown(given.name));
    }
    SqlColumn& column = created.columns[i];
    if (HasFewerDigits(column.type, given.type)) {
      return Error(
          "column {}: the server's {} has fewer digits than {}; keep them with --as-text {}, or "
          "accept that by creating the table yourself",
          given.name, TypeName(column), TypeName(given), given.name);
    }
    // SQLite would make up a key for a NULL.
    column.nullable = given.nullable;
  }
  return Status::OK();
}

}  // namespace ladle
