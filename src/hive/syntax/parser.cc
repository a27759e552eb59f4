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

std::string ReadDatabaseName(Cursor& in) { return in.Name("a database name"); }

bool AcceptDatabase(Cursor& in) { return in.Accept("database") || in.Accept("schema"); }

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
  const bool external = in.Accept("external");
  if (!in.Accept("table")) in.FailExpecting(external ? "TABLE" : "TABLE or DATABASE");
  return ReadCreateTable(in, external);
}

Statement ReadDrop(Cursor& in) {
  if (AcceptDatabase(in)) {
    DropDatabase drop{.if_exists = in.Accept("if exists")};
    drop.name = ReadDatabaseName(in);
    drop.cascade = !in.Accept("restrict") && in.Accept("cascade");
    return drop;
  }
  if (!in.Accept("table")) in.FailExpecting("TABLE or DATABASE");
  DropTable drop{.if_exists = in.Accept("if exists")};
  drop.name = ReadTableName(in);
  in.Accept("purge");  // Ladle keeps no trash.
  return drop;
}

Truncate ReadTruncate(Cursor& in) {
  in.Expect("table");
  return {.name = ReadTableName(in), .partition = ReadOptionalPartition(in)};
}

RepairTable ReadRepair(Cursor& in) {
  in.Expect("repair table");
  RepairTable repair{.name = ReadTableName(in)};
  in.Refuse({"drop partitions", "sync partitions", "partition"});
  in.Accept("add partitions");
  return repair;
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

std::optional<std::string> ReadOptionalPattern(Cursor& in) {
  if (in.Accept("like") || in.Sees(Sort::kString)) return in.String();
  return std::nullopt;
}

Statement ReadShow(Cursor& in) {
  if (in.Accept("databases") || in.Accept("schemas")) {
    return ShowDatabases{.pattern = ReadOptionalPattern(in)};
  }
  if (in.Accept("tables")) {
    return ShowTables{.database = in.Accept("in") || in.Accept("from") ? ReadDatabaseName(in) : "",
                      .pattern = ReadOptionalPattern(in)};
  }
  if (!in.Accept("partitions")) in.FailExpecting("DATABASES, TABLES or PARTITIONS");
  return ShowPartitions{.name = ReadTableName(in), .partition = ReadOptionalPartition(in)};
}

Statement ReadDescribe(Cursor& in) {
  if (in.Sees("function")) in.Fail(NotSupported(in.at(), "DESCRIBE FUNCTION"));
  if (AcceptDatabase(in)) {
    if (in.Sees("extended")) in.Fail(NotSupported(in.at(), "DESCRIBE DATABASE EXTENDED"));
    return DescribeDatabase{.name = ReadDatabaseName(in)};
  }
  DescribeTable describe;
  if (in.Accept("extended")) {
    describe.detail = DescribeTable::Detail::kExtended;
  } else if (in.Accept("formatted")) {
    describe.detail = DescribeTable::Detail::kFormatted;
  }
  describe.name = ReadTableName(in);
  if (in.SeesName()) in.Fail(NotSupported(in.at(), "DESCRIBE of one column or partition"));
  return describe;
}

Query ReadValues(Cursor& in) {
  const Position start = in.at();
  ValueRows values;
  do {
    const Position at = in.at();
    const size_t count = values.rows.emplace_back(in.ListInParentheses(ReadExpression)).size();
    if (count != values.rows[0].size()) {
      in.Fail(at, fmt::format("the first row has {} values, but this one has {}",
                              values.rows[0].size(), count));
    }
  } while (in.Accept(","));
  return {.at = start, .body = std::move(values)};
}

Insert::Branch ReadInsertBranch(Cursor& in, const std::vector<CommonTable>& with,
                                const From& from) {
  in.Refuse({"insert overwrite directory", "insert overwrite local directory"});
  in.Expect("insert");
  Insert::Branch branch{.overwrite = in.Accept("overwrite")};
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
             "alter database",
             "alter index",
             "alter materialized view",
             "alter schema",
             "alter view",
             "analyze table",
             "commit",
             "create function",
             "create index",
             "create materialized view",
             "create or replace view",
             "create role",
             "create temporary external table",
             "create temporary function",
             "create temporary macro",
             "create temporary table",
             "create view",
             "delete",
             "drop function",
             "drop index",
             "drop materialized view",
             "drop role",
             "drop temporary function",
             "drop temporary macro",
             "drop view",
             "explain",
             "export table",
             "grant",
             "import",
             "lock",
             "merge",
             "msck table",
             "reload",
             "revoke",
             "rollback",
             "show columns",
             "show compactions",
             "show conf",
             "show create database",
             "show create table",
             "show functions",
             "show grant",
             "show locks",
             "show materialized views",
             "show roles",
             "show table extended",
             "show tblproperties",
             "show transactions",
             "show views",
             "start transaction",
             "unlock",
             "update"});
}

Statement ReadStatement(Cursor& in) {
  RefuseUnbuiltStatements(in);
  if (in.SeesAny({"select", "with", "from", "insert", "("})) return ReadQueryOrInsert(in);
  if (in.Accept("create")) return ReadCreate(in);
  if (in.Accept("drop")) return ReadDrop(in);
  if (in.Accept("use")) return Use{.database = ReadDatabaseName(in)};
  if (in.Accept("truncate")) return ReadTruncate(in);
  if (in.Accept("msck")) return ReadRepair(in);
  if (in.Accept("load")) return ReadLoad(in);
  if (in.Accept("show")) return ReadShow(in);
  if (in.Accept("describe") || in.Accept("desc")) return ReadDescribe(in);
  if (in.Accept("alter")) {
    in.Expect("table");
    return ReadAlterTable(in);
  }
  if (in.Sees(Sort::kWord)) {
    const std::vector<std::string> known = {"alter",    "create", "describe", "drop", "from",
                                            "insert",   "load",   "select",   "set",  "show",
                                            "truncate", "use",    "with"};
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

Result<Type> ParseType(std::string_view text) { return ReadWhole(text, {}, grammar::ReadType); }

}  // namespace ladle::hive
