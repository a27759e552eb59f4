#include "verify/compare.h"

#include <random>

#include <rapidcheck/gtest.h>

#include "tests/engine/rows_source.h"
#include "tests/support/home.h"

namespace ladle::verify {
namespace {

struct Table {
  Schema schema;
  TextRows rows;
};

Comparison Compared(const Table& a, const Table& b, CompareSpec spec = {}, bool rereads = true) {
  const ScratchHome home;
  spec.scratch = home.folder();
  RowsSource first(a.schema, a.rows);
  RowsSource second(b.schema, b.rows);
  const Both<std::unique_ptr<Snapshot>> pins = {Must(first.Pin({})), Must(second.Pin({}))};
  return Must(
      Compare({Input{&first, pins[0].get(), true}, Input{&second, pins[1].get(), rereads}}, spec));
}

struct Value {
  Type type;
  std::optional<std::string> text;

  Value(Type given, std::optional<std::string> typed)
      : type(std::move(given)), text(std::move(typed)) {}
  Value(Kind kind, std::optional<std::string> typed) : Value(Type::Of(kind), std::move(typed)) {}
  Table AsTable() const { return {ColumnsOf({type}), {{text}}}; }
};

void ExpectEach(const std::vector<Both<Value>>& pairs, bool is_same) {
  const CompareSpec spec = {.zone = Must(TimeZone::Named("Europe/Berlin"))};
  for (const auto& [a, b] : pairs) {
    SCOPED_TRACE(fmt::format("{} {} and {} {}", ToString(a.type), a.text.value_or("NULL"),
                             ToString(b.type), b.text.value_or("NULL")));
    EXPECT_EQ(Compared(a.AsTable(), b.AsTable(), spec).IsSame(), is_same);
    EXPECT_EQ(Compared(b.AsTable(), a.AsTable(), spec).IsSame(), is_same);
  }
}

using enum Kind;

TEST(Compare, TakesEqualValuesOfOtherTypesForTheSame) {
  ExpectEach(
      {
          {{{kInt8, "1"}, {Type::Decimal(5, 2), "1.00"}}},
          {{{kDouble, "100"}, {kNumeric, "100.000"}}},
          {{{kDouble, "9.99"}, {Type::Decimal(5, 3), "9.99"}}},
          {{{kDouble, "1152921504606846976"}, {kInt64, "1152921504606846976"}}},
          {{{kFloat, "0.5"}, {kDouble, "0.5"}}},
          {{{kFloat, "0.1"}, {kDouble, "0.1"}}},
          {{{kFloat, "0.1"}, {kDouble, "0.10000000149011612"}}},
          {{{kFloat, "0.1"}, {kString, "0.1"}}},
          {{{kDouble, "NaN"}, {kFloat, "NaN"}}},
          {{{kDouble, "-0.0"}, {kString, "-0.0"}}},
          {{{kDouble, "1e23"}, {kString, "1.0E23"}}},
          {{{kDouble, "4.9e-324"}, {kString, "4.9E-324"}}},
          {{{kInt32, "7"}, {kString, "7.0"}}},
          {{{kBoolean, "true"}, {kInt8, "1"}}},
          {{{kBoolean, "false"}, {kString, "F"}}},
          {{{kDate, "2020-02-29"}, {kTimestamp, "2020-02-29 00:00:00"}}},
          {{{kTimestamp, "2020-02-29 01:02:03.5"}, {kString, "2020-02-29T01:02:03.500000000"}}},
          {{{kInstant, "2020-10-25 00:30:00Z"}, {kTimestamp, "2020-10-25 02:30:00"}}},
          {{{kInstant, "2020-10-25 01:30:00Z"}, {kString, "2020-10-25 02:30:00+01"}}},
          {{{kTime, "01:02:03"}, {kString, "01:02:03.000"}}},
          {{{kBinary, "61"}, {kString, "a"}}},
          {{{kInt32, std::nullopt}, {kString, std::nullopt}}},
      },
      /*is_same=*/true);
}

TEST(Compare, HidesNoDifferenceInAConversion) {
  ExpectEach(
      {
          {{{kInt64, "9007199254740993"}, {kDouble, "9007199254740992"}}},
          {{{kInt64, "1152921504606847000"}, {kDouble, "1152921504606846976"}}},
          {{{kString, "9007199254740993"}, {kDouble, "9007199254740992"}}},
          {{{kFloat, "0.1"}, {kDouble, "0.100000001"}}},
          {{{kNumeric, "0.10000000000000000001"}, {kDouble, "0.1"}}},
          {{{kDouble, "-0.0"}, {kDouble, "0"}}},
          {{{kDouble, "NaN"}, {kDouble, std::nullopt}}},
          {{{kString, "1e999"}, {kDouble, "Infinity"}}},
          {{{kString, "007"}, {kInt32, "7"}}},
          {{{kString, " 7"}, {kInt32, "7"}}},
          {{{kString, "10"}, {kInt32, "1"}}},
          {{{kString, "1.005"}, {Type::Decimal(5, 2), "1.005"}}},
          {{{kString, "1.0"}, {kString, "1"}}},
          {{{kString, ""}, {kString, std::nullopt}}},
          {{{kString, ""}, {kInt32, std::nullopt}}},
          {{{kString, "a "}, {kString, "a"}}},
          {{{kString, "A"}, {kString, "a"}}},
          {{{kBoolean, "true"}, {kInt8, "2"}}},
          {{{kDate, "2020-02-29"}, {kTimestamp, "2020-02-29 00:00:00.000001"}}},
          {{{kDate, "2020-03-01"}, {kString, "2020-02-30"}}},
          {{{kTimestamp, "2020-02-29 01:02:03"}, {kString, "2020-02-29 01:02:03.000000001"}}},
          {{{kInstant, "2020-10-25 01:30:00Z"}, {kTimestamp, "2020-10-25 02:30:00"}}},
          {{{kInstant, "2020-10-25 01:30:00Z"}, {kInstant, "2020-10-25 00:30:00Z"}}},
      },
      /*is_same=*/false);
}

TEST(Compare, KeepsTheCellsOfARowApart) {
  EXPECT_FALSE(
      Compared({StringColumns(2), {{"ab", ""}}}, {StringColumns(2), {{"a", "b"}}}).IsSame());
  EXPECT_FALSE(Compared({StringColumns(2), {{"a", "b"}, {"c", "d"}}},
                        {StringColumns(2), {{"a", "d"}, {"c", "b"}}})
                   .IsSame());
}

// Few values, so that rows repeat. No two of a column are equal.
const std::vector<std::vector<std::optional<std::string>>>& Choices() {
  static const std::vector<std::vector<std::optional<std::string>>> choices = {
      {std::nullopt, "0", "1", "10", "-1"},
      {std::nullopt, "", " ", "a", std::string(253, 'x'), std::string(254, 'x')},
      {std::nullopt, "0.01", "0.1", "100"},
      {std::nullopt, "2020-01-01 00:00:00", "2020-01-01 00:00:00.000001"}};
  return choices;
}

RC_GTEST_PROP(Compare, FindsJustTheOneRowThatWasChangedLostOrDoubled, ()) {
  Table a = {
      ColumnsOf({Type::Of(kInt32), Type::Of(kString), Type::Decimal(9, 2), Type::Of(kTimestamp)}),
      TextRows(*rc::gen::inRange(1, 60))};
  for (TextRow& row : a.rows) {
    for (const auto& choices : Choices()) row.push_back(*rc::gen::elementOf(choices));
  }
  Table b = {*rc::gen::element(a.schema, StringColumns(4)), a.rows};
  std::ranges::shuffle(b.rows, std::mt19937(*rc::gen::arbitrary<unsigned>()));
  const CompareSpec spec = {.memory_bytes = *rc::gen::element<size_t>(500, 1 << 20)};
  const bool rereads = *rc::gen::arbitrary<bool>();
  RC_ASSERT(Compared(a, b, spec, rereads).IsSame());

  Both<int64_t> expected = {1, 1};
  if (const int change = *rc::gen::inRange(0, 3); change == 0) {
    const size_t column = *rc::gen::inRange(0, 4);
    b.rows[0][column] =
        *rc::gen::distinctFrom(rc::gen::elementOf(Choices()[column]), b.rows[0][column]);
  } else if (change == 1) {
    b.rows.pop_back();
    expected = {1, 0};
  } else {
    expected = {0, *rc::gen::inRange(1, 3)};
    b.rows.insert(b.rows.end(), expected[1], TextRow(b.rows[0]));
  }
  const Comparison comparison = Compared(a, b, spec, rereads);
  RC_ASSERT(!comparison.IsSame());
  RC_ASSERT(comparison.own_rows == expected);
}

}  // namespace
}  // namespace ladle::verify
