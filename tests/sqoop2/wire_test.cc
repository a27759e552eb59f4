#include "sqoop2/wire.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/status.h"

namespace ladle::sqoop2 {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Link LinkWith(std::vector<Input> inputs) {
  return {.name = "l",
          .connector = "c",
          .forms = {.forms = {{.name = "f", .inputs = std::move(inputs)}}}};
}

std::string BodyOf(const Link& link, Secrets secrets = Secrets::kIncluded) {
  return WriteLinks({&link, 1}, secrets);
}

RC_GTEST_PROP(Wire, KeepsEveryValue,
              (const std::string& text, int32_t integer, int64_t large, bool flag)) {
  const auto items = *rc::gen::container<ListValue>(rc::gen::nonEmpty<std::string>());
  const Link link = LinkWith({
      {.name = "f.text", .size = 9, .value = text},
      {.name = "f.null"},
      {.name = "f.integer", .type = InputType::kInteger, .value = int64_t{integer}},
      {.name = "f.time", .type = InputType::kDateTime, .value = large},
      {.name = "f.flag", .type = InputType::kBoolean, .value = flag},
      {.name = "f.enum", .type = InputType::kEnum, .choices = {"A", "B"}, .value = "B"},
      {.name = "f.list", .type = InputType::kList, .value = items},
      {.name = "f.map", .type = InputType::kMap, .value = MapValue{{"a&b", "c=%"}}},
  });
  RC_ASSERT(Must(ReadLinks(BodyOf(link))) == std::vector{link});
}

RC_GTEST_PROP(Wire, ReadsOrRefusesADamagedBody, (char byte)) {
  std::string body = BodyOf(LinkWith({{.name = "f.a", .value = "x"}}));
  body[*rc::gen::inRange<size_t>(0, body.size())] = byte;
  const auto read = ReadLinks(body);
  RC_ASSERT(read.ok() || CodeOf(read.status()) != ErrorCode::kOther);
}

TEST(Wire, EncodesValuesAsJavaDoes) {
  const Link link = LinkWith({
      {.name = "f.a", .value = "jdbc:x://a b*"},
      {.name = "f.b", .type = InputType::kList, .value = ListValue{"a&b", "é"}},
  });
  EXPECT_THAT(BodyOf(link), HasSubstr(R"("value":"jdbc%3Ax%3A%2F%2Fa+b*")"));
  EXPECT_THAT(BodyOf(link), HasSubstr(R"("value":"a%26b&%C3%A9")"));
}

TEST(Wire, WithholdsSecrets) {
  const Link link = LinkWith({
      {.name = "f.a", .sensitive = true, .value = "hidden"},
      {.name = "f.b",
       .type = InputType::kMap,
       .sensitive_pattern = "(?i)(.*pin.*)",
       .value = MapValue{{"myPIN", "hidden"}, {"password", "hidden"}, {"ssl", "shown"}}},
  });
  EXPECT_THAT(BodyOf(link, Secrets::kWithheld), Not(HasSubstr("hidden")));
  EXPECT_THAT(BodyOf(link, Secrets::kWithheld), HasSubstr(R"("password":"","ssl":"shown")"));
}

TEST(Wire, NamesWhatIsWrongWithABody) {
  const auto shown = [](std::string_view body) {
    return ExceptionOf(ReadLinks(body).status()).ToString();
  };
  EXPECT_THAT(shown(R"({"a":"hidden)"), HasSubstr("SERIALIZATION_002:Invalid JSON"));
  EXPECT_THAT(shown(R"({"a":"hidden)"), Not(HasSubstr("hidden")));
  EXPECT_EQ(shown("{}"), "SERIALIZATION_003:Required key field is missing - Key: links");
  EXPECT_THAT(shown(R"({"links":7})"), HasSubstr("Key: links must be a list"));
  const Input wide = {.name = "f.n", .type = InputType::kInteger, .value = int64_t{1} << 31};
  EXPECT_THAT(shown(BodyOf(LinkWith({wide}))), HasSubstr("32-bit integer"));
  EXPECT_THAT(shown(std::string(100'000, '[') + std::string(100'000, ']')), HasSubstr("object"));
}

TEST(Wire, WritesASubmissionAsTheJavaClientWantsIt) {
  const Submission run = {.job = "j", .update_user = "u", .from_schema = WireSchema()};
  const std::string body = WriteSubmissions({&run, 1});
  EXPECT_EQ(body, R"({"submissions":[{"from-schema":{},"job-name":"j","last-udpate-user":"u",)"
                  R"("progress":-1.0,"status":"NEVER_EXECUTED"}]})");
  EXPECT_THAT(Must(ReadSubmissions(body)), ElementsAre(run));
}

TEST(Wire, KeepsTheCausesOfAnException) {
  const std::vector<Exception> chain = {
      ExceptionOf(At("here", Failure(ErrorCode::kNoSuchEntity, "no job"))),
      {.class_name = "java.io.IOException", .message = "gone", .stack = {{"C", "m", "C.java", 3}}}};
  EXPECT_EQ(chain[0].ToString(), "SERVER_0006:Entity requested doesn't exist - here: no job");
  EXPECT_EQ(Must(ReadExceptions(WriteExceptions(chain))), chain);
}

TEST(WithValuesOf, LeavesWhatIsSensitiveToTheDeclaration) {
  const Forms declared = LinkWith({{.name = "f.a", .sensitive = true}}).forms;
  const auto filled = WithValuesOf(declared, LinkWith({{.name = "f.a", .value = "x"}}).forms);
  EXPECT_EQ(filled->Get<std::string>("f.a"), "x");
  EXPECT_TRUE(filled->Find("f.a")->sensitive);
  EXPECT_EQ(WithValuesOf(declared, LinkWith({{.name = "f.a", .size = 3}}).forms), std::nullopt);
}

}  // namespace
}  // namespace ladle::sqoop2
