// Files of rows, and their codecs.

#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>

#include "dataset/source.h"
#include "files/avro/schema.h"
#include "files/codec.h"
#include "files/codecs/lzop.h"
#include "files/description.h"
#include "files/display/display.h"
#include "files/large_objects/lob_file.h"
#include "files/sequence/key_lines.h"
#include "files/sqoop2/parquet.h"
#include "files/text/reader.h"
#include "files/text/writer.h"
#include "fs/local.h"
#include "tests/fuzz/rows.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

constexpr size_t kMostPlainBytes = 1 << 20;

struct Table {
  std::string_view columns;
  std::string_view rows;  // As JSON.

  Schema schema() const { return SchemaNamed(columns); }
  Batch batch() const {
    const auto type = ToArrow(Type::Struct(schema()));
    return Must(
        arrow::RecordBatch::FromStructArray(Must(arrow::json::ArrayFromJSONString(type, rows))));
  }
};

constexpr Table kFlat = {
    "a:int,b:string,c:decimal(20,2),d:date,e:timestamp,f:double,g:boolean,h:bigint,i:binary",
    R"([[1, "pen", "-12.50", 18000, 1600000000123000, 1.5, true, 9007199254740993, "ab"],
        [null, null, null, null, null, null, null, null, null],
        [-70000, "é中", "123456789012345678.90", -9, -86400000000, -1e300, false, -1, "c"]])"};
constexpr Table kNested = {
    "a:smallint,b:array<string>,c:map<string,decimal(5,1)>,"
    "d:struct<x:timestamp,y:array<float>>,e:varchar(5),f:binary",
    R"([[1, ["x", null], [["k", "1.5"], ["l", null]], [1600000000000000, [1.5, 2]], "abc", "z"],
        [null, null, null, null, null, null], [-3, ["é"], [], [null, null], "d", "yz"]])"};
constexpr Table kTexts = {"a:string,b:string,c:string",
                          R"([["a,b", "say \"so\"", "é"], ["x", "back\\slash", "1"]])"};

Location PlaceIn(const ScratchHome& scratch, std::string_view name) {
  const std::string path = scratch.folder() / name;
  return {LocalFileSystem(), path, "file:" + path};
}

DataFile Put(const ScratchHome& scratch, std::string_view name, std::string_view content) {
  // Emptying a file in place would make some file systems write it out.
  std::filesystem::remove(scratch.folder() / name);
  scratch.Write(name, content);
  return {PlaceIn(scratch, name), std::ssize(content)};
}

// What `write` puts in the file, with letters for the bytes of a container's random marker.
std::string Made(const Location& file, const std::function<void()>& write) {
  std::array<std::string, 4> copies;
  for (std::string& copy : copies) {
    write();
    copy = (std::ostringstream() << std::ifstream(file.path).rdbuf()).str();
  }
  std::string content = copies[0];
  for (size_t i = 0, run = 0; i < content.size(); ++i) {
    const auto differs = [&](const std::string& copy) { return copy.at(i) != copies[0][i]; };
    if (std::ranges::any_of(copies, differs)) content[i] = static_cast<char>('A' + run++ % 16);
  }
  return content;
}

void Fill(Result<std::unique_ptr<Writer>> opened, const Table& table) {
  const auto writer = Must(std::move(opened));
  Must(writer->Write(*table.batch()));
  Must(writer->Finish());
}

Result<int64_t> ReadFile(const DataFile& file, const Format& format, const Schema& schema,
                         uint8_t choice, int64_t range_bytes) {
  std::vector<int> wanted;
  Schema given;
  for (int i = 0; i < std::ssize(schema); ++i) {
    if ((choice >> (2 + i % 6) & 1) != 0) continue;
    wanted.push_back(i);
    given.push_back(schema[i]);
  }
  int64_t rows = 0;
  for (const FileRange& range : DivideFiles({file}, format, range_bytes)) {
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          OpenFileReader(range, format, schema, wanted, RulesOf(choice)));
    ARROW_ASSIGN_OR_RAISE(const int64_t more, ReadRows(*reader, given));
    rows += more;
  }
  return rows;
}

// As `hadoop fs -text` and `copy` read it, by the columns that it names itself.
void ReadUnannounced(const DataFile& file) {
  size_t shown = 0;
  std::ignore = Display(file, [&](std::string_view piece) {
    return (shown += piece.size()) < kMostPlainBytes ? Status::OK() : Error("that is enough");
  });
  const Result<Description> described = DescribeAnyFile(file, SqoopText());
  if (described.ok() && described->columns)
    std::ignore = ReadFile(file, described->format, *described->columns, 0, file.size + 1);
}

struct Layout {
  Format format;
  Table table = kFlat;
  Codec codec = Codec::kNone;
  std::string written = {};  // For a format that Ladle only reads.

  std::string name() const { return "rows" + FileExtension(format, codec); }
};

enum class Sort { kText, kContainer };

// The first byte chooses the layout, and the second the rules and the columns.
Target RowsTarget(std::string name, Sort sort, const std::vector<Layout>& layouts) {
  const auto seeds = [layouts](const ScratchHome& scratch) {
    Inputs inputs;
    for (const Layout& layout : layouts) {
      const Location file = PlaceIn(scratch, layout.name());
      const auto write = [&] {
        Fill(OpenFileWriter(file, layout.format, layout.codec, layout.table.schema(), RulesOf(0)),
             layout.table);
      };
      const std::string content = layout.written.empty() ? Made(file, write) : layout.written;
      inputs.push_back(Choosing(inputs.size(), Choosing(0, content)));
    }
    return inputs;
  };
  const auto run = [layouts, sort](std::string_view input, const ScratchHome& scratch) {
    static std::map<std::string_view, Schema> schemas;
    const Layout& layout = TakeChoice(input, layouts);
    const uint8_t choice = TakeByte(input);
    Schema& schema = schemas[layout.table.columns];
    if (schema.empty()) schema = layout.table.schema();
    const DataFile file = Put(scratch, layout.name(), input);
    if (sort == Sort::kContainer) ReadUnannounced(file);
    const Result<int64_t> whole = ReadFile(file, layout.format, schema, choice, file.size + 1);
    const Result<int64_t> halves = ReadFile(file, layout.format, schema, choice, file.size / 2 + 1);
    if (sort == Sort::kText && whole.ok() && halves.ok()) Require(*whole == *halves);
    return whole.status();
  };
  return {std::move(name), seeds, run};
}

Targets TextTargets() {
  const SqoopText quoted = {.encloser = "\"", .escape = "\\"};
  const HiveText strict = {.escape = '\\', .escape_line_breaks = true, .strict = true};
  return {
      RowsTarget("sqoop_text", Sort::kText,
                 {{SqoopText()},
                  {SqoopText(), kFlat, Codec::kLzop},
                  {quoted},
                  {quoted, kTexts},
                  {SqoopText{.field_delimiter = "§", .record_delimiter = "¶", .escape = "¬"}},
                  {SqoopText{.encloser = "'", .escape = "\\", .dump = SqoopText::Dump::kMySql}},
                  {SqoopText{.dump = SqoopText::Dump::kPostgres}}}),
      RowsTarget(
          "hive_text", Sort::kText,
          {{HiveText()},
           {HiveText(), kNested},
           {strict},
           {strict, kNested},
           {.format = HiveText{.header_lines = 1, .footer_lines = 1}, .written = "h\n1\1a\r\nf\n"},
           {HiveText{.encoding = "GBK", .last_column_takes_rest = true}, kTexts},
           {.format = HiveText{.field_delimiter = ',',
                               .timestamp_formats = {"dd/MMM/yyyy:HH:mm:ss.SSS Z", "millis"},
                               .extended_booleans = true},
            .written = "1,a,1,2020-01-01,02/Jan/2020:03:04:05.678 +0100,1,t\n,,,,16000000000\n"}}),
      RowsTarget(
          "serdes", Sort::kText,
          {{HiveText{.serde = JsonRows()}, kNested},
           {HiveText{.serde = JsonRows()}},
           {HiveText{.serde = JsonRows{.is_openx = true, .ignores_malformed = true}}, kNested},
           {HiveText{.serde = JsonRows{.is_openx = true, .dots_in_keys = true}}},
           {HiveText{.serde = CsvRows()}, kTexts},
           {HiveText{.serde = MultiDelimitedRows{"|+|"}}, kNested},
           {.format = HiveText{.serde = RegexRows{.pattern = R"re((\S+) "([^"]*)"(?: (.*))?)re"}},
            .table = kTexts,
            .written = "a \"b c\" d\ne \"\"\n"}})};
}

Targets ContainerTargets() {
  const Avro sqoops = {.import = {.class_name = "t", .native_decimals = true}};
  const Avro typed = {.import = {.class_name = "t", .native_decimals = true, .native_types = true}};
  const Avro hives = {.schema = R"({"type": "record", "name": "t", "fields": [
      {"name": "a", "type": "int", "default": 1},
      {"name": "b", "type": {"type": "array", "items": ["null", "string"]}},
      {"name": "c", "type": {"type": "map", "values": {"type": "fixed", "name": "f", "size": 3,
          "logicalType": "decimal", "precision": 5, "scale": 1}}},
      {"name": "d", "type": ["null", {"type": "record", "name": "r", "fields": [
          {"name": "x", "type": {"type": "enum", "name": "e", "symbols": ["p", "q"]}}]}]}]})",
                      .hive = true};
  constexpr Table kOfHive = {"a:int,b:array<string>,c:map<string,decimal(5,1)>,d:struct<x:string>",
                             R"([[1, ["x", null], [["k", "1.5"]], ["q"]], [2, [], [], null]])"};
  const HiveText in_sequence = {.in_sequence_file = true};
  return {RowsTarget("avro", Sort::kContainer,
                     {{sqoops}, {typed}, {hives, kOfHive}, {typed, kFlat, Codec::kSnappy}}),
          RowsTarget("sequence_file", Sort::kContainer,
                     {{SequenceFile{"t"}},
                      {SequenceFile{"t"}, kFlat, Codec::kSnappy},
                      {in_sequence, kNested},
                      {in_sequence, kFlat, Codec::kLz4}}),
          RowsTarget("rcfile", Sort::kContainer,
                     {{RcFile()},
                      {RcFile(), kNested},
                      {RcFile{.is_binary = false}, kNested},
                      {RcFile(), kFlat, Codec::kSnappy}}),
          RowsTarget("parquet", Sort::kContainer,
                     {{Parquet()}, {Parquet{.hive_timestamps = true}}, {Parquet(), kNested}}),
          RowsTarget("orc", Sort::kContainer, {{Orc()}, {Orc{.hive_table = true}, kNested}})};
}

Status AvroSchema(std::string_view input, const ScratchHome&) {
  ARROW_ASSIGN_OR_RAISE(const auto record, avro::ParseSchema(input));
  for (const avro::Part& field : record->parts) {
    if (field.default_json) ARROW_RETURN_NOT_OK(avro::EncodeDefault(field));
  }
  return Status::OK();
}

Inputs Sqoop2Seeds(const ScratchHome& scratch) {
  const Location file = PlaceIn(scratch, "rows");
  const auto csv = [&](const text::Pack& pack) {
    return Made(file, [&] {
      Fill(text::OpenWriter(file, text::Sqoop2Text{"NULL"}, Codec::kNone, kFlat.schema(),
                            RulesOf(0), pack),
           kFlat);
    });
  };
  return {Choosing(0, csv({})),
          Choosing(1, csv([&] { return sequence::WriteKeyLines(file, Codec::kNone); })),
          Choosing(2, Made(file, [&] {
                     Fill(sqoop2_files::OpenParquetWriter(file, "t", sqoop2_files::Times::kMillis,
                                                          Codec::kNone, kFlat.schema(), RulesOf(0)),
                          kFlat);
                   }))};
}

Status Sqoop2File(std::string_view input, const ScratchHome& scratch) {
  static const Schema schema = kFlat.schema();
  const uint8_t choice = TakeByte(input);
  const FileRange range = {Put(scratch, "rows", input), 0, std::ssize(input)};
  const Rules rules = RulesOf(choice / 3);
  const text::Unpack unpack = choice % 3 == 1 ? sequence::ReadKeyLines : text::Unpack();
  ARROW_ASSIGN_OR_RAISE(
      const auto reader,
      choice % 3 == 2 ? sqoop2_files::OpenParquetReader(range, schema, rules)
                      : text::OpenReader(range, text::Sqoop2Text{"NULL"}, schema, rules, unpack));
  return ReadRows(*reader, schema).status();
}

// A line with a reference, and then the file.
Inputs LobSeeds(const ScratchHome& scratch) {
  const Location file = PlaceIn(scratch, "side.lob");
  Inputs seeds;
  for (const bool holds_text : {false, true}) {
    LobReference reference = {.path = "_lob/side.lob", .length = holds_text ? 4 : 7};
    const std::string content = Made(file, [&] {
      LobFileWriter writer = Must(LobFileWriter::Open(file, holds_text));
      Must(writer.Add("first", 5));
      reference.offset = Must(writer.Add("aé😀", reference.length));
      Must(writer.Finish());
    });
    seeds.push_back(reference.ToString() + "\n" + content);
  }
  return seeds;
}

Status LobFile(std::string_view input, const ScratchHome& scratch) {
  const auto reference = LobReference::Parse(TakeLine(input));
  if (!reference) return Error("that is no reference");
  Require(LobReference::Parse(reference->ToString())->offset == reference->offset);
  ARROW_ASSIGN_OR_RAISE(auto reader, LobFileReader::Open(Put(scratch, "side.lob", input)));
  return reader.Read(*reference).status();
}

constexpr std::array kCodecs = {Codec::kGzip, Codec::kDeflate, Codec::kBzip2, Codec::kSnappy,
                                Codec::kLz4,  Codec::kZstd,    Codec::kLzo,   Codec::kLzop};
constexpr std::array kFramings = {Framing::kHadoop, Framing::kBare};

Inputs CodecSeeds(const ScratchHome&) {
  Inputs seeds;
  for (size_t i = 0; i < kCodecs.size() * kFramings.size(); ++i) {
    std::string& seed = seeds.emplace_back(Choosing(i / 2, Choosing(i % 2, "")));
    Must(CompressBlock(kCodecs[i / 2], kFramings[i % 2], kFlat.rows, seed));
  }
  return seeds;
}

Status Packed(std::string_view input, const ScratchHome&) {
  const Codec codec = TakeChoice(input, kCodecs);
  const Framing framing = TakeChoice(input, kFramings);
  // Any bytes come back, also through the encoder of LZO that is Ladle's own.
  if (codec != Codec::kBzip2) {
    std::string packed;
    std::string back;
    Must(CompressBlock(codec, framing, input, packed));
    Must(DecompressBlock(codec, framing, packed, input.size(), back));
    Require(back == input);
  }
  if (codec == Codec::kLzop) {
    const auto file = [&] {
      return std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(input));
    };
    std::ignore = codecs::LzopBlockPositions(*file());
    const auto text_offset = codecs::LzopTextBefore(*file(), std::ssize(input) / 2);
    const auto rest = codecs::ReadLzopFrom(file(), text_offset.ValueOr(0));
    if (rest.ok()) std::ignore = (*rest)->Read(kMostPlainBytes);
  }
  std::string plain;
  ARROW_RETURN_NOT_OK(DecompressBlock(codec, framing, input, kMostPlainBytes, plain));
  Require(plain.size() <= kMostPlainBytes);
  return Status::OK();
}

// As `copy` reads it: the layout, the names and the types are all found out.
Status Guessed(dataset::FileKind kind, std::string_view input, const ScratchHome& scratch) {
  const uint8_t choice = TakeByte(input);
  const DataFile file = Put(scratch, fmt::format("rows.{}", SuffixOf(kind)), input);
  dataset::SourceSpec spec = {.path = file.location.path, .kind = kind};
  if ((choice & 4) != 0) spec.encoding = "Shift_JIS";
  if ((choice & 8) != 0) spec.spelling = {dataset::DateOrder::kDayFirst, /*decimal_comma=*/true};
  spec.csv.has_backslashes = (choice & 16) != 0;
  ARROW_ASSIGN_OR_RAISE(const auto source, MakeSource({file.location, {file}}, spec,
                                                      dataset::Guess::kAll, RulesOf(choice)));
  return ReadAll(*source);
}

}  // namespace

Targets FileTargets() {
  using namespace std::string_literals;
  Targets targets = {
      {"avro_schema", Written({R"({"type":"record","name":"a.t","fields":[
         {"name":"a","type":["null","int"],"default":null,"aliases":["z"]},
         {"name":"b","type":{"type":"fixed","name":"f","size":2},"default":"\u00ff\u0001"},
         {"name":"c","type":{"type":"map","values":{"type":"array","items":"f"}},"default":{"k":[]}},
         {"name":"d","type":{"type":"bytes","logicalType":"decimal","precision":5,"scale":1}},
         {"name":"e","type":{"type":"record","name":"r","fields":[{"name":"x","default":"p",
           "type":{"type":"enum","name":"n","symbols":["p"]}}]},"default":{"x":"p"}}]})"}),
       AvroSchema},
      {"sqoop2_files", Sqoop2Seeds, Sqoop2File},
      {"large_objects", LobSeeds, LobFile},
      {"codecs", CodecSeeds, Packed},
      {"csv",
       Written(
           {"\0id,name,at,ok\n1,\"a, \"\"b\"\"\nc\",2024-01-31 23:59:59.5+01:00,true\n2,,,no\n"s,
            "\x08sep=;\r\nSales\r\n\r\nn;price;day\r\n1;1.234,50;31.01.2024\r\n2;-0,5;1.2.2024\r\n",
            "\0a\tb\tc\n1e5\t31-Jan-2024\t11:59 PM\n007\tJanuary 3, 2024\t1:00:00\n"s,
            "\0\xFF\xFEx\0,\0y\0\n\0\x31\0,\0\x32\0\n\0"s, "\x10x|y\n\"a\\\"b\"|\\N\n"}),
       std::bind_front(Guessed, dataset::FileKind::kCsv)},
      {"json_lines",
       Written({Choosing(0, R"({"a":1,"b":"é\u00e9\n","c":[1,{"d":null}],"e":"2024-01-31"})"
                            "\n"
                            R"({"a":-2.5e3,"f":true,"c":{},"g":123456789012345678901234})"
                            "\n")}),
       std::bind_front(Guessed, dataset::FileKind::kJsonLines)}};
  std::ranges::move(TextTargets(), std::back_inserter(targets));
  std::ranges::move(ContainerTargets(), std::back_inserter(targets));
  return targets;
}

}  // namespace ladle::fuzz
