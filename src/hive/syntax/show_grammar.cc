// SHOW and DESCRIBE.
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Sort = Token::Sort;

std::optional<std::string> ReadOptionalPattern(Cursor& in) {
  if (!in.Accept("like") && !in.Sees(Sort::kString) && !in.SeesName()) return std::nullopt;
  return in.SeesName() ? in.Take().text : in.String();
}

std::string ReadOptionalDatabase(Cursor& in) {
  return in.Accept("in") || in.Accept("from") ? ReadDatabaseName(in) : "";
}

ShowColumns ReadShowColumns(Cursor& in) {
  if (!in.Accept("in")) in.Expect("from");
  ShowColumns show{.name = ReadTableName(in)};
  if (std::string database = ReadOptionalDatabase(in); !database.empty())
    show.name.database = std::move(database);
  show.pattern = ReadOptionalPattern(in);
  return show;
}

ShowTableExtended ReadShowTableExtended(Cursor& in) {
  ShowTableExtended show{.database = ReadOptionalDatabase(in)};
  if (!in.Sees("like")) in.FailExpecting("LIKE");
  show.pattern = ReadOptionalPattern(in).value_or("");
  show.partition = ReadOptionalPartition(in);
  return show;
}

ShowProperties ReadShowProperties(Cursor& in) {
  ShowProperties show{.name = ReadTableName(in)};
  show.key = in.StringAfter("(");
  if (show.key) in.Expect(")");
  return show;
}

// Operators and keywords such as CASE have descriptions too.
DescribeFunction ReadDescribeFunction(Cursor& in) {
  DescribeFunction describe{.extended = in.Accept("extended")};
  if (in.SeesName() || in.Sees(Sort::kEnd) || in.Sees(";")) {
    describe.name = ReadFunctionName(in);
  } else {
    describe.name = {.at = in.at(), .name = in.Take().text};
  }
  return describe;
}

}  // namespace

Statement ReadShow(Cursor& in) {
  if (in.Accept("databases") || in.Accept("schemas")) {
    return ShowDatabases{.pattern = ReadOptionalPattern(in)};
  }
  if (const bool only_views = in.Accept("views"); only_views || in.Accept("tables"))
    return ShowTables{ReadOptionalDatabase(in), ReadOptionalPattern(in), only_views};
  if (in.Accept("table extended")) return ReadShowTableExtended(in);
  if (in.Accept("create")) {
    if (AcceptDatabase(in)) return ShowCreateDatabase{ReadDatabaseName(in)};
    in.Expect("table");
    return ShowCreateTable{ReadTableName(in)};
  }
  if (in.Accept("columns")) return ReadShowColumns(in);
  if (in.Accept("tblproperties")) return ReadShowProperties(in);
  if (in.Accept("functions")) return ShowFunctions{ReadOptionalPattern(in)};
  in.Accept("formatted");
  if (in.Accept("index") || in.Accept("indexes")) return ReadIndex(in, IndexStatement::Verb::kShow);
  if (!in.Accept("partitions"))
    in.FailExpecting("what to show, such as DATABASES, TABLES, PARTITIONS or CREATE TABLE");
  return ShowPartitions{.name = ReadTableName(in), .partition = ReadOptionalPartition(in)};
}

Statement ReadDescribe(Cursor& in) {
  if (in.Accept("function")) return ReadDescribeFunction(in);
  if (AcceptDatabase(in)) {
    const bool extended = in.Accept("extended");
    return DescribeDatabase{ReadDatabaseName(in), extended};
  }
  DescribeTable describe;
  if (in.Accept("extended")) {
    describe.detail = DescribeTable::Detail::kExtended;
  } else if (in.Accept("formatted")) {
    describe.detail = DescribeTable::Detail::kFormatted;
  }
  describe.name = ReadTableName(in);
  describe.partition = ReadOptionalPartition(in);
  if (!in.SeesName()) return describe;
  do {
    describe.column.push_back(in.Name("a column name"));
  } while (in.Accept("."));
  return describe;
}

}  // namespace ladle::hive::grammar
