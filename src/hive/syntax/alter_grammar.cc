// ALTER, and the statements that look after a table.
#include <utility>

#include "base/strings.h"
#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

AddPartitions ReadAddPartitions(Cursor& in, TableName name) {
  AddPartitions add{.name = std::move(name), .if_not_exists = in.Accept("if not exists")};
  do {
    in.Expect("partition");
    add.partitions.push_back(
        {.spec = ReadPartitionTerms(in), .location = in.StringAfter("location")});
  } while (in.Accept(",") || in.Sees("partition"));
  return add;
}

DropPartitions ReadDropPartitions(Cursor& in, TableName name) {
  DropPartitions drop{.name = std::move(name), .if_exists = in.Accept("if exists")};
  drop.partitions = in.List([&](Cursor&) {
    in.Expect("partition");
    return ReadPartitionTerms(in, true);
  });
  in.Accept("ignore protection");
  in.Accept("purge");  // Ladle keeps no trash.
  return drop;
}

std::string ReadOwner(Cursor& in) {
  return in.Sees(Token::Sort::kString) ? in.String() : in.Name("an owner's name");
}

AlterDatabase ReadAlterDatabase(Cursor& in) {
  AlterDatabase alter{.name = ReadDatabaseName(in)};
  in.Expect("set");
  if (in.Accept("dbproperties")) {
    alter.properties = ReadProperties(in);
  } else if (in.Accept("owner")) {
    alter.owner_is_role = in.Accept("role");
    if (!alter.owner_is_role) in.Expect("user");
    alter.owner = ReadOwner(in);
  } else {
    alter.location = in.StringAfter("location");
    if (!alter.location) in.FailExpecting("DBPROPERTIES, OWNER or LOCATION");
  }
  return alter;
}

alter::Action ReadSet(Cursor& in) {
  if (in.Accept("tblproperties")) return alter::SetProperties{ReadProperties(in)};
  if (in.Accept("location")) return alter::SetLocation{in.String()};
  if (in.Accept("owner user")) return alter::SetOwner{ReadOwner(in)};
  StorageClauses storage;
  if (in.Accept("fileformat")) {
    ReadFileFormat(in, storage);
    storage.serde = in.StringAfter("serde");
  } else if (in.Accept("serde")) {
    storage.serde = in.String();
    if (in.Accept("with serdeproperties")) storage.serde_properties = ReadProperties(in);
  } else if (in.Accept("serdeproperties")) {
    storage.serde_properties = ReadProperties(in);
  } else {
    in.Refuse({"skewed location", "owner role"});
    in.FailExpecting("TBLPROPERTIES, SERDE, SERDEPROPERTIES, FILEFORMAT, LOCATION or OWNER USER");
  }
  return storage;
}

alter::UnsetProperties ReadUnset(Cursor& in) {
  alter::UnsetProperties unset{.of_serde = in.Accept("serdeproperties")};
  if (!unset.of_serde) in.Expect("tblproperties");
  unset.if_exists = in.Accept("if exists");
  unset.keys = in.ListInParentheses([&](Cursor&) { return in.String(); });
  return unset;
}

alter::ChangeColumn ReadChangeColumn(Cursor& in) {
  in.Accept("column");
  alter::ChangeColumn change{.name = in.Name("a column name")};
  change.column = ReadColumn(in, &change.constraints);
  if (in.Accept("first")) {
    change.after = "";
  } else if (in.Accept("after")) {
    change.after = in.Name("a column name");
  }
  return change;
}

alter::Action ReadAction(Cursor& in) {
  if (in.SeesAny({"add columns", "replace columns"})) {
    const bool replaces = in.Take().text == "replace";
    in.Take();
    return alter::Columns{replaces, in.ListInParentheses([&](Cursor&) { return ReadColumn(in); })};
  }
  if (in.Accept("change")) return ReadChangeColumn(in);
  if (in.Accept("set")) return ReadSet(in);
  if (in.Accept("unset")) return ReadUnset(in);
  if (in.Accept("clustered by")) return ReadBuckets(in);
  if (in.Sees("into")) return Buckets{.count = ReadBucketCount(in)};
  if (in.Accept("not clustered")) return Buckets();
  if (in.Accept("not sorted")) return alter::NotSorted();
  if (in.Accept("skewed by")) return ReadSkew(in);
  if (in.Accept("not skewed")) return Skew();
  if (in.Accept("drop constraint")) return alter::DropConstraint{in.Name("a constraint's name")};
  if (in.Accept("add")) {
    if (auto constraint = ReadOptionalConstraint(in, "")) return *std::move(constraint);
    in.FailExpecting("COLUMNS, PARTITION or CONSTRAINT");
  }
  in.Refuse({"archive", "unarchive", "enable", "disable", "not stored as directories",
             "update columns", "update statistics"});
  in.FailExpecting("what to alter, such as ADD, DROP, RENAME, CHANGE or SET");
  return {};
}

Statement ReadAlterTable(Cursor& in, bool is_view) {
  TableName name = ReadTableName(in);
  if (in.Accept("rename to")) return RenameTable{std::move(name), is_view, ReadTableName(in)};
  if (is_view && !in.SeesAny({"set tblproperties", "unset tblproperties"})) {
    CreateView view{.name = std::move(name), .if_exists = CreateView::IfExists::kMust};
    ReadViewQuery(in, view);
    return view;
  }
  if (in.SeesAny({"partition", "if"}, 1)) {
    if (in.Accept("add")) return ReadAddPartitions(in, std::move(name));
    if (in.Accept("drop")) return ReadDropPartitions(in, std::move(name));
  }
  if (in.Accept("recover partitions")) return RepairTable{.name = std::move(name)};
  if (in.Accept("touch"))
    return AlterTable{.name = std::move(name), .partition = ReadOptionalPartition(in)};
  if (in.Accept("exchange partition")) {
    ExchangePartitions exchange{.name = std::move(name), .partition = ReadPartitionTerms(in)};
    in.Expect("with table");
    exchange.source = ReadTableName(in);
    return exchange;
  }
  PartitionSpec partition = ReadOptionalPartition(in);
  if (!partition.empty() && in.Accept("rename")) {
    in.Expect("to partition");
    return RenamePartition{std::move(name), std::move(partition), ReadPartitionTerms(in)};
  }
  if (in.Accept("concatenate") || in.StringAfter("compact")) {
    in.Accept("and wait");
    return Concatenate{std::move(name), std::move(partition)};
  }
  AlterTable alter{std::move(name), is_view, std::move(partition), ReadAction(in)};
  if (std::holds_alternative<alter::Columns>(alter.action) ||
      std::holds_alternative<alter::ChangeColumn>(alter.action)) {
    alter.cascade = !in.Accept("restrict") && in.Accept("cascade");
  }
  return alter;
}

// None of this has an effect, since no index is kept.
void PassOverIndexOptions(Cursor& in) {
  StorageClauses storage;
  in.Expect("as");
  in.String();
  in.Accept("with deferred rebuild");
  if (in.Accept("idxproperties")) ReadProperties(in);
  if (in.Accept("in table")) ReadTableName(in);
  if (in.Accept("partitioned by")) ReadNamesInParentheses(in);
  ReadStorage(in, storage);
  in.StringAfter("location");
  if (in.Accept("tblproperties")) ReadProperties(in);
  in.StringAfter("comment");
}

}  // namespace

Statement ReadAlter(Cursor& in) {
  if (AcceptDatabase(in)) return ReadAlterDatabase(in);
  if (in.Accept("index")) return ReadIndex(in, IndexStatement::Verb::kAlter);
  const bool is_view = in.Accept("view");
  if (!is_view && !in.Accept("table")) in.FailExpecting("TABLE, VIEW or DATABASE");
  return ReadAlterTable(in, is_view);
}

RepairTable ReadRepair(Cursor& in) {
  RepairTable repair{.only_reports = !in.Accept("repair")};
  in.Expect("table");
  repair.name = ReadTableName(in);
  repair.partition = ReadOptionalPartition(in);
  if (in.Accept("drop partitions")) {
    repair.adds = false;
    repair.drops = true;
  } else if (!in.Accept("add partitions")) {
    repair.drops = in.Accept("sync partitions");
  }
  return repair;
}

Analyze ReadAnalyze(Cursor& in) {
  in.Expect("table");
  Analyze analyze{.name = ReadTableName(in), .partition = ReadOptionalPartition(in)};
  in.Expect("compute statistics");
  if (in.Accept("for columns") && in.SeesName())
    analyze.columns = in.List([&](Cursor&) { return in.Name("a column name"); });
  analyze.counts_rows = !in.Accept("noscan");
  return analyze;
}

IndexStatement ReadIndex(Cursor& in, IndexStatement::Verb verb) {
  using enum IndexStatement::Verb;
  IndexStatement index{.verb = verb};
  if (verb == kDrop) in.Accept("if exists");
  if (verb != kShow) in.Name("an index's name");
  in.Expect(verb == kCreate ? "on table" : "on");
  index.table = ReadTableName(in);
  if (verb == kCreate) {
    index.columns = ReadNamesInParentheses(in);
    PassOverIndexOptions(in);
  } else if (verb == kAlter) {
    ReadOptionalPartition(in);
    in.Expect("rebuild");
  } else if (verb == kShow && (in.Accept("from") || in.Accept("in"))) {
    index.table.database = ReadDatabaseName(in);
  }
  return index;
}

}  // namespace ladle::hive::grammar
