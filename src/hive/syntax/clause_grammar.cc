// The clauses of a query that have a small language of their own.
#include <charconv>
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Sort = Token::Sort;

// In ((a + 1) * 2, (a, b)) only the second parenthesis is a set's.
std::vector<Node> ReadGroupingSet(Cursor& in) {
  if (in.Accept("( )")) return {};
  const bool is_list =
      in.Sees("(") && !SeesQuery(in, 1) && in.SeesAny({",", ")"}, in.Peek().span + 1);
  return is_list ? in.ListInParentheses(ReadExpression) : std::vector{ReadExpression(in)};
}

void ReadBucketSample(Cursor& in, Sample& sample) {
  sample.count = in.WholeNumber();
  in.Expect("out of");
  sample.buckets = in.WholeNumber();
  if (sample.count < 1 || sample.count > sample.buckets) {
    in.Fail(ErrorAt(sample.at, ErrorCode::kWrongBucket,
                    fmt::format("there is no bucket {} among {}; they count from 1", sample.count,
                                sample.buckets)));
  }
  if (in.Accept("on")) sample.keys = in.List(ReadExpression);
}

void ReadPercentSample(Cursor& in, Sample& sample) {
  sample.unit = Sample::Unit::kPercent;
  const std::string& text = in.Take().text;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, sample.percent).ptr != end || sample.percent > 100) {
    in.Fail(sample.at, "a sample must be from 0 to 100 percent");
  }
  in.Expect("percent");
}

// To the lexer 100M is a name.
void ReadSizeSample(Cursor& in, Sample& sample) {
  constexpr int64_t kMostUnits = int64_t{1} << 32;
  sample.unit = Sample::Unit::kBytes;
  const std::string& text = in.Peek().text;
  const size_t power = text.empty() ? text.npos : std::string_view("bkmg").find(text.back());
  const char* digits_end = text.data() + text.size() - (text.empty() ? 0 : 1);
  if (power == text.npos || text.size() < 2 ||
      std::from_chars(text.data(), digits_end, sample.count).ptr != digits_end ||
      sample.count > kMostUnits) {
    return in.FailExpecting("BUCKET, or an amount such as 10 ROWS, 5 PERCENT or 100M");
  }
  sample.count <<= 10 * power;
  in.Take();
}

ColumnDefinition ReadScriptColumn(Cursor& in) {
  ColumnDefinition column{.at = in.at(), .name = in.Name("a column name")};
  const bool has_type =
      in.SeesAny({"array <", "map <", "struct <", "bigint", "binary", "boolean", "char", "date",
                  "decimal", "double", "float", "int", "integer", "numeric", "smallint", "string",
                  "timestamp", "tinyint", "varchar"});
  column.type = has_type ? ReadType(in) : Type::Of(Kind::kString);
  return column;
}

StorageClauses ReadScriptFormat(Cursor& in) {
  StorageClauses format;
  if (const Position at = in.at(); in.Sees("row format")) {
    ReadStorage(in, format);
    if (format.stored_as || format.input_format) in.Fail(at, "TRANSFORM takes no STORED AS");
    // A ROW FORMAT that names no delimiter has that of a table, and not a tab.
    if (!format.serde && !format.fields_terminated_by) format.fields_terminated_by = "\001";
  }
  if (in.SeesAny({"recordreader", "recordwriter"})) {
    in.Fail(in.at(), "a RECORDREADER or RECORDWRITER is a Java class, and Ladle runs no Java");
  }
  return format;
}

}  // namespace

void ReadGroupBy(Cursor& in, Select& select) {
  using enum Select::Totals;
  if (in.SeesAny({"rollup (", "cube ("})) {
    select.totals = in.Take().text == "rollup" ? kRollup : kCube;
    select.group_by = in.ListInParentheses(ReadExpression);
    return;
  }
  if (in.Accept("( )")) {
    select.totals = kSets;
    select.grouping_sets.emplace_back();
    return;
  }
  if (!in.Sees("grouping sets")) select.group_by = ReadKeys(in);
  if (in.Accept("with rollup")) {
    select.totals = kRollup;
  } else if (in.Accept("with cube")) {
    select.totals = kCube;
  } else if (in.Accept("grouping sets")) {
    select.totals = kSets;
    select.grouping_sets = in.ListInParentheses(ReadGroupingSet);
  }
}

Sample ReadSample(Cursor& in, Position at) {
  Sample sample{.at = at};
  in.Expect("(");
  if (in.Accept("bucket")) {
    ReadBucketSample(in, sample);
  } else if (!in.Sees(Sort::kNumber)) {
    ReadSizeSample(in, sample);
  } else if (in.Sees("percent", 1)) {
    ReadPercentSample(in, sample);
  } else {
    sample.unit = Sample::Unit::kRows;
    sample.count = in.WholeNumber();
    if (!in.Accept("rows")) in.FailExpecting("ROWS or PERCENT");
  }
  in.Expect(")");
  return sample;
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

Transform ReadTransform(Cursor& in, Position at) {
  Transform transform{.at = at, .input = ReadScriptFormat(in)};
  in.Expect("using");
  transform.command = in.String();
  if (in.Accept("as")) {
    transform.columns =
        in.Sees("(") ? in.ListInParentheses(ReadScriptColumn) : in.List(ReadScriptColumn);
  }
  transform.output = ReadScriptFormat(in);
  return transform;
}

}  // namespace ladle::hive::grammar
