// CREATE VIEW and ALTER VIEW ... AS.
#include <algorithm>
#include <ctime>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/table_scans.h"
#include "hive/syntax/lexer.h"
#include "hive/syntax/query.h"
#include "hive/syntax/quoting.h"

namespace ladle::hive::embedded {
namespace {

using Spot = std::pair<int, int>;

Spot SpotOf(Position at) { return {at.line, at.column}; }

// Notes the tables that a view's query names, and reads none of them.
class Mentions final : public TableScans {
 public:
  Mentions(const Context& context, const Table& view)
      : TableScans(context), context_(context), view_(view) {}

  Result<TableShape> Find(const TableName& name) override {
    ARROW_ASSIGN_OR_RAISE(TableShape shape, TableScans::Find(name));
    if (shape.database == view_.database && shape.name == view_.name)
      return Numbered(ErrorCode::kOther, Error("the view {} would read itself", view_.FullName()));
    ARROW_ASSIGN_OR_RAISE(const bool is_temporary,
                          context_.catalog.IsTemporary(shape.database, shape.name));
    if (is_temporary)
      return Numbered(ErrorCode::kOther,
                      Error("a view cannot read the temporary table {}", shape.name));
    // Those in the views that it reads all have their database.
    if (name.database.empty()) bare_.insert(SpotOf(name.at));
    return shape;
  }
  Result<std::string> Scan(const TableShape& /*shape*/, const std::string& /*condition*/) override {
    return "";
  }

  Result<std::string> ScanOutput(const ScriptRun& /*script*/) override { return ""; }

  bool IsBare(Position at) const { return bare_.contains(SpotOf(at)); }

 private:
  const Context& context_;
  const Table& view_;
  std::set<Spot> bare_;
};

bool HasStar(const std::vector<Token>& tokens) {
  return std::ranges::adjacent_find(tokens, [](const Token& before, const Token& token) {
           const std::string& word = before.text;
           return token.written == "*" && (word == "select" || word == "distinct" ||
                                           word == "all" || word == "," || word == ".");
         }) != tokens.end();
}

// The query in a form that means the same in any database, and after its tables have got more
// columns. Hive runs this text, and takes the view's columns from it by name.
Result<std::string> Expanded(const Context& context, const CreateView& statement,
                             const Mentions& mentions, const Schema& given,
                             const std::vector<Field>& columns) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Token> tokens,
                        Tokenize(statement.text, statement.text_at));
  std::set<std::string> names;
  std::vector<std::string> items;
  for (size_t i = 0; i < given.size(); ++i) {
    names.insert(given[i].name);
    items.push_back(
        fmt::format("{} AS {}", QuotedName(given[i].name), QuotedName(columns[i].name)));
  }
  const bool wraps =
      (HasStar(tokens) || !statement.columns.empty()) && names.size() == given.size();
  std::string text;
  size_t copied = 0;
  for (const Token& token : std::span(tokens).first(tokens.size() - 1)) {
    const size_t start = token.written.data() - statement.text.data();
    text.append(statement.text, copied, start - copied);
    copied = start;
    // That is after the WITH, which Hive takes only at the very start.
    if (wraps && SpotOf(token.at) == SpotOf(statement.query->at))
      text += fmt::format("SELECT {} FROM (", fmt::join(items, ", "));
    if (mentions.IsBare(token.at)) text += QuotedName(context.database) + ".";
  }
  text.append(statement.text, copied);
  return wraps ? fmt::format("{}) {}", text, QuotedName(statement.name.table)) : text;
}

Result<std::vector<Field>> ViewColumns(const CreateView& statement, Schema given) {
  if (!statement.columns.empty() && statement.columns.size() != given.size()) {
    return ErrorAt(statement.columns[0].at, ErrorCode::kOther,
                   fmt::format("the view names {} columns, but its query has {}",
                               statement.columns.size(), given.size()));
  }
  for (size_t i = 0; i < given.size(); ++i) {
    given[i].type = Storable(given[i].type);
    if (!statement.columns.empty()) given[i].name = statement.columns[i].name;
  }
  ARROW_ASSIGN_OR_RAISE(std::vector<Field> columns, ColumnsOf(given));
  for (size_t i = 0; i < statement.columns.size(); ++i)
    columns[i].comment = statement.columns[i].comment.value_or("");
  return columns;
}

Result<Table> NewView(const Context& context, const TableName& name) {
  ARROW_RETURN_NOT_OK(CheckName("view", name.table));
  ARROW_ASSIGN_OR_RAISE(const Database database, context.RequireDatabase(context.DatabaseOf(name)));
  Table view = {.database = database.name,
                .name = name.table,
                .owner = context.settings.user,
                .created_seconds = std::time(nullptr)};
  // Hive gives it these two classes, but no SerDe.
  ARROW_ASSIGN_OR_RAISE(view.storage, StoredAs("textfile"));
  view.storage.serde.clear();
  return view;
}

}  // namespace

Status Execute(Context& context, const CreateView& statement) {
  using enum CreateView::IfExists;
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const auto existing, context.FindEntry(statement.name));
  if (existing && statement.if_exists == kKeep) return Status::OK();
  if (existing && statement.if_exists == kRefuse)
    return Error("Table {} already exists", existing->FullName());
  ARROW_ASSIGN_OR_RAISE(Table view, existing || statement.if_exists == kMust
                                        ? TableToAlter(context, statement.name, /*is_view=*/true)
                                        : NewView(context, statement.name));
  if (!view.partition_keys.empty())
    return LeaveToServer(view.FullName() + " is a partitioned view");
  Mentions mentions(context, view);
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                        Analyse(*statement.query, mentions, context.functions));
  ARROW_ASSIGN_OR_RAISE(view.columns, ViewColumns(statement, query.columns));
  ARROW_ASSIGN_OR_RAISE(std::string expanded,
                        Expanded(context, statement, mentions, query.columns, view.columns));
  if (!IsUtf8(expanded)) return Error("the view's query is not UTF-8; convert the script");
  view.view = View{.original = statement.text, .expanded = std::move(expanded)};
  for (const auto& [key, value] : statement.properties) view.properties[key] = value;
  if (existing) {
    change->Add(context.catalog.Alter(*existing, view, {}));
  } else {
    ARROW_RETURN_NOT_OK(AddTable(context, view, *change));
  }
  return change->Commit();
}

}  // namespace ladle::hive::embedded
