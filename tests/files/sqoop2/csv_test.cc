#include <rapidcheck/gtest.h>

#include "files/sequence/key_lines.h"
#include "files/text/reader.h"
#include "files/text/writer.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::HasSubstr;

template <typename T>
T OneOf(std::initializer_list<T> choices) {
  return *rc::gen::resize(100, rc::gen::elementOf(std::vector<T>(choices)));
}

class Sqoop2Csv : public TextFolder {
 protected:
  // With a codec, it is a SequenceFile.
  DataFile WriteRows(const Schema& schema, const TextRows& rows, std::optional<Codec> codec = {}) {
    text::Pack pack;
    if (codec) pack = [&] { return sequence::WriteKeyLines(At("f"), *codec); };
    const auto writer = Must(text::OpenWriter(At("f"), format_, Codec::kNone, schema, rules, pack));
    Must(writer->Write(*BatchOf(schema, rows)));
    return {At("f"), Must(writer->Finish()).bytes};
  }

  Result<Batch> ReadFirst(const DataFile& file, const Schema& schema, bool is_sequence = false) {
    ARROW_ASSIGN_OR_RAISE(reader_,
                          text::OpenReader({file, 0, file.size}, format_, schema, rules,
                                           is_sequence ? sequence::ReadKeyLines : text::Unpack()));
    return reader_->Next();
  }

  std::string Written(const Type& type, const std::string& value) {
    return ContentOf(WriteRows(ColumnsOf({type}), {{value}}).location);
  }

  text::Sqoop2Text format_ = {"NULL"};
  std::unique_ptr<Reader> reader_;
};

TEST_F(Sqoop2Csv, PrintsDecimalsAsJavaDoes) {
  for (const auto& [plain, java] :
       std::map<std::string, std::string>{{"0.000001", "0.000001"},
                                          {"0.000000", "0.000000"},
                                          {"0.0000000", "0E-7"},
                                          {"0.0000001", "1E-7"},
                                          {"-0.000000012300", "-1.2300E-8"},
                                          {"10.0000001", "10.0000001"}}) {
    EXPECT_EQ(Written(Type::Of(Kind::kNumeric), plain), java + "\n");
  }
}

TEST_F(Sqoop2Csv, PrintsThreeDigitsOfASecondOrSix) {
  EXPECT_EQ(Written(Type::Of(Kind::kTime), "01:02:03"), "'01:02:03.000'\n");
  EXPECT_EQ(Written(Type::Of(Kind::kTime), "01:02:03.12"), "'01:02:03.120'\n");
  EXPECT_EQ(Written(Type::Of(Kind::kTimestamp), "2020-01-01 00:00:00.0001"),
            "'2020-01-01 00:00:00.000100'\n");
}

TEST_F(Sqoop2Csv, ReadsWhatPeopleWrite) {
  const Schema schema =
      ColumnsOf({Type::Of(Kind::kInt32), Type::Of(Kind::kString), Type::Of(Kind::kDate)});
  const DataFile file = Put("\uFEFF1,O'Neil,2020-01-02\r\n'2',,'2020-01-02'\r3,'\\t,\\Z',NULL");
  const Batch expected = BatchOf(
      schema, {{"1", "O'Neil", "2020-01-02"}, {"2", "", "2020-01-02"}, {"3", "t,\032", {}}});
  EXPECT_EQ(Must(ReadFirst(file, schema))->ToString(), expected->ToString());
  EXPECT_THAT(FailureOf(ReadFirst(Put("'张'"), ColumnsOf({Type::Of(Kind::kBinary)}))),
              HasSubstr("stands for no byte"));
}

RC_GTEST_FIXTURE_PROP(Sqoop2Csv, ValuesReadBack, ()) {
  format_.null_marker = OneOf<std::string>({"NULL", "\\N", "", "a long null value"});
  const auto codec =
      OneOf<std::optional<Codec>>({std::nullopt, Codec::kNone, Codec::kSnappy, Codec::kGzip});
  const Schema schema =
      ColumnsOf({Type::Of(Kind::kString), Type::Of(Kind::kBinary), Type::Of(Kind::kString)});
  TextRows rows(OneOf({1, 2, 40}), TextRow(schema.size()));
  for (TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      for (int pieces = OneOf({0, 1, 2, 6}); pieces > 0; --pieces) {
        row[i] =
            row[i].value_or("") +
            (i == 1
                 ? OneOf<std::string>({"", "00 ", "27 ", "5c ", "ff ", "0a ", "2c "})
                 : OneOf<std::string>({"", ",", "'", "\"", "\\", "\n", "\r", "\032", "N", "NULL",
                                       "é", "\uFEFF", std::string(1, '\0'), std::string(61, 'x')}));
      }
    }
  }
  const DataFile file = WriteRows(schema, rows, codec);
  RC_ASSERT(Must(ReadFirst(file, schema, codec.has_value()))->Equals(*BatchOf(schema, rows)));
}

TEST_F(Sqoop2Csv, AKeyMayBeLongerThanAnyBuffer) {
  const Schema schema = StringColumns(2);
  const TextRows rows = {{"a", std::string(3 << 20, 'x')}};
  for (const Codec codec : {Codec::kNone, Codec::kLz4})
    EXPECT_TRUE(Must(ReadFirst(WriteRows(schema, rows, codec), schema, true))
                    ->Equals(*BatchOf(schema, rows)));
}

}  // namespace
}  // namespace ladle
