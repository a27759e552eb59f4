#include <array>
#include <memory>
#include <set>
#include <utility>

#include "base/strings.h"
#include "hive/syntax/grammar.h"
#include "values/limits.h"

namespace ladle::hive::grammar {
namespace {

using Sort = Token::Sort;

constexpr int kMostBuckets = 100'000;

void RefuseRepeatedColumns(Cursor& in, const CreateTable& table) {
  std::set<std::string_view> names;
  for (const auto* columns : {&table.columns, &table.partition_keys}) {
    for (const ColumnDefinition& column : *columns) {
      if (names.insert(column.name).second) continue;
      in.Fail(
          ErrorAt(column.at,
                  columns == &table.columns ? ErrorCode::kDuplicateColumn : ErrorCode::kKeyIsColumn,
                  fmt::format("the table already has a column {}", Shown(column.name))));
    }
  }
}

void ReadRowFormat(Cursor& in, StorageClauses& storage) {
  if (in.Accept("serde")) {
    storage.serde = in.String();
    if (in.Accept("with serdeproperties")) storage.serde_properties = ReadProperties(in);
    return;
  }
  if (!in.Accept("delimited")) in.FailExpecting("DELIMITED or SERDE");
  const auto read = [&](std::string_view first,
                        std::string_view rest) -> std::optional<std::string> {
    if (!in.Accept(first)) return std::nullopt;
    in.Expect(rest);
    return in.String();
  };
  storage.fields_terminated_by = read("fields", "terminated by");
  storage.escaped_by = read("escaped", "by");
  storage.items_terminated_by = read("collection", "items terminated by");
  storage.keys_terminated_by = read("map", "keys terminated by");
  storage.lines_terminated_by = read("lines", "terminated by");
  storage.null_defined_as = read("null", "defined as");
}

// Hive names a partition by a number's value, so hour=05 is "5" even for a key of strings.
std::string WithoutIdleZeros(std::string number) {
  if (number.find_first_of("eE") != std::string::npos) return number;
  if (number.find('.') != std::string::npos) {
    number.erase(number.find_last_not_of('0') + 1);
    if (number.ends_with('.')) number.pop_back();
  }
  number.erase(0, number.find_first_not_of('0'));
  return number.empty() || number.starts_with('.') ? "0" + number : number;
}

std::string ReadPartitionValue(Cursor& in) {
  if (in.SeesAny({"true", "false"})) return in.Take().text;
  if (in.Accept("date") || in.Accept("timestamp") || in.Sees(Sort::kString)) return in.String();
  const std::string sign = in.Accept("-") ? "-" : "";
  if (!in.Sees(Sort::kNumber)) in.FailExpecting("a string or a number");
  std::string number = in.Take().text;
  number.erase(number.find_last_of("0123456789.") + 1);  // The suffix, as of 18L.
  return sign + WithoutIdleZeros(std::move(number));
}

std::pair<std::string, bool> ReadSortColumn(Cursor& in) {
  std::string name = in.Name("a column name");
  const bool ascends = in.Accept("asc") || !in.Accept("desc");
  in.Accept(ascends ? "nulls first" : "nulls last");
  return {std::move(name), ascends};
}

void ReadColumnsAndConstraints(Cursor& in, CreateTable& table) {
  in.Expect("(");
  do {
    if (!SeesTableConstraint(in)) {
      table.columns.push_back(ReadColumn(in, &table.constraints));
      if (const Status count = CheckColumnCount(table.columns.size()); !count.ok())
        in.Fail(in.at(), count.message());
    } else if (auto constraint = ReadOptionalConstraint(in, "")) {
      table.constraints.push_back(*std::move(constraint));
    }
  } while (in.Accept(","));
  in.Expect(")");
}

}  // namespace

std::string ReadDatabaseName(Cursor& in) { return in.Name("a database name"); }

bool AcceptDatabase(Cursor& in) { return in.Accept("database") || in.Accept("schema"); }

ColumnDefinition ReadColumn(Cursor& in, std::vector<Constraint>* constraints) {
  ColumnDefinition column{.at = in.at(), .name = in.Name("a column name"), .type = ReadType(in)};
  while (constraints != nullptr) {
    std::optional<Constraint> constraint = ReadOptionalConstraint(in, column.name);
    if (!constraint) break;
    constraints->push_back(*std::move(constraint));
  }
  column.comment = in.StringAfter("comment");
  return column;
}

void ReadFileFormat(Cursor& in, StorageClauses& storage) {
  if (in.Accept("inputformat")) {
    storage.input_format = in.String();
    in.Expect("outputformat");
    storage.output_format = in.String();
  } else {
    storage.stored_as = in.Name("a file format");
  }
}

void ReadStorage(Cursor& in, StorageClauses& storage) {
  if (in.Accept("row")) {
    in.Expect("format");
    ReadRowFormat(in, storage);
  }
  if (in.Sees("stored by") || !in.Accept("stored")) return;
  in.Expect("as");
  ReadFileFormat(in, storage);
}

int ReadBucketCount(Cursor& in) {
  in.Expect("into");
  const Position at = in.at();
  const int64_t count = in.WholeNumber();
  if (count < 1 || count > kMostBuckets)
    in.Fail(at, fmt::format("the number of buckets must be from 1 to {}", kMostBuckets));
  in.Expect("buckets");
  return static_cast<int>(count);
}

Buckets ReadBuckets(Cursor& in) {
  Buckets buckets{.columns = ReadNamesInParentheses(in)};
  if (in.Accept("sorted by")) buckets.order = in.ListInParentheses(ReadSortColumn);
  buckets.count = ReadBucketCount(in);
  return buckets;
}

// Directories for the values would change only how fast Hive finds them, so none are made.
Skew ReadSkew(Cursor& in) {
  Skew skew{.columns = ReadNamesInParentheses(in)};
  in.Expect("on");
  skew.values = in.ListInParentheses([&](Cursor&) {
    const Position at = in.at();
    auto values = in.Sees("(") ? in.ListInParentheses(ReadPartitionValue)
                               : std::vector{ReadPartitionValue(in)};
    if (values.size() != skew.columns.size()) in.Fail(at, "give a value for each skewed column");
    return values;
  });
  in.Accept("stored as directories");
  return skew;
}

PartitionSpec ReadPartitionTerms(Cursor& in, bool may_compare) {
  return in.ListInParentheses([&](Cursor&) {
    PartitionTerm term{.at = in.at(), .key = in.Name("a partition key")};
    if (may_compare && in.SeesAny({"<>", "!=", "<", "<=", ">", ">="})) {
      term.comparison = in.Accept("!=") ? "<>" : in.Take().text;
    } else if (!in.Accept("=") && !in.Accept("==")) {
      return term;
    }
    term.value = ReadPartitionValue(in);
    return term;
  });
}

Properties ReadProperties(Cursor& in) {
  Properties properties;
  in.Expect("(");
  do {
    std::string key = in.String();
    in.Expect("=");
    properties[std::move(key)] = in.String();
  } while (in.Accept(","));
  in.Expect(")");
  return properties;
}

PartitionSpec ReadOptionalPartition(Cursor& in) {
  return in.Accept("partition") ? ReadPartitionTerms(in) : PartitionSpec();
}

CreateTable ReadCreateTable(Cursor& in) {
  CreateTable table{.temporary = in.Accept("temporary")};
  const bool is_transactional = in.Accept("transactional");
  table.external = in.Accept("external");
  if (!in.Accept("table")) in.FailExpecting(table.external ? "TABLE" : "TABLE, VIEW or DATABASE");
  table.if_not_exists = in.Accept("if not exists");
  table.name = ReadTableName(in);
  if (in.Accept("like")) {
    table.like = ReadTableName(in);
  } else {
    if (in.Sees("(")) ReadColumnsAndConstraints(in, table);
    table.comment = in.StringAfter("comment");
    if (in.Accept("partitioned")) {
      in.Expect("by");
      table.partition_keys =
          in.ListInParentheses([&](Cursor&) { return ReadColumn(in, &table.constraints); });
    }
    RefuseRepeatedColumns(in, table);
    if (in.Accept("clustered by")) table.buckets = ReadBuckets(in);
    if (in.Accept("skewed by")) table.skew = ReadSkew(in);
  }
  ReadStorage(in, table.storage);
  const std::optional<std::string> handler = in.StringAfter("stored by");
  if (handler && in.Accept("with serdeproperties"))
    table.storage.serde_properties = ReadProperties(in);
  table.location = in.StringAfter("location");
  if (in.Accept("tblproperties")) table.properties = ReadProperties(in);
  if (is_transactional) table.properties["transactional"] = "true";
  if (handler) table.properties["storage_handler"] = *handler;
  if (const Position at = in.at(); !table.like && in.Accept("as")) {
    if (!table.columns.empty())
      in.Fail(at, "CREATE TABLE AS takes its columns from the query; remove the list");
    table.query = std::make_shared<const Query>(ReadQuery(in));
  }
  return table;
}

void ReadViewQuery(Cursor& in, CreateView& view) {
  in.Expect("as");
  const Token& first = in.Peek();
  view.query = std::make_shared<const Query>(ReadQuery(in));
  view.text = in.TextFrom(first);
  view.text_at = first.at;
}

CreateView ReadCreateView(Cursor& in, bool replaces) {
  CreateView view;
  if (replaces) {
    view.if_exists = CreateView::IfExists::kReplace;
  } else if (in.Accept("if not exists")) {
    view.if_exists = CreateView::IfExists::kKeep;
  }
  view.name = ReadTableName(in);
  if (in.Sees("(")) {
    view.columns = in.ListInParentheses([&](Cursor&) {
      return ColumnDefinition{
          .at = in.at(), .name = in.Name("a column name"), .comment = in.StringAfter("comment")};
    });
  }
  const std::optional<std::string> comment = in.StringAfter("comment");
  in.Refuse({"partitioned on"});
  if (in.Accept("tblproperties")) view.properties = ReadProperties(in);
  if (comment) view.properties["comment"] = *comment;
  ReadViewQuery(in, view);
  return view;
}

}  // namespace ladle::hive::grammar
