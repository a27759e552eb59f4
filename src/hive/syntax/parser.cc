#include "hive/syntax/parser.h"

#include <memory>
#include <utility>

#include "base/strings.h"
#include "hive/syntax/cursor.h"
#include "hive/syntax/grammar.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive {
namespace grammar {
namespace {

using Sort = Token::Sort;

CreateDatabase ReadCreateDatabase(Cursor& in) {
  CreateDatabase database{.if_not_exists = in.Accept("if not exists")};
  database.name = ReadDatabaseName(in);
  database.comment = in.StringAfter("comment");
  database.location = in.StringAfter("location");
  if (in.Accept("with dbproperties")) database.properties = ReadProperties(in);
  return database;
}

Statement ReadCreate(Cursor& in) {
  if (AcceptDatabase(in)) return ReadCreateDatabase(in);
  if (in.Accept("view")) return ReadCreateView(in, /*replaces=*/false);
  if (in.Accept("or replace view")) return ReadCreateView(in, /*replaces=*/true);
  if (in.Accept("index")) return ReadIndex(in, IndexStatement::Verb::kCreate);
  return ReadCreateTable(in);
}

Statement ReadDrop(Cursor& in) {
  if (AcceptDatabase(in)) {
    DropDatabase drop{.if_exists = in.Accept("if exists")};
    drop.name = ReadDatabaseName(in);
    drop.cascade = !in.Accept("restrict") && in.Accept("cascade");
    return drop;
  }
  if (in.Accept("index")) return ReadIndex(in, IndexStatement::Verb::kDrop);
  const bool is_view = in.Accept("view");
  if (!is_view && !in.Accept("table")) in.FailExpecting("TABLE, VIEW or DATABASE");
  DropTable drop{.if_exists = in.Accept("if exists"), .is_view = is_view};
  drop.name = ReadTableName(in);
  in.Accept("purge");  // Ladle keeps no trash.
  return drop;
}

Truncate ReadTruncate(Cursor& in) {
  in.Accept("table");
  return {.name = ReadTableName(in), .partition = ReadOptionalPartition(in)};
}

LoadData ReadLoad(Cursor& in) {
  in.Expect("data");
  LoadData load{.local = in.Accept("local")};
  in.Expect("inpath");
  load.path = in.String();
  load.overwrite = in.Accept("overwrite");
  in.Expect("into table");
  load.name = ReadTableName(in);
  load.partition = ReadOptionalPartition(in);
  in.Refuse({"inputformat"});
  return load;
}

void ReadInsertedTable(Cursor& in, Insert::Branch& branch) {
  if (branch.overwrite) {
    in.Expect("table");
  } else {
    if (!in.Accept("into")) in.FailExpecting("INTO or OVERWRITE");
    in.Accept("table");
  }
  branch.name = ReadTableName(in);
  branch.partition = ReadOptionalPartition(in);
  branch.if_not_exists = branch.overwrite && in.Accept("if not exists");
  if (in.Sees("(") && !SeesQuery(in)) branch.columns = ReadNamesInParentheses(in);
}

OutputDirectory ReadOutputDirectory(Cursor& in) {
  OutputDirectory directory{.local = in.Accept("local")};
  in.Expect("directory");
  directory.path = in.String();
  ReadStorage(in, directory.storage);
  return directory;
}

Insert::Branch ReadInsertBranch(Cursor& in, const std::vector<CommonTable>& with,
                                const From& from) {
  in.Expect("insert");
  Insert::Branch branch{.overwrite = in.Accept("overwrite")};
  if (branch.overwrite && in.SeesAny({"local", "directory"})) {
    branch.name.at = in.at();
    branch.directory = ReadOutputDirectory(in);
  } else {
    ReadInsertedTable(in, branch);
  }
  branch.query = std::make_shared<const Query>(
      from.empty() && in.Accept("values")
          ? ReadValues(in)
          : ReadRestOfQuery(in, with.empty() ? ReadOptionalWith(in) : with, from));
  return branch;
}

Statement ReadQueryOrInsert(Cursor& in) {
  std::vector<CommonTable> with = ReadOptionalWith(in);
  From from = in.Accept("from") ? ReadFrom(in) : From();
  if (!in.Sees("insert")) {
    return SelectRows{
        std::make_shared<const Query>(ReadRestOfQuery(in, std::move(with), std::move(from)))};
  }
  Insert insert;
  do {
    insert.branches.push_back(ReadInsertBranch(in, with, from));
  } while (!from.empty() && in.Sees("insert"));
  return insert;
}

void RefuseUnbuiltStatements(Cursor& in) {
  in.Refuse({"abort transactions",
             "alter materialized view",
             "commit",
             "create materialized view",
             "create role",
             "drop materialized view",
             "drop role",
             "export table",
             "grant",
             "import",
             "lock",
             "revoke",
             "rollback",
             "show compactions",
             "show conf",
             "show grant",
             "show locks",
             "show materialized views",
             "show roles",
             "show transactions",
             "start transaction",
             "unlock"});
}

Statement ReadStatement(Cursor& in);

// These ask for more or less of Hive's plan, of which Ladle has none.
Explain ReadExplain(Cursor& in) {
  while (in.SeesAny({"extended", "formatted", "dependency", "logical", "authorization", "cbo"}))
    in.Take();
  if (in.Sees("explain") || (in.Sees("analyze") && !in.Sees("table", 1)))
    in.Fail(NotSupported(in.at(), "EXPLAIN " + ToUpper(in.Peek().text)));
  return {std::make_shared<const Explained>(Explained{ReadStatement(in)})};
}

Statement ReadStatement(Cursor& in) {
  RefuseUnbuiltStatements(in);
  if (in.SeesAny({"select", "with", "from", "insert", "("})) return ReadQueryOrInsert(in);
  if (auto statement = ReadOptionalCreateFunction(in)) return *std::move(statement);
  if (auto statement = ReadOptionalDropFunction(in)) return *std::move(statement);
  if (in.Accept("reload")) {
    if (!in.Accept("function")) in.Accept("functions");
    return ReloadFunctions();
  }
  if (in.Accept("create")) return ReadCreate(in);
  if (in.Accept("drop")) return ReadDrop(in);
  if (in.Accept("use")) return Use{.database = ReadDatabaseName(in)};
  if (in.Accept("truncate")) return ReadTruncate(in);
  if (in.Accept("msck")) return ReadRepair(in);
  if (in.Accept("load")) return ReadLoad(in);
  if (in.Accept("show")) return ReadShow(in);
  if (in.Accept("describe") || in.Accept("desc")) return ReadDescribe(in);
  if (in.Accept("alter")) return ReadAlter(in);
  if (in.Accept("analyze")) return ReadAnalyze(in);
  if (in.Accept("update")) return ReadUpdate(in);
  if (in.Accept("delete")) return ReadDelete(in);
  if (in.Accept("merge")) return ReadMerge(in);
  if (in.Accept("explain")) return ReadExplain(in);
  if (in.Sees(Sort::kWord)) {
    const std::vector<std::string> known = {"alter",    "create", "describe", "drop",    "from",
                                            "insert",   "load",   "select",   "set",     "show",
                                            "truncate", "use",    "with",     "analyze", "delete",
                                            "explain",  "merge",  "update"};
    const std::string& typed = in.Peek().text;
    in.Fail(in.at(),
            fmt::format("no statement begins with {}{}", Shown(typed), DidYouMean(typed, known)));
  }
  in.FailExpecting("a statement");
  return {};
}

}  // namespace
}  // namespace grammar

namespace {

template <typename Tree>
Result<Tree> ReadWhole(std::string_view text, Position start, Tree (*read)(Cursor&)) {
  ARROW_ASSIGN_OR_RAISE(auto tokens, Tokenize(text, start));
  Cursor in(std::move(tokens));
  Tree tree = read(in);
  in.Accept(";");
  if (!in.Sees(Token::Sort::kEnd)) in.FailExpecting("the end of the statement");
  ARROW_RETURN_NOT_OK(in.status());
  return tree;
}

}  // namespace

Result<Statement> Parse(std::string_view text, Position start) {
  return ReadWhole(text, start, grammar::ReadStatement);
}

Result<NodePtr> ParseExpression(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(Node node, ReadWhole(text, {}, grammar::ReadExpression));
  return std::make_shared<const Node>(std::move(node));
}

Result<Type> ParseType(std::string_view text) { return ReadWhole(text, {}, grammar::ReadType); }

}  // namespace ladle::hive
