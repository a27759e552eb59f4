#include "cli/sqoop/arguments.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "cli/process_arguments.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/text_flags.h"
#include "tests/support/home.h"

namespace ladle::sqoop {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using Words = std::vector<std::string>;

class Arguments : public testing::Test {
 protected:
  static Result<Options> Parse(const Words& words) { return ParseArguments(words, kImport); }

  Result<Words> Expand(std::string_view file) const {
    return ExpandOptionsFiles(Words{"--options-file", scratch_.Write("options", file), "last"});
  }

  ScratchHome scratch_;
};

TEST_F(Arguments, SpellAFlagInAllOfSqoopsWays) {
  for (const Words& words : std::vector<Words>{{"-m", "2"},
                                               {"-m2"},
                                               {"-m=2"},
                                               {"--m", "2"},
                                               {"--m=2"},
                                               {"--num-mappers", "2"},
                                               {"--num-mappers=2"},
                                               {"-num-mappers", "2"},
                                               {"-m", "2", "", "--m", "\"2\""}}) {
    EXPECT_EQ(Must(Parse(words)).num_mappers, "2") << words[0];
  }
  for (const char* word : {"--m1", "--num-mapper", "--tab", "--TABLE", "-zP"})
    EXPECT_THAT(FailureOf(Parse({word, "1"})),
                HasSubstr(fmt::format("Unrecognized argument: {}", word)));
}

TEST_F(Arguments, KeepValuesAsSqoopDoes) {
  for (const auto& [typed, kept] :
       std::map<std::string, std::string>{{"", ""},
                                          {"-5", "-5"},
                                          {"-", "-"},
                                          {"a=b", "a=b"},
                                          {"'t'", "'t'"},
                                          {R"("t")", "t"},
                                          {R"("")", ""},
                                          {R"(")", R"(")"},
                                          {R"("a" = "b")", R"(a" = "b)"}}) {
    EXPECT_EQ(Must(Parse({"--where", typed})).where, kept);
    EXPECT_EQ(Must(Parse({"--where=" + typed})).where, kept);
  }
}

TEST_F(Arguments, AreRefusedWithAReason) {
  for (const auto& [words, message] : std::map<Words, std::string>{
           {{"--table"}, "Missing argument for option: table"},
           {{"--password", "--table", "t"}, "Missing argument for option: password"},
           {{"--table", "a", "-table", "b"}, "--table is given twice"},
           {{"--verbose=true"}, "--verbose takes no value"},
           {{"--verbose", "true"}, "Unrecognized argument after --verbose"},
           {{"--tabel", "t"}, "did you mean --table?"},
           {{"--export-dir", "d"}, "belongs to another tool"},
           {{"--table", "t", "-Da=b"}, "directly after the tool's name"},
           {{"--table", "t", " "}, "a space after a backslash"},
           {{"--table t"}, "as two words"},
           {{"--delete-target-dir\r"}, "a line end in the same word"},
           {{"--", "--schema", "s", "--where", "a"}, "--where stands after --"}}) {
    EXPECT_THAT(FailureOf(Parse(words)), HasSubstr(message));
  }
}

TEST_F(Arguments, ThatAreMistypedNeverShowAPassword) {
  for (const Words& words : std::vector<Words>{{"--password hunter2"},
                                               {"--passwordhunter2"},
                                               {"--pasword=hunter2"},
                                               {"--pasword hunter2"},
                                               {"-phunter2"},
                                               {"-Phunter2"},
                                               {"-P", "hunter2"},
                                               {"-P=hunter2"},
                                               {"--password", "my", "hunter2"},
                                               {"--password", "my", "-hunter2"},
                                               {"--username", "etl--password", "hunter2"},
                                               {"--password", "hunter2", "--password", "hunter3"},
                                               {"--connectjdbc:mysql://u:hunter2@h"},
                                               {"jdbc:mysql://h?password=hunter2"},
                                               {"--verbose", "-Dkey=hunter2"},
                                               {"--", "--password=hunter2"}}) {
    EXPECT_THAT(FailureOf(Parse(words)), AllOf(Not("(no failure)"), Not(HasSubstr("hunter"))));
  }
}

TEST_F(Arguments, TakeHadoopsOptionsFirst) {
  const auto xml = [&](const char* name, const char* properties) {
    std::string text;
    for (const std::string_view key : SplitOn(properties, ' '))
      text += fmt::format("<property><name>{}</name><value>{}</value></property>", key, name);
    return scratch_.Write(name, "<configuration>" + text + "</configuration>");
  };
  xml("sqoop-site.xml", "a b c");
  scratch_.Set("SQOOP_CONF_DIR", scratch_.folder());
  const Options options =
      Must(Parse({"-Da=1", "-D", "a=2=3", "-conf", xml("conf.xml", "a b"), "-D d=4", "-fs",
                  "file:///", "-libjars", "x.jar", "--table", "t", "--", "--schema", "s"}));
  EXPECT_THAT(options.properties,
              ElementsAre(Pair("a", "2=3"), Pair("b", "conf.xml"), Pair("c", "sqoop-site.xml"),
                          Pair("d", "4"), Pair("fs.defaultFS", "file:///")));
  EXPECT_THAT(options.extra, ElementsAre("--schema", "s"));
}

TEST_F(Arguments, ComeFromAnOptionsFileOneToALine) {
  EXPECT_THAT(Must(Expand("\xEF\xBB\xBFimport\r\n\r\n# a comment\r\n  --query \r\nSELECT 1 \\\r\n"
                          "  WHERE a = 'x'\r\n' '\r\n\"\"")),
              ElementsAre("import", "--query", "SELECT 1 WHERE a = 'x'", " ", "", "last"));
  EXPECT_THAT(FailureOf(Expand("--password\n'hunter2")),
              AllOf(HasSubstr("options line 2: Malformed option"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(FailureOf(Expand({"i\0m\0", 4})), HasSubstr("has a NUL byte"));
}

RC_GTEST_FIXTURE_PROP(Arguments, GiveEachFlagItsOwnValueInAnyOrderAndSpelling, ()) {
  Words words;
  std::vector<const Flag*> given;
  for (const Flag& flag : Flags()) {
    if ((flag.tools & kImport) == 0 || flag.field == nullptr || flag.value.empty()) continue;
    const std::string name =
        fmt::format("{}{}", *rc::gen::element<const char*>("-", "--"), flag.name);
    const std::string value = fmt::format("-{} = 'x'!", given.size());
    const Words mention =
        *rc::gen::arbitrary<bool>() ? Words{name, value} : Words{name + "=" + value};
    words.insert(*rc::gen::arbitrary<bool>() ? words.begin() : words.end(), mention.begin(),
                 mention.end());
    given.push_back(&flag);
  }
  const Options options = Must(Parse(words));
  for (size_t i = 0; i < given.size(); ++i)
    RC_ASSERT((options.*given[i]->field) == fmt::format("-{} = 'x'!", i));
}

TEST(ParseCharacter, TakesSqoopsSpellings) {
  for (const auto& [typed, character] : std::map<std::string, std::string>{{"|", "|"},
                                                                           {"\t", "\t"},
                                                                           {"é", "é"},
                                                                           {"\\", "\\"},
                                                                           {"\\\\", "\\"},
                                                                           {"\\t", "\t"},
                                                                           {"\\n", "\n"},
                                                                           {"\\r", "\r"},
                                                                           {"\\b", "\b"},
                                                                           {"\\\"", "\""},
                                                                           {"\\'", "'"},
                                                                           {"\\001", "\1"},
                                                                           {"\\0001", "\1"},
                                                                           {"\\011", "\t"},
                                                                           {"\\0177", "\x7F"},
                                                                           {"\\0x01", "\1"},
                                                                           {"\\0X7C", "|"},
                                                                           {"\\0x4e2d", "中"},
                                                                           {"\\0", {'\0'}}}) {
    EXPECT_EQ(Must(ParseCharacter(typed)), character) << typed;
  }
  for (const char* typed :
       {"\\177", "\\x01", "\\u0001", "\\f", "\\r\\n", "\\08", "\\0x", "\\0xd800", "\\0x10000"})
    EXPECT_THAT(FailureOf(ParseCharacter(typed)), HasSubstr("Cannot understand")) << typed;
  for (const char* typed : {"~~", "0x01", "\xE9"})
    EXPECT_THAT(FailureOf(ParseCharacter(typed)), HasSubstr("is not one character")) << typed;
  EXPECT_THAT(FailureOf(ParseCharacter("")), HasSubstr("Character argument expected"));
}

TEST(UnescapeJava, ReadsAStringLiteral) {
  EXPECT_EQ(UnescapeJava(R"(\\N|\\\\N|\t\f|\101\400|\u00e9\ud83d\ude00)"),
            "\\N|\\\\N|\t\f|A 0|é😀");
  EXPECT_EQ(UnescapeJava(R"(\N\u12\)"), R"(\N\u12\)");
  EXPECT_EQ(UnescapeJava(R"(a\=b\\)", UnknownEscape::kDropBackslash), "a=b\\");
}

TEST_F(Arguments, ForInputFallBackOneByOneToThoseForOutput) {
  const Options options =
      Must(Parse({"--fields-terminated-by", "|", "--input-fields-terminated-by", "\\0",
                  "--enclosed-by", "\"", "--input-optionally-enclosed-by", "'", "--null-string",
                  "a", "--input-null-non-string", "b"}));
  EXPECT_EQ(
      Must(OutputText(options)),
      (SqoopText{
          .field_delimiter = "|", .encloser = "\"", .enclose_all = true, .null_string = "a"}));
  EXPECT_EQ(
      Must(InputText(options)),
      (SqoopText{
          .field_delimiter = "|", .encloser = "'", .null_string = "a", .null_non_string = "b"}));
  EXPECT_EQ(Must(OutputText(Must(Parse({"--mysql-delimiters", "--fields-terminated-by", "|"})))),
            (SqoopText{.encloser = "'", .escape = "\\"}));
}

TEST(HideSecrets, OverwritesOnlyWhatMayBeAPassword) {
  Words words = {
      "-Da.secret.key=ab", "-D",      "b.password=ab", "-connect", "a=b", "--password", "ab",
      "--password=ab",     "--table", "secrets",       "-m",       "1"};
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  HideSecrets(pointers);
  EXPECT_THAT(words,
              ElementsAre("-Da.secret.key=xx", "-D", "b.password=xx", "-connect", "xxx",
                          "--password", "xx", "--password=xx", "--table", "secrets", "-m", "1"));
}

TEST(TransferredLine, HasSqoopsUnitsAndDigits) {
  EXPECT_EQ(TransferredLine(1264, 12.34561),
            "Transferred 1.2344 KB in 12.3456 seconds (102.3846 bytes/sec)");
  EXPECT_EQ(TransferredLine(1024, 1), "Transferred 1,024 bytes in 1 seconds (1,024 bytes/sec)");
  EXPECT_EQ(TransferredLine(0, 0.5), "Transferred 0 bytes in 0.5 seconds (0 bytes/sec)");
}

}  // namespace
}  // namespace ladle::sqoop
