#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "net/thrift_wire.h"

namespace ladle::thrift {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kReplyHead = "\x80\x01\0\x02\0\0\0\x01m\0\0\0\x07"s;

Result<Message> DecodeInPieces(std::string_view bytes, size_t piece = 1 << 20) {
  return Decode([&]() -> Result<std::string_view> {
    if (bytes.empty()) return Status::IOError("the end");
    const std::string_view next = bytes.substr(0, piece);
    bytes.remove_prefix(next.size());
    return next;
  });
}

Type RandomType(std::mt19937& random, int depth) {
  constexpr std::array kTypes = {Type::kBool, Type::kI16,    Type::kI32,
                                 Type::kI64,  Type::kDouble, Type::kString,
                                 Type::kMap,  Type::kList,   Type::kStruct};
  return kTypes[random() % (depth < 4 ? kTypes.size() : 6)];
}

Value RandomValue(std::mt19937& random, Type type, int depth) {
  const Type inner = RandomType(random, depth);
  std::vector<Value> items(type >= Type::kStruct ? random() % 3 * 2 : 0);
  for (Value& item : items) item = RandomValue(random, inner, depth + 1);
  switch (type) {
    case Type::kBool:
      return Bool(random() % 2 == 0);
    case Type::kI16:
      return I16(static_cast<int16_t>(random()));
    case Type::kI32:
      return I32(static_cast<int32_t>(random()));
    case Type::kI64:
      return I64(static_cast<int64_t>(random() << 32));
    case Type::kDouble:
      return {.type = type, .content = random() / 7.0};
    case Type::kString:
      return String(std::string(random() % 20, static_cast<char>(random())));
    case Type::kMap:
      return Map(inner, inner, items);
    case Type::kList:
      return List(inner, items);
    default:
      break;
  }
  Value made = Struct();
  for (const Value& item : items) made.Edit(static_cast<int>(random() % 100)) = item;
  return made;
}

TEST(Thrift, WritesTheBinaryProtocolAndLeavesOutAbsentFields) {
  const Value body = Struct({{1, I16(-2)}, {2, Value()}, {3, StringList(std::vector{"ab"s})}});
  EXPECT_EQ(Encode({Message::kReply, "m", 7, body}),
            kReplyHead + "\x06\0\x01\xFF\xFE"s + "\x0F\0\x03\x0B\0\0\0\x01\0\0\0\x02"s + "ab\0"s);
}

TEST(Thrift, ReadsWhatIsAbsentOrOfAnotherTypeAsEmpty) {
  const Value body =
      Struct({{1, List(Type::kI32, {I32(4), I32(-5)})}, {2, StringMap({{"k", "v"}})}});
  const Value read = DecodeInPieces(Encode({Message::kReply, "m", 7, body}))->body;
  EXPECT_THAT(read[1].integers(), ElementsAre(4, -5));
  EXPECT_EQ(read[2].string_pairs().at("k"), "v");
  EXPECT_EQ(read[1].text(), "");
  EXPECT_FALSE(read[9][1].present());
}

TEST(Thrift, SendsBackWhatItGotHoweverThatWasCut) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 500; ++i) {
    const std::string bytes =
        Encode({Message::kReply, "m", i, RandomValue(random, Type::kStruct, 0)});
    const Result<Message> read = DecodeInPieces(bytes, 1 + random() % 9);
    ASSERT_TRUE(read.ok()) << read.status();
    EXPECT_EQ(Encode(*read), bytes);
    EXPECT_FALSE(DecodeInPieces(bytes.substr(0, random() % bytes.size())).ok());
  }
}

TEST(Thrift, RefusesRepliesPastItsLimits) {
  for (const std::string& huge : {"\x0B\0\x01\x7F\xFF\xFF\xFF"s, "\x0F\0\x01\x0A\xFF\xFF\xFF\xFF"s})
    EXPECT_TRUE(DecodeInPieces(kReplyHead + huge).status().IsCapacityError());
  std::string deep = kReplyHead;
  for (int i = 0; i <= kDeepestNesting; ++i) deep += "\x0C\0\x01"s;
  EXPECT_THAT(DecodeInPieces(deep).status().message(), HasSubstr("nested too deeply"));
  EXPECT_THAT(DecodeInPieces("HTTP/1.1 400").status().message(), HasSubstr("speaks HTTP"));
  EXPECT_THAT(DecodeInPieces("\x80\x01\0\x3F"s).status().message(), HasSubstr("no known version"));
}

}  // namespace
}  // namespace ladle::thrift
