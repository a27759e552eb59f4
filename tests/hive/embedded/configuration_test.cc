#include "hive/embedded/configuration.h"

#include <gmock/gmock.h>

#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using ::testing::HasSubstr;

Configuration With(const Configuration::Values& values) {
  Configuration configuration;
  for (const auto& [name, value] : values) Must(configuration.Set(name, value));
  return configuration;
}

TEST(Configuration, LeavesWhatNamesNoVariable) {
  const std::string text = "${b} ${ a} $a ${} ${a ${hiveconf:a} ${";
  EXPECT_EQ(Must(With({{"hivevar:a", "1"}, {"b", "2"}}).Substitute(text)), text);
}

TEST(Configuration, BuildsANameFromAVariable) {
  EXPECT_EQ(Must(With({{"hivevar:a", "b"}, {"hivevar:b1", "$1\\"}}).Substitute("${${a}1}")),
            "$1\\");
}

TEST(Configuration, RefusesAVariableThatNamesItself) {
  for (const char* value : {"${a}", "${a}${a}${a}${a} and a good deal of text around them"}) {
    EXPECT_THAT(FailureOf(With({{"hivevar:a", value}}).Substitute("${a}")), HasSubstr("itself"));
  }
}

TEST(Configuration, SoonGivesUpOnVariablesThatMultiply) {
  EXPECT_THAT(FailureOf(With({{"hivevar:a", "${a}${a}"}}).Substitute("${a}")),
              HasSubstr("more than 100000 times"));
}

TEST(Configuration, CanTurnSubstitutionOff) {
  const Configuration off = With({{"hivevar:a", "1"}, {"hive.variable.substitute", "FALSE"}});
  EXPECT_EQ(Must(off.Substitute("${a}")), "${a}");
}

TEST(Configuration, KnowsASettingByEachOfItsNames) {
  EXPECT_TRUE(With({{"hiveconf:mapred.input.dir.recursive", "true"}})
                  .Flag("mapreduce.input.fileinputformat.input.dir.recursive"));
  EXPECT_EQ(With({{"metastore.thrift.uris", "thrift://a:1"}}).Text("hive.metastore.uris"),
            "thrift://a:1");
}

}  // namespace
}  // namespace ladle::hive
