// The rules of the grammar that more than one of its files use. Each reads one construct.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hive/syntax/cursor.h"
#include "hive/syntax/query.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::grammar {

// expression_grammar.cc
Node ReadExpression(Cursor& in);
// An expression, * or alias.*.
Node ReadExpressionOrStar(Cursor& in);
// The same, where an alias may follow.
Node ReadSelectedValue(Cursor& in);
// The values after GROUP BY and its like, which may stand in one pair of parentheses.
std::vector<Node> ReadKeys(Cursor& in);
std::vector<SortTerm> ReadSortTerms(Cursor& in);
std::vector<SortTerm> Ascending(const std::vector<Node>& keys);

// clause_grammar.cc
// Each follows its first keywords.
void ReadGroupBy(Cursor& in, Select& select);
Sample ReadSample(Cursor& in, Position at);
Query ReadValues(Cursor& in);
// After the values that go to the program.
Transform ReadTransform(Cursor& in, Position at);

// window_grammar.cc
Window ReadWindow(Cursor& in);

// type_grammar.cc
Type ReadType(Cursor& in);

// query_grammar.cc
// Whether a query starts here, after any number of opening parentheses.
bool SeesQuery(const Cursor& in, size_t ahead = 0);
TableName ReadTableName(Cursor& in);
std::vector<std::string> ReadNamesInParentheses(Cursor& in);
std::vector<CommonTable> ReadOptionalWith(Cursor& in);
From ReadFrom(Cursor& in);
Query ReadQuery(Cursor& in);
// For a caller that has read the WITH, and perhaps a FROM that stands before the SELECT.
Query ReadRestOfQuery(Cursor& in, std::vector<CommonTable> with, From from);

// In the rest, a rule for a statement follows its first keywords.

// table_grammar.cc
CreateTable ReadCreateTable(Cursor& in);
CreateView ReadCreateView(Cursor& in, bool replaces);
// From the AS on.
void ReadViewQuery(Cursor& in, CreateView& view);
std::string ReadDatabaseName(Cursor& in);
bool AcceptDatabase(Cursor& in);
// Given `constraints`, it takes those that follow the type.
ColumnDefinition ReadColumn(Cursor& in, std::vector<Constraint>* constraints = nullptr);
// ROW FORMAT and STORED AS, if they are there.
void ReadStorage(Cursor& in, StorageClauses& storage);
void ReadFileFormat(Cursor& in, StorageClauses& storage);
// After CLUSTERED BY, and after SKEWED BY.
Buckets ReadBuckets(Cursor& in);
Skew ReadSkew(Cursor& in);
// INTO n BUCKETS.
int ReadBucketCount(Cursor& in);
Properties ReadProperties(Cursor& in);
PartitionSpec ReadPartitionTerms(Cursor& in, bool may_compare = false);
PartitionSpec ReadOptionalPartition(Cursor& in);

// constraint_grammar.cc
bool SeesTableConstraint(const Cursor& in);
// `column` is the one whose type has just been read, or empty for a constraint of the table.
std::optional<Constraint> ReadOptionalConstraint(Cursor& in, const std::string& column);

// alter_grammar.cc
Statement ReadAlter(Cursor& in);
RepairTable ReadRepair(Cursor& in);
Analyze ReadAnalyze(Cursor& in);
IndexStatement ReadIndex(Cursor& in, IndexStatement::Verb verb);

// change_grammar.cc
ChangeRows ReadUpdate(Cursor& in);
ChangeRows ReadDelete(Cursor& in);
ChangeRows ReadMerge(Cursor& in);

// show_grammar.cc
Statement ReadShow(Cursor& in);
Statement ReadDescribe(Cursor& in);

// function_grammar.cc
FunctionName ReadFunctionName(Cursor& in);
// These two read the whole statement, or nothing if it is about neither a function nor a macro.
std::optional<Statement> ReadOptionalCreateFunction(Cursor& in);
std::optional<Statement> ReadOptionalDropFunction(Cursor& in);

}  // namespace ladle::hive::grammar
