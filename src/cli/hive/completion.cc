#include "cli/hive/completion.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/hive/script.h"
#include "hive/embedded/known_settings.h"
#include "hive/functions/functions.h"
#include "hive/functions/printing.h"

namespace ladle::hive_cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kFirstWords =
    "add alter analyze create delete describe dfs drop exit explain from insert load merge msck "
    "quit reset select set show source truncate update use with";
constexpr std::string_view kKeywords =
    "all and array asc between bigint binary boolean buckets by cascade case cast change char "
    "cluster clustered collection column columns comment create cross cube current data database "
    "databases date decimal delimited desc directory distinct distribute double drop else end "
    "escaped except exists extended external false fields float following format formatted from "
    "full function functions group grouping having if inner inpath inputformat insert int "
    "intersect interval into items join keys lateral left like limit lines local location macro "
    "map matched not null nulls orc order outer outputformat over overwrite parquet partition "
    "partitioned partitions preceding range rename repair replace right rlike rollup row rows "
    "select semi sequencefile serde serdeproperties set sets smallint sort sorted stored string "
    "struct table tables tablesample tblproperties temporary terminated textfile then timestamp "
    "tinyint transform true unbounded union using values varchar view views when where window with";
constexpr std::string_view kBeforeTable =
    "desc describe formatted from into join partitions table update view";
constexpr std::string_view kBeforeDatabase = "database schema use";

Words WordsOf(std::string_view list) {
  const std::vector<std::string_view> words = SplitOn(list, ' ');
  return {words.begin(), words.end()};
}

bool IsIn(std::string_view list, std::string_view word) {
  return std::ranges::count(SplitOn(list, ' '), word) > 0;
}

void Append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// Asks by SHOW, and so sees temporary tables and a metastore as statements do.
class Listing final : public hive::Results {
 public:
  static Words Of(hive::Warehouse& warehouse, const hive::Statement& show) {
    Listing listing;
    const InterruptScope interrupts;
    std::ignore = warehouse.Execute(show, listing, std::make_shared<Summary>(), interrupts.token());
    return std::move(listing.names_);
  }

  Status Start(const Schema& /*columns*/, std::vector<bool> /*constants*/) override {
    return Status::OK();
  }
  Status Write(const arrow::RecordBatch& batch) override {
    hive::PrintCells(Type::Of(Kind::kString), *batch.column_data()[0], /*is_constant=*/false,
                     [&](std::optional<std::string_view> name) {
                       names_.emplace_back(Trim(name.value_or("")));
                     });
    return Status::OK();
  }
  void Report(std::string /*line*/) override {}

 private:
  Words names_;
};

// Of the tables among a statement's words, or only of the one that `alias` stands for.
Words ColumnsIn(hive::Warehouse& warehouse, const Words& words, std::string_view alias) {
  const auto word = [&](size_t i) { return i < words.size() ? words[i] : ""; };
  Words columns;
  for (size_t i = 1; i < words.size(); ++i) {
    if (!IsIn(kBeforeTable, words[i - 1])) continue;
    const size_t dot = words[i].rfind('.');
    const hive::TableName name = {
        .database = words[i].substr(0, dot == std::string::npos ? 0 : dot),
        .table = words[i].substr(dot + 1)};
    if (alias.empty() || alias == name.table || alias == word(word(i + 1) == "as" ? i + 2 : i + 1))
      Append(columns, Listing::Of(warehouse, hive::ShowColumns{.name = name}));
  }
  return columns;
}

// Only what can be typed without back quotes is offered.
bool IsPlain(std::string_view name) { return std::ranges::all_of(name, IsOfName); }

// `typed` is the word at the cursor, `preceding` the statement's words before it, and `all` those
// and the rest.
Words Candidates(hive::Warehouse& warehouse, std::string_view typed, const Words& preceding,
                 const Words& all) {
  const bool is_upper = !typed.empty() && std::isupper(static_cast<unsigned char>(typed[0])) != 0;
  const auto cased = [&](Words words) {
    if (is_upper) std::ranges::transform(words, words.begin(), ToUpper);
    return words;
  };
  if (preceding.empty()) return cased(WordsOf(kFirstWords));
  if (preceding[0] == "set") return preceding.size() == 1 ? hive::SettingNames() : Words();
  if (IsCommand(preceding[0])) return {};
  const bool wants_table = IsIn(kBeforeTable, preceding.back());
  if (const size_t dot = typed.rfind('.'); dot != typed.npos) {
    const std::string owner = ToLower(typed.substr(0, dot));
    Words names = wants_table ? Words() : ColumnsIn(warehouse, all, owner);
    if (names.empty()) names = Listing::Of(warehouse, hive::ShowTables{.database = owner});
    for (std::string& name : names) name.insert(0, typed.substr(0, dot + 1));
    return names;
  }
  if (IsIn(kBeforeDatabase, preceding.back())) return Listing::Of(warehouse, hive::ShowDatabases());
  Words names =
      wants_table ? Listing::Of(warehouse, hive::ShowTables()) : ColumnsIn(warehouse, all, "");
  if (wants_table) {
    // With its tables, so that Tab goes on to the dot.
    for (const std::string& database : Listing::Of(warehouse, hive::ShowDatabases())) {
      if (typed.empty() || !database.starts_with(ToLower(typed))) continue;
      for (const std::string& table :
           Listing::Of(warehouse, hive::ShowTables{.database = database}))
        names.push_back(fmt::format("{}.{}", database, table));
    }
  }
  const auto fits = [&](const std::string& name) { return name.starts_with(ToLower(typed)); };
  if (typed.empty() || (wants_table && std::ranges::any_of(names, fits))) return names;
  Append(names, cased(WordsOf(kKeywords)));
  if (!wants_table) Append(names, cased(hive::FunctionNames()));
  return names;
}

}  // namespace

Completions Complete(hive::Warehouse& warehouse, std::string_view earlier, std::string_view before,
                     std::string_view after) {
  size_t start = before.size();
  while (start > 0 && IsOfName(before[start - 1])) --start;
  const std::string_view typed = before.substr(start);
  Script script;
  script.Add(fmt::format("{}{}", earlier, before.substr(0, start)));
  const Words preceding = NamesIn(script.pending());
  Words all = preceding;
  Append(all, NamesIn(after.substr(0, after.find(';'))));

  std::set<std::string> fitting;
  for (std::string& word : Candidates(warehouse, typed, preceding, all)) {
    if (IsPlain(word) && ToLower(word).starts_with(ToLower(typed))) fitting.insert(std::move(word));
  }
  return {start, {fitting.begin(), fitting.end()}};
}

}  // namespace ladle::hive_cli
