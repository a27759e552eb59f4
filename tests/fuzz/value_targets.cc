// Single values, and Java's patterns.

#include "base/java_pattern.h"
#include "base/regex.h"
#include "cli/hbase/escapes.h"
#include "dataset/moments.h"
#include "fs/glob.h"
#include "hive/functions/date_pattern.h"
#include "sql/moment.h"
#include "tests/fuzz/rows.h"
#include "tests/fuzz/target.h"
#include "values/parser.h"
#include "values/printer.h"

namespace ladle::fuzz {
namespace {

const std::vector<std::pair<Type, std::string_view>>& Examples() {
  static const std::vector<std::pair<Type, std::string_view>> examples = {
      {Type::Of(Kind::kBoolean), "true"},
      {Type::Of(Kind::kInt8), "-128"},
      {Type::Of(Kind::kInt32), "+2147483647"},
      {Type::Of(Kind::kInt64), "-9223372036854775808"},
      {Type::Of(Kind::kUInt64), "18446744073709551615"},
      {Type::Of(Kind::kFloat), "1.5e-7f"},
      {Type::Of(Kind::kDouble), "-4.9E-324"},
      {Type::Decimal(9, 2), "-1234567.895"},
      {Type::Decimal(38, 10), "1234567890123456789012345678.9e-1"},
      {Type::Of(Kind::kNumeric), "1.50e21"},
      {{.kind = Kind::kString, .length = 3, .padded = true}, "é中"},
      {Type::Of(Kind::kBinary), "00 ff 0a"},
      {Type::Of(Kind::kDate), "2020-02-29"},
      {Type::Of(Kind::kTime), "23:59:59.999999"},
      {Type::Of(Kind::kTimestamp), "9999-12-31 23:59:59.999999"},
      {Type::Of(Kind::kInstant), "2018-11-05 00:30:00.5"}};
  return examples;
}

Result<std::string> Reprinted(const Column& column, const Rules& rules, std::string_view text,
                              bool padded) {
  ARROW_ASSIGN_OR_RAISE(const ColumnData data,
                        ColumnParser(column, rules).Parse({&text, 1}, padded));
  const ColumnView view(*data);
  return view.IsNull(0) ? Result<std::string>(Error("NULL")) : ValueText(column.type, view, 0);
}

Inputs ValueSeeds(const ScratchHome&) {
  Inputs seeds;
  for (const auto& [type, text] : Examples())
    seeds.push_back(Choosing(seeds.size(), Choosing(0, text)));
  return seeds;
}

Status Value(std::string_view input, const ScratchHome&) {
  Column column = {.name = "c", .type = TakeChoice(input, Examples()).first};
  const uint8_t choice = TakeByte(input);
  column.takes_odd_values = (choice & 4) != 0;
  const Result<std::string> printed = Reprinted(column, RulesOf(choice), input, false);

  // The fast ways give what the plain one does, whatever follows the field.
  const std::string roomy = std::string(input).append(ColumnBuilder::kPadding, '7');
  const Result<std::string> fast =
      Reprinted(column, RulesOf(choice), {roomy.data(), input.size()}, true);
  Require(fast.ok() == printed.ok());
  ARROW_RETURN_NOT_OK(printed);
  Require(*fast == *printed);

  const Result<std::string> again = Reprinted(column, RulesOf(choice & 1), *printed, false);
  Require(again.ok() ? *again == *printed : IsTemporal(column.type.kind));
  return Status::OK();
}

Status Moments(std::string_view input, const ScratchHome&) {
  const bool is_spelt = dataset::ReadMoment(input) || dataset::ReadClock(input);
  if (const auto bound = Moment::Parse(input)) {
    const auto again = Moment::Parse(bound->Text());
    Require(again && again->instant() == bound->instant());
    return Status::OK();
  }
  if (is_spelt) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(TimeZone zone, TimeZone::Named(input));
  zone.ToInstant(zone.ToWallClock(1'600'000'000'000'000));
  return Status::OK();
}

// A pattern, and then a text.
Status DatePatterns(std::string_view input, const ScratchHome&) {
  ARROW_ASSIGN_OR_RAISE(auto pattern, hive::DatePattern::Compile(TakeLine(input)));
  TimeZone zone = RulesOf(2).zone;
  ARROW_ASSIGN_OR_RAISE(const auto instant, pattern.Parse(input, zone, 2020));
  const int64_t wall_clock = zone.ToWallClock(instant.value_or(0));
  const std::string text(pattern.Format(wall_clock, wall_clock - instant.value_or(0)));
  std::ignore = pattern.Parse(text, zone, 2020);
  return instant ? Status::OK() : Error("the text is not of the pattern");
}

// Likewise.
Status Regexes(std::string_view input, const ScratchHome&) {
  const std::string_view pattern = TakeLine(input);
  ARROW_ASSIGN_OR_RAISE(Regex regex, Regex::Compile(pattern));
  // The search is PCRE2's, and a long one tells nothing more.
  const std::string_view text = input.substr(0, 40);
  regex.Start(text);
  size_t matches = 0;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const bool found, regex.Find());
    if (!found) break;
    Require(++matches <= text.size() + 1);
    for (size_t i = 0; i <= regex.group_count(); ++i)
      Require(text.find(regex.Group(i).value_or("")) != text.npos);
  }
  if (const auto plain = AsPlainText(pattern); plain && IsUtf8(text))
    Require((matches > 0) == (text.find(*plain) != text.npos));
  return Status::OK();
}

// Likewise.
Status Globs(std::string_view input, const ScratchHome&) {
  ARROW_ASSIGN_OR_RAISE(const auto matches, NameMatcher(TakeLine(input)));
  return matches(std::string(input)) ? Status::OK() : Error("it does not match");
}

Status Escapes(std::string_view input, const ScratchHome&) {
  Require(hbase::Unescaped(hbase::Escaped(input)) == input);
  Require(IsUtf8(Shown(input)));
  hbase::Unescaped(input);
  return PercentDecode(input) ? Status::OK() : Error("it has a bare %");
}

}  // namespace

Targets ValueTargets() {
  return {{"values", ValueSeeds, Value},
          {"moments",
           Written({"2020-01-02 03:04:05.678+08:00", "20200102", "January 31, 2024 11:59 PM",
                    "2024年1月31日", "1/31/2024 1:02:03Z", "23:59:59.5", "GMT+8", "Asia/Kolkata"}),
           Moments},
          {"date_patterns",
           Written({"yyyy-MM-dd'T'HH:mm:ss.SSSXXX\n2020-01-02T03:04:05.678+01:00",
                    "EEE, d MMM yy h:mm a Z\nThu, 2 Jan 20 3:04 PM -0800",
                    "yyyyDDDkkKK ''\n20200020303 '"}),
           DatePatterns},
          {"regexes",
           Written({"(?i)^(?<y>\\d{4})-[a-z&&[^b]]+?\\p{Alpha}*\\Q.\\E$\n2020-acd.",
                    "\\u00e9|\\x{4e2d}|\\0101|(a)\\1\\b\\R\\h[\\w\\-\\]]\\p{IsLatin}\né中A",
                    "(?x) a # b\na", "a\\.b\\|\na.b|"}),
           Regexes},
          {"globs", Written({"part-{m,r{1,2}}-[0-9][!a]*.?z\\*\npart-r1-00000.gz*"}), Globs},
          {"escapes", Written({"a\\x00\\\\xFFé\xFF%2F"}), Escapes}};
}

}  // namespace ladle::fuzz
