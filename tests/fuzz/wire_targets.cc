// What servers send.
#include "base/big_endian.h"
#include "hbase/page.h"
#include "hive/remote/metastore_records.h"
#include "hive/remote/server_rows.h"
#include "net/sasl.h"
#include "net/thrift_wire.h"
#include "sql/mysql/decoder.h"
#include "sql/postgres/decoder.h"
#include "tests/fuzz/rows.h"
#include "tests/fuzz/target.h"
#include "tests/sql/mysql/columns.h"
#include "tests/sql/postgres/columns.h"

namespace ladle::fuzz {
namespace {

using namespace std::string_literals;

// The first byte chooses the columns. Each row follows its length.
Inputs CopySeeds(const ScratchHome&) {
  Inputs seeds;
  for (const postgres::CapturedRow& captured : postgres::OrdinaryRows()) {
    const std::string row = postgres::FromHex(captured.hex);
    const std::string sized = Choosing(row.size(), row);
    seeds.push_back(Choosing(seeds.size(), Choosing(0, sized + sized)));
  }
  return seeds;
}

Status BinaryCopy(std::string_view input, const ScratchHome&) {
  static const std::vector<postgres::CapturedRow> examples = postgres::OrdinaryRows();
  const Schema schema = SchemaOf(TakeChoice(input, examples).columns);
  postgres::Decoder decoder(schema, RulesOf(TakeByte(input)));
  std::string rows;
  std::vector<uint32_t> bounds = {0};
  while (!input.empty()) {
    const std::string_view row = TakeArray(input, 1);
    postgres::IsWholeRow(row);
    if (!row.empty()) bounds.push_back(rows.append(row).size());
  }
  rows.append(postgres::Decoder::kPadding, '\xAA');
  const std::vector<char> bytes(rows.begin(), rows.end());
  const Result<Batch> batch = decoder.Decode(bytes.data(), bounds);
  if (batch.ok()) CheckRows(schema, **batch);
  if (const auto row = RowOf(batch.status())) {
    for (size_t i = 0; i < schema.size(); ++i)
      decoder.FieldText({&bytes[bounds[*row]], bounds[*row + 1] - bounds[*row]}, i);
  }
  return batch.status();
}

// A line with a column's type as the catalog spells it, and then packets of rows.
Inputs MySqlSeeds(const ScratchHome&) {
  const std::vector<std::pair<std::string, std::string>> values = {
      {"tinyint(1)", "\x01"},
      {"mediumint unsigned zerofill", "\x01\x02\x03\0"s},
      {"bigint unsigned", "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"},
      {"year", "\xE4\x07"},
      {"bit(12)", "\x02\x01\x2C"},
      {"decimal(20,2)", "\x06-12.50"},
      {"decimal(65,30)", "\x03\x31.5"},
      {"float(7,2)", "\0\0\xC0\x3F"s},
      {"double", "\0\0\0\0\0\0\xF8\x3F"s},
      {"date", "\x04\xE4\x07\x01\x02"},
      {"time(6)", "\x0C\x01\x02\0\0\0\x03\x04\x05\x01\x02\x03\0"s},
      {"datetime(6)", "\x0B\xE4\x07\x01\x02\x03\x04\x05\x01\x02\x03\0"s},
      {"timestamp", "\x07\xE4\x07\x01\x02\x03\x04\x05"},
      {"varchar(9)", "\x02é"},
      {"enum('a','b''c')", "\x01\x61"},
      {"blob", "\xFC\x02\0\xFF\0"s}};
  const auto packet = [](const std::string& row) { return Choosing(row.size(), "\0\0\1"s + row); };
  Inputs seeds;
  for (const auto& [type, value] : values) {
    seeds.push_back(Choosing(0, type + "\n") + packet("\0\0"s + value + value) +
                    packet("\0\4"s + value));
  }
  return seeds;
}

Status MySqlRows(std::string_view input, const ScratchHome&) {
  const uint8_t choice = TakeByte(input);
  const Rules rules = RulesOf(choice);
  SqlColumn column = mysql::ColumnOfType(std::string(TakeLine(input)));
  if ((choice & 4) != 0) {
    column.as_text = true;
    column.type = Type::Of(Kind::kString);
  }
  const std::vector columns(2, column);
  ARROW_ASSIGN_OR_RAISE(
      const auto decoder,
      mysql::RowDecoder::Make(std::vector(2, *mysql::NativeOf(column)), columns,
                              static_cast<mysql::ZeroDates>(choice / 8 % 3), rules));
  decoder->AddPackets(input);
  if (decoder->rows() == 0) return Error("there is no row");
  const Result<Batch> batch = decoder->Finish();
  if (batch.ok()) CheckRows(SchemaOf(columns), **batch);
  if (const auto row = RowOf(batch.status())) decoder->ValueAt(*row, 1);
  return batch.status();
}

// A server that says `bytes`, a few at a time.
class Recording final : public net::Channel {
 public:
  Recording(std::string_view bytes, size_t piece_bytes) : rest_(bytes), piece_bytes_(piece_bytes) {}

  Status Send(std::string_view, const net::Patience&) override { return Status::OK(); }
  Result<std::string_view> Receive(const net::Patience&) override {
    if (rest_.empty()) return Status::IOError("the server has hung up");
    return TakeBytes(rest_, piece_bytes_);
  }

 private:
  std::string_view rest_;
  size_t piece_bytes_;
};

Result<thrift::Message> Decoded(net::Channel& channel, const thrift::ResultReader& reader = {}) {
  return thrift::Decode([&] { return channel.Receive({}); }, reader);
}

std::string Reply(thrift::Value result) {
  return thrift::Encode(
      {thrift::Message::kReply, "m", 1, thrift::Struct({{0, std::move(result)}})});
}

thrift::Value Structs(std::vector<thrift::Value> items) {
  return thrift::List(thrift::Type::kStruct, std::move(items));
}

// What HiveServer2 and the metastore answer.
Inputs ThriftSeeds(const ScratchHome&) {
  using namespace thrift;
  const Value qualifiers = Map(thrift::Type::kString, thrift::Type::kStruct,
                               {String("precision"), Struct({{1, I32(9)}})});
  const Value entry = Struct({{1, Struct({{1, I32(15)}, {2, Struct({{1, qualifiers}})}})}});
  const Value described = Struct({{1, String("c")}, {2, Struct({{1, Structs({entry})}})}});
  const Value texts = Struct({{1, StringList(std::vector{"a"s, "b"s})}, {2, String("\x02")}});
  const Value numbers = Struct({{1, List(thrift::Type::kI64, {I64(1), I64(-2)})}});
  return {Reply(Struct({{1, Structs({described})}})),
          Reply(Struct({{3, Structs({Struct({{7, texts}}), Struct({{5, numbers}})})}})),
          Reply(Structs({Struct({{1, String("c")}, {2, String("map<int,array<char(3)>>")}})})),
          Reply(Struct(
              {{1, String("f")}, {4, Bool(true)}, {5, I16(1)}, {9, StringMap({{"k", "v"}})}}))};
}

Status ThriftReply(std::string_view input, const ScratchHome&) {
  Recording server(input, 1 + input.size() % 50);
  ARROW_ASSIGN_OR_RAISE(const thrift::Message message, Decoded(server));
  // What was received can be sent back.
  const std::string sent = thrift::Encode(message);
  Recording echo(sent, sent.size());
  Require(thrift::Encode(Must(Decoded(echo))) == sent);

  const thrift::Value& result = message.body[0];
  for (const Column& column : hive::ColumnsOf(result)) ToArrow(column.type);
  std::ignore = hive::RowsOf(result, 2);
  hive::records::ToFields(result);
  hive::records::ToFunction(result);
  return Status::OK();
}

Inputs SaslSeeds(const ScratchHome&) {
  const std::string reply = Reply(thrift::String("text"));
  return {"\x05" + WithLength("") + WithLength(reply.substr(0, 9)) + WithLength(reply.substr(9))};
}

Status SaslFrames(std::string_view input, const ScratchHome&) {
  auto server = std::make_unique<Recording>(input, 1 + input.size() % 7);
  ARROW_ASSIGN_OR_RAISE(const auto channel, net::LogInPlainly(std::move(server), {}, {}));
  return Decoded(*channel).status();
}

Inputs PageSeeds(const ScratchHome&) {
  using namespace thrift;
  const Value cell = Struct({{1, String("f:q")}, {2, Struct({{1, String("v")}, {2, I64(7)}})}});
  const Value row = Struct({{1, String("key")}, {3, Structs({cell, cell})}});
  return {Reply(Structs({row, row}))};
}

Status HBasePage(std::string_view input, const ScratchHome&) {
  Recording server(input, 1 + input.size() % 50);
  hbase::Page page;
  ARROW_RETURN_NOT_OK(Decoded(server, [&](thrift::Input& bytes) { page.Receive(bytes, 1 << 20); }));
  const auto is_in_input = [&](std::string_view text) { return input.find(text) != input.npos; };
  for (const hbase::Row& row : page.rows()) {
    Require(is_in_input(row.key));
    for (const hbase::Cell& cell : row.cells)
      Require(is_in_input(cell.name) && is_in_input(cell.value));
  }
  return Status::OK();
}

}  // namespace

Targets WireTargets() {
  return {{"postgres_copy", CopySeeds, BinaryCopy},
          {"mysql_rows", MySqlSeeds, MySqlRows},
          {"thrift", ThriftSeeds, ThriftReply},
          {"sasl", SaslSeeds, SaslFrames},
          {"hbase_pages", PageSeeds, HBasePage}};
}

}  // namespace ladle::fuzz
