// What Hive's own SerDes give is as Hive 3.1.3's classes gave it for the same lines.
#include <arrow/array.h>
#include <arrow/json/from_string.h>
#include <nlohmann/json.hpp>

#include "tests/files/random_rows.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::nullopt_t kNull = std::nullopt;
const HiveText kHives = {.serde = JsonRows()};
const HiveText kOpenx = {.serde = JsonRows{.is_openx = true}};
const HiveText kForgiving = {.serde = JsonRows{.is_openx = true, .ignores_malformed = true}};
const Type kInt = Type::Of(Kind::kInt32);
const Type kText = Type::Of(Kind::kString);

class JsonFiles : public TextFolder {
 protected:
  Result<TextRows> Value(const HiveText& format, const Type& type, std::string_view json) {
    return Read(fmt::format(R"({{"a":{}}})", json), format, ColumnsOf({type}));
  }

  // `expected` is in Arrow's JSON.
  void ExpectNested(const HiveText& format, const Type& type, std::string_view json,
                    std::string_view expected) {
    const DataFile file = Put(fmt::format(R"({{"a":{}}})", json));
    const auto batches = Must(ReadBatches({file, 0, file.size}, format, ColumnsOf({type}), {0}));
    const auto wanted =
        Must(arrow::json::ArrayFromJSONString(ToArrow(type), fmt::format("[{}]", expected)));
    EXPECT_TRUE(batches[0]->column(0)->Equals(wanted)) << batches[0]->ToString();
  }
};

TEST_F(JsonFiles, MatchKeysInAnyCaseAndOrder) {
  const auto lines = R"({"B":"x","other":{"a":[3]},"a":1}
 {"a":1,"\u0041":2} ,

{"_col1":"by place"})";
  EXPECT_EQ(Must(Read(lines, kHives, ColumnsOf({kInt, kText}))),
            (TextRows{{"1", "x"}, {"2", kNull}, {kNull, "by place"}}));
}

TEST_F(JsonFiles, TellApartKeysThatStartAlike) {
  for (const size_t size : {1, 7, 8, 16, 62, 63, 64, 200}) {
    const std::string key(size, 'k');
    const std::string lines =
        fmt::format("{{\"{0}\" :1}}\n{{\"{0}k\":2}}\n{{\"{0}\":3}}\n{{\"{0}\\\"\":4}}", key);
    EXPECT_EQ(Must(Read(lines, kHives, {{.name = key, .type = kInt}})),
              (TextRows{{"1"}, {kNull}, {"3"}, {kNull}}));
  }
}

TEST_F(JsonFiles, ConvertValuesAsHiveDoes) {
  const Type money = Type::Decimal(4, 2);
  for (const auto& [type, json, expected] :
       std::vector<std::tuple<Type, std::string, std::optional<std::string>>>{
           {kInt, "1.9", "1"},
           {kInt, "1e2", "100"},
           {Type::Of(Kind::kBoolean), "1", "false"},
           {Type::Of(Kind::kBoolean), R"("TRUE")", "true"},
           {money, R"("1.505")", "1.51"},
           {money, "12345", kNull},
           {kText, "1.50", "1.50"},
           {kText, R"("\\N\t\u00e9")", "\\N\té"},
           {kText, R"( {"x": [1, "}"]} )", R"({"x": [1, "}"]})"},
           {{.kind = Kind::kString, .length = 2}, R"("wxyz")", "wx"},
           {Type::Of(Kind::kDate), R"("2020-01-02 03:04:05")", "2020-01-02"}}) {
    EXPECT_EQ(Must(Value(kHives, type, json)), TextRows{{expected}}) << json;
  }
  ExpectNested(kHives, Type::Map(kInt, kText), R"({"2":"x","1":null,"2":"z"})",
               R"([[2,"z"],[1,null]])");
  ExpectNested(kHives, Type::List(Type::Struct(ColumnsOf({kInt}))), R"([{"A":1,"z":2},null,{}])",
               "[[1],null,[null]]");
}

TEST_F(JsonFiles, NameTheLineOfAValueThatDoesNotFit) {
  for (const auto* json : {R"("3")", "true", "99999999999", "[1]"}) {
    const std::string lines = fmt::format("{{}}\n\n{{\"a\":[1,2]}}\n{{\"a\":[3,{}]}}", json);
    EXPECT_THAT(FailureOf(Read(lines, kHives, ColumnsOf({Type::List(kInt)}))),
                HasSubstr("/data line 4: column a"));
  }
}

TEST_F(JsonFiles, NameAMalformedLineWhicheverColumnsAreWanted) {
  for (const std::string& line : std::vector<std::string>{
           R"({"a":1)", R"({"a":1}{"a":2})", R"({"b":tru})", R"({"b":[1 2]})", R"({"b":"x":1})",
           "[1]", "7", "{\"b\":\"\xFF\"}", R"({"b":})",
           R"({"b":)" + std::string(2000, '[') + std::string(2000, ']') + "}"}) {
    const DataFile file = Put("{}\n" + line);
    for (const std::vector<int>& wanted : {std::vector<int>{}, {0}, {1}}) {
      EXPECT_THAT(FailureOf(ReadBatches({file, 0, file.size}, kHives, StringColumns(2), wanted)),
                  AllOf(HasSubstr("/data line 2"), HasSubstr("ignore.malformed.json")))
          << line;
    }
  }
}

TEST_F(JsonFiles, AreMalformedJustWhenAnotherParserSaysSo) {
  const std::string whole = R"({"a":[{"a":-1.5e3,"c":[]},null],"b":"x","c":{"d":[true,{}]}})";
  const Schema schema = ColumnsOf({Type::List(Type::Struct(StringColumns(1))), kText});
  Random random(4);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  for (int round = 0; round < 1500; ++round) {
    std::string line = whole;
    const size_t at = random() % line.size();
    line.replace(at, random() % 3, random() % 2, R"({}[],:"0e-. x)"[random() % 13]);
    const DataFile file = Put(line);
    const std::string failure =
        ReadBatches({file, 0, file.size}, kHives, schema, std::vector{0, 1}).status().message();
    while (line.ends_with(',')) line.pop_back();
    ASSERT_EQ(failure.find("ignore.malformed") == std::string::npos, nlohmann::json::accept(line))
        << line << failure;
  }
}

TEST_F(JsonFiles, OfOpenxTakeLooserSyntaxAndTypes) {
  const auto lines = "{a: '7', 'b': \"x\ty\",}\n[8, true]\n{\"a\":9,\"b\":\"cut\n\ntext";
  const Schema schema = ColumnsOf({kInt, kText});
  EXPECT_THAT(FailureOf(Read(lines, kOpenx, schema)), HasSubstr("line 3"));
  const TextRow nothing(2);
  EXPECT_EQ(Must(Read(lines, kForgiving, schema)),
            (TextRows{{"7", "x\ty"}, {"8", "true"}, nothing, nothing, nothing}));
  EXPECT_THAT(rules.summary->TakeLines(), ElementsAre(HasSubstr("rows of NULL: 3")));
  for (const auto* json : {"1600000000", "1600000000000", R"("2020-09-13T20:26:40+08:00")",
                           R"("2020-09-13T12:26:40Z")"}) {
    EXPECT_EQ(Must(Value(kOpenx, Type::Of(Kind::kTimestamp), json)),
              TextRows{{"2020-09-13 12:26:40.0"}});
  }
  ExpectNested(kOpenx, Type::List(kInt), "5", "[5]");
  ExpectNested(kOpenx, Type::Map(kText, kInt), R"({"K":1})", R"([["k",1]])");
  ExpectNested(kOpenx, Type::Struct(ColumnsOf({kInt})), R"("")", "null");
}

TEST_F(JsonFiles, OfOpenxMapKeysToColumns) {
  const HiveText format = {.serde = JsonRows{.is_openx = true,
                                             .ignores_case = false,
                                             .dots_in_keys = true,
                                             .keys = {{"a", "Time"}, {"b", "time"}, {"c", "x_y"}}}};
  const Schema schema = StringColumns(3);
  EXPECT_EQ(Must(Read(R"({"time":1,"Time":2,"x.y":3})", format, schema)),
            (TextRows{{"2", "1", "3"}}));
  EXPECT_EQ(Must(Write(format, schema, {{"\n", kNull, "é"}})), R"({"Time":"\n","x_y":"é"})"
                                                               "\n");
}

TEST_F(JsonFiles, RefuseWhatWouldNotReadBack) {
  EXPECT_THAT(FailureOf(Write(kHives, ColumnsOf({Type::Of(Kind::kDouble)}), {{"1"}, {"NaN"}})),
              HasSubstr("row 1: column a"));
  EXPECT_THAT(FailureOf(Write(kHives, ColumnsOf({Type::Of(Kind::kBinary)}), {{"ff"}})),
              HasSubstr("base64"));
}

}  // namespace
}  // namespace ladle
