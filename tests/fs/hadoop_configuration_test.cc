#include "fs/hadoop_configuration.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/home.h"

namespace ladle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class SiteFiles : public testing::Test {
 protected:
  SiteFiles() { scratch_.Set("HADOOP_CONF_DIR", scratch_.folder()); }

  void Write(const std::string& name, std::string_view body) const {
    scratch_.Write(name, fmt::format("<configuration>{}</configuration>", body));
  }

  static Result<Properties> Read() { return ReadSiteFiles({"core-site.xml", "hdfs-site.xml"}); }

  static std::string Expanded(const std::string& value) {
    const Properties properties = {
        {"a", "1"}, {"b", "${a}2"}, {"key1", "nested"}, {"loop", "${loop}"}, {"it", value}};
    return ExpandVariables(properties, "etl").at("it");
  }

  ScratchHome scratch_;
};

TEST_F(SiteFiles, ALaterValueWinsUnlessItIsEmptyOrTheEarlierIsFinal) {
  Write("core-site.xml", R"(<property name="a" value="core"/><property name="c" value="core"/>
      <property><name> b </name><value>core</value><final>true</final></property>)");
  Write("hdfs-site.xml", R"(<property name="a" value="hdfs"/><property name="b" value="hdfs"/>
      <property><name>c</name><value/></property>)");
  EXPECT_THAT(Must(Read()), ElementsAre(Pair("a", "hdfs"), Pair("b", "core"), Pair("c", "core")));
}

TEST_F(SiteFiles, IncludeOthersWhereTheyStand) {
  Write("core-site.xml", R"(<property name="a" value="before"/><xi:include href="more/one.xml"/>
      <property name="b" value="after"/><xi:include href="none.xml">
      <xi:fallback><property name="d" value="fallback"/></xi:fallback></xi:include>)");
  Write("more/one.xml", R"(<property name="a" value="one"/><property name="b" value="one"/>
      <include href="two.xml"/>)");
  scratch_.Write("more/two.xml", R"(<property name="c" value="two"/>)");
  EXPECT_THAT(Must(Read()), ElementsAre(Pair("a", "one"), Pair("b", "after"), Pair("c", "two"),
                                        Pair("d", "fallback")));

  Write("core-site.xml", R"(<xi:include href="none.xml"/>)");
  EXPECT_THAT(FailureOf(Read()), HasSubstr(R"(core-site.xml includes "none.xml")"));
  Write("core-site.xml", R"(<xi:include href="core-site.xml"/>)");
  EXPECT_THAT(FailureOf(Read()), HasSubstr("does it include itself?"));
}

TEST_F(SiteFiles, HaveTheirVariablesExpanded) {
  scratch_.Set("LADLE_SET", "set");
  scratch_.Set("LADLE_EMPTY", "");
  EXPECT_EQ(Expanded("${b}/${key${a}}/${user.name}"), "12/nested/etl");
  EXPECT_EQ(Expanded("${env.LADLE_SET:-x} ${env.LADLE_EMPTY:-a-b}"), "set a-b");
  EXPECT_EQ(Expanded("${none} ${a} ${} } ${env.LADLE_EMPTY} ${"),
            "${none} 1 ${} } ${env.LADLE_EMPTY} ${");
  EXPECT_EQ(Expanded("${loop}"), "${loop}");
}

RC_GTEST_FIXTURE_PROP(SiteFiles, KeepTextThatNamesNoVariable, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("$", "{", "}", "${", "x", "é"));
  const std::string text = fmt::to_string(fmt::join(pieces, ""));
  RC_ASSERT(Expanded(text) == text);
}

TEST(NumberOf, TakesHadoopsUnitsAndNothingElse) {
  EXPECT_EQ(Must(NumberOf({{"size", " 128M"}}, "size", 0)), 128 << 20);
  EXPECT_EQ(Must(NumberOf({}, "size", 7)), 7);
  for (const char* text : {"m", "-1", "1.5g", "12 x", "9999999999t"})
    EXPECT_THAT(FailureOf(NumberOf({{"size", text}}, "size", 0)), HasSubstr("size is")) << text;
}

}  // namespace
}  // namespace ladle
