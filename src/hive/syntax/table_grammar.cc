#include <array>
#include <memory>
#include <set>
#include <utility>

#include "base/strings.h"
#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Sort = Token::Sort;

ColumnDefinition ReadColumn(Cursor& in) {
  const auto refuse_constraints = [&] {
    if (in.SeesAny(
            {"primary key", "foreign key", "unique (", "unique disable", "check (", "not null"}) ||
        (in.Sees("constraint") && !in.SeesAny({",", ")", "comment"}, 2))) {
      in.Fail(NotSupported(in.at(), "a constraint"));
    }
  };
  refuse_constraints();
  ColumnDefinition column{.at = in.at(), .name = in.Name("a column name"), .type = ReadType(in)};
  refuse_constraints();
  in.Refuse({"default"});
  column.comment = in.StringAfter("comment");
  return column;
}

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

void ReadStorage(Cursor& in, StorageClauses& storage) {
  if (in.Accept("row")) {
    in.Expect("format");
    ReadRowFormat(in, storage);
  }
  if (in.Sees("stored by")) return;
  if (!in.Accept("stored")) return;
  in.Expect("as");
  if (in.Accept("inputformat")) {
    storage.input_format = in.String();
    in.Expect("outputformat");
    storage.output_format = in.String();
  } else {
    storage.stored_as = in.Name("a file format");
  }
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

AddPartitions ReadAddPartitions(Cursor& in, TableName name) {
  AddPartitions add{.name = std::move(name), .if_not_exists = in.Accept("if not exists")};
  do {
    in.Expect("partition");
    add.partitions.push_back(
        {.spec = ReadPartitionTerms(in, false), .location = in.StringAfter("location")});
  } while (in.Sees("partition"));
  return add;
}

DropPartitions ReadDropPartitions(Cursor& in, TableName name) {
  DropPartitions drop{.name = std::move(name), .if_exists = in.Accept("if exists")};
  drop.partitions = in.List([&](Cursor&) {
    in.Expect("partition");
    return ReadPartitionTerms(in, true);
  });
  in.Accept("purge");  // Ladle keeps no trash.
  return drop;
}

}  // namespace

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
  return in.Accept("partition") ? ReadPartitionTerms(in, false) : PartitionSpec();
}

CreateTable ReadCreateTable(Cursor& in, bool external) {
  CreateTable table{.external = external, .if_not_exists = in.Accept("if not exists")};
  table.name = ReadTableName(in);
  if (in.Accept("like")) {
    table.like = ReadTableName(in);
  } else {
    if (in.Sees("(")) table.columns = in.ListInParentheses(ReadColumn);
    table.comment = in.StringAfter("comment");
    if (in.Accept("partitioned")) {
      in.Expect("by");
      table.partition_keys = in.ListInParentheses(ReadColumn);
    }
    RefuseRepeatedColumns(in, table);
    in.Refuse({"clustered by", "skewed by"});
  }
  ReadStorage(in, table.storage);
  const std::optional<std::string> handler = in.StringAfter("stored by");
  if (handler && in.Accept("with serdeproperties"))
    table.storage.serde_properties = ReadProperties(in);
  table.location = in.StringAfter("location");
  if (in.Accept("tblproperties")) table.properties = ReadProperties(in);
  if (handler) table.properties["storage_handler"] = *handler;
  if (const Position at = in.at(); !table.like && in.Accept("as")) {
    if (!table.columns.empty())
      in.Fail(at, "CREATE TABLE AS takes its columns from the query; remove the list");
    table.query = std::make_shared<const Query>(ReadQuery(in));
  }
  return table;
}

Statement ReadAlterTable(Cursor& in) {
  TableName name = ReadTableName(in);
  if (in.SeesAny({"partition", "if"}, 1)) {
    if (in.Accept("add")) return ReadAddPartitions(in, std::move(name));
    if (in.Accept("drop")) return ReadDropPartitions(in, std::move(name));
  }
  ReadOptionalPartition(in);
  if (in.Sees(Sort::kWord)) {
    std::string action = in.Peek().text;
    if (in.SeesAny({"add", "drop", "set", "unset", "replace"})) action += " " + in.Peek(1).text;
    in.Fail(NotSupported(in.at(), "ALTER TABLE ... " + ToUpper(action)));
  }
  in.FailExpecting("ADD PARTITION or DROP PARTITION");
  return {};
}

}  // namespace ladle::hive::grammar
