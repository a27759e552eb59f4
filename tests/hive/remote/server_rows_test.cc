#include "hive/remote/server_rows.h"

namespace ladle::hive {
namespace {

using thrift::I32;
using thrift::Struct;

Type DecimalDescribed(int precision, int scale) {
  const auto list = [](const thrift::Value& item) { return List(thrift::Type::kStruct, {item}); };
  const thrift::Value qualifiers = Map(thrift::Type::kString, thrift::Type::kStruct,
                                       {thrift::String("precision"), Struct({{1, I32(precision)}}),
                                        thrift::String("scale"), Struct({{1, I32(scale)}})});
  const thrift::Value entry = Struct({{1, Struct({{1, I32(15)}, {2, Struct({{1, qualifiers}})}})}});
  return ColumnsOf(Struct({{1, list(Struct({{2, Struct({{1, list(entry)}})}}))}})).at(0).type;
}

TEST(ServerRows, TakeADecimalOfAnOddSizeAsAnyNumber) {
  EXPECT_EQ(DecimalDescribed(38, 38), Type::Decimal(38, 38));
  for (const auto& [precision, scale] : {std::pair(0, 0), {39, 0}, {5, -2}, {5, 6}})
    EXPECT_EQ(DecimalDescribed(precision, scale), Type::Of(Kind::kNumeric));
}

}  // namespace
}  // namespace ladle::hive
