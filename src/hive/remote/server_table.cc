#include "hive/remote/server_table.h"

#include <algorithm>

#include "base/strings.h"
#include "hive/catalog/creation_text.h"
#include "hive/syntax/parser.h"
#include "hive/syntax/quoting.h"

namespace ladle::hive {
namespace {

// In a path and in a partition's value, Hive takes off the quotes and undoes no escape.
Result<std::string> Verbatim(std::string_view text) {
  const char quote = text.find('\'') == text.npos ? '\'' : '"';
  const bool is_plain = std::ranges::none_of(
      text, [&](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\\' || c == quote; });
  if (is_plain) return fmt::format("{0}{1}{0}", quote, text);
  return Error(
      "HiveServer2 would change {}; leave out backslashes, control characters and one kind of "
      "quote",
      Shown(text));
}

Result<std::string> WithoutVariables(std::string statement) {
  const size_t at = statement.find("${");
  if (at == statement.npos) return statement;
  return Error("HiveServer2 would take {} for a variable; choose a name or a value without ${{",
               Shown(statement.substr(at, statement.find_first_of("}`'\"", at) + 1 - at)));
}

bool Holds(const TextRows& rows, std::string_view value) {
  // Spark has the table's name between two other columns.
  const size_t column = rows.size() / 2;
  for (size_t row = 0; row < CountRows(rows); ++row) {
    if (rows[column].texts[row] == value) return true;
  }
  return false;
}

}  // namespace

std::string ServerTable::FullName() const {
  return QuotedName(name_.database) + "." + QuotedName(name_.table);
}

Result<bool> ServerTable::Exists(const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(WithoutVariables(FullName()));
  ARROW_ASSIGN_OR_RAISE(
      const TextRows names,
      session_.Query(fmt::format("SHOW TABLES IN {} LIKE {}", QuotedName(name_.database),
                                 QuotedText(name_.table)),
                     stop));
  return Holds(names, name_.table);
}

Result<CreateTable> ServerTable::Describe(const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const TextRows lines,
                        session_.Query("SHOW CREATE TABLE " + FullName(), stop));
  std::string text;
  for (size_t row = 0; row < CountRows(lines); ++row) text.append(lines[0].texts[row]) += '\n';
  Result<Statement> statement = Parse(text);
  const CreateTable* table = statement.ok() ? std::get_if<CreateTable>(&*statement) : nullptr;
  // Loaded files would not be divided as such a table's are.
  if (table != nullptr && table->buckets.count == 0 && table->skew.columns.empty()) return *table;
  return Error(
      "Ladle cannot write files for {}.{} ({}); import into a plain table, and fill this one with "
      "INSERT ... SELECT",
      name_.database, name_.table,
      table != nullptr ? "it is bucketed or skewed"
      : statement.ok() ? "it is no table"
                       : "in its SHOW CREATE TABLE, " + statement.status().message());
}

Result<std::string> ServerTable::LoadStatement(
    const std::string& directory_url, bool overwrite,
    std::span<const std::pair<std::string, std::string>> partition) const {
  if (directory_url.find_first_of("*?[]{}#%") != directory_url.npos)
    return Error("Hive would take {} for a pattern; choose a plainer --target-dir", directory_url);
  ARROW_ASSIGN_OR_RAISE(const std::string path, Verbatim(directory_url));
  std::string statement = fmt::format("LOAD DATA INPATH {} {}INTO TABLE {}", path,
                                      overwrite ? "OVERWRITE " : "", FullName());
  std::vector<std::string> terms;
  for (const auto& [key, value] : partition) {
    ARROW_ASSIGN_OR_RAISE(const std::string quoted, Verbatim(value));
    terms.push_back(QuotedName(key) + "=" + quoted);
  }
  if (!terms.empty()) statement += fmt::format(" PARTITION ({})", fmt::join(terms, ", "));
  return WithoutVariables(std::move(statement));
}

Result<std::string> ServerTable::CreateStatement(const CreateTable& definition) const {
  CreateTable named = definition;
  named.name = name_;
  ARROW_ASSIGN_OR_RAISE(std::string statement, CreationText(named, ""));
  return WithoutVariables(std::move(statement));
}

Status ServerTable::Load(const std::string& create, const std::string& load) {
  const std::string name = FullName();
  bool may_drop = false;
  if (!create.empty()) {
    ARROW_RETURN_NOT_OK(session_.Query(create, {}));
    // Its directory may have had files, which would go with it.
    const auto first = session_.Query(fmt::format("SELECT * FROM {} LIMIT 1", name), {});
    may_drop = first.ok() && CountRows(*first) == 0;
  }
  Status loaded = session_.Query(load, {}).status();
  if (loaded.ok()) return loaded;
  if (!session_.usable())
    return Error("{}; the rows may have been loaded, so look before you run this again",
                 loaded.message());
  if (may_drop) std::ignore = session_.Query("DROP TABLE " + name, {});
  return loaded;
}

}  // namespace ladle::hive
