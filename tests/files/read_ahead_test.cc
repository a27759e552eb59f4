#include "files/read_ahead.h"

#include <random>

#include <arrow/buffer.h>

#include "files/large_objects/lob_file.h"
#include "fs/positional_input.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using Random = std::mt19937_64;

// One file, as if on a server, which counts what is asked of it.
class Counting final : public FileSystem, public std::enable_shared_from_this<Counting> {
 public:
  explicit Counting(std::string content) : content_(std::move(content)) {}

  DataFile file() { return {{shared_from_this(), "/data", "far://host/data"}, size(), false}; }
  int64_t size() const { return std::ssize(content_); }

  int reads = 0;
  int64_t bytes_read = 0;

  Result<InputFile> Open(const Location& /*file*/) override {
    return std::make_shared<Input>(*this);
  }
  Result<Entry> Stat(const Location& /*place*/) override { return Unasked(); }
  Result<std::vector<Entry>> List(const Location& /*directory*/) override { return Unasked(); }
  Status MakeDirectory(const Location& /*directory*/) override { return Unasked(); }
  Status MoveTo(const Location& /*from*/, const Location& /*to*/) override { return Unasked(); }
  Status Remove(const Location& /*place*/) override { return Unasked(); }
  Result<OutputFile> Create(const Location& /*file*/) override { return Unasked(); }

 private:
  struct Input final : PositionalInput {
    explicit Input(Counting& owner) : PositionalInput("data", owner.size()), server(owner) {}

    Status Fill(int64_t position, std::span<char> out) override {
      ++server.reads;
      server.bytes_read += std::ssize(out);
      server.content_.copy(out.data(), out.size(), position);
      return Status::OK();
    }
    Status Close() override { return Status::OK(); }
    bool closed() const override { return false; }

    Counting& server;
  };

  static Status Unasked() { return Error("a reader needs only to read"); }

  std::string content_;
};

std::string RandomLetters(Random& random, size_t size) {
  std::string letters;
  while (letters.size() < size) letters += fmt::format("{:x}", random());
  letters.resize(size);
  return letters;
}

TEST(ReadAhead, GivesTheFilesBytesInAnyOrderOfReads) {
  Random random(1);  // NOLINT(bugprone-random-generator-seed): the same cases on every run.
  const std::string content = RandomLetters(random, 20 << 20);
  const auto server = std::make_shared<Counting>(content);
  for (const size_t streams : {1, 3, 100}) {
    const InputFile input = Must(OpenColumnar(server->file()));
    std::vector<size_t> places(streams);
    for (int read = 0; read < 300; ++read) {
      size_t& place = places[random() % streams];
      if (random() % 8 == 0) place = random() % (content.size() + 1);
      const size_t size = random() % (size_t{2} << random() % 21);
      const auto bytes = Must(input->ReadAt(place, size));
      ASSERT_TRUE(std::string_view(*bytes) == std::string_view(content).substr(place, size));
      place += bytes->size();
    }
  }
}

TEST(ReadAhead, FailsIfTheFileIsShorterThanItWasListed) {
  DataFile file = std::make_shared<Counting>("abc")->file();
  file.size = 10;
  EXPECT_FALSE(Must(OpenColumnar(file))->ReadAt(1, 5).ok());
}

class RemoteColumns : public TextFolder, public testing::WithParamInterface<Format> {};

TEST_P(RemoteColumns, AreReadInFewPieces) {
  Random random(2);  // NOLINT(bugprone-random-generator-seed): the same cases on every run.
  const Schema schema = StringColumns(20);
  TextRows rows(400);
  for (TextRow& row : rows) {
    while (row.size() < schema.size()) row.emplace_back(RandomLetters(random, 1000));
  }
  const auto server = std::make_shared<Counting>(Must(Write(GetParam(), schema, rows)));
  EXPECT_TRUE(Must(Read({server->file(), 0, server->size()}, GetParam(), schema)) == rows);
  EXPECT_LE(server->reads, 25);
  EXPECT_LE(server->bytes_read, server->size() * 2);
}

INSTANTIATE_TEST_SUITE_P(Formats, RemoteColumns, testing::Values(Parquet(), Orc()));

using LargeObjects = TextFolder;

TEST_F(LargeObjects, OfTextAreReadInOnePass) {
  LobFileWriter writer = Must(LobFileWriter::Open(At("objects"), /*holds_text=*/true));
  std::vector<std::pair<LobReference, std::string>> objects;
  for (int64_t units = 0; units < 1500; ++units) {
    std::string text;
    for (int i = 0; i < units; ++i) text += std::array{"a", "é", "€"}[units % 3];
    objects.emplace_back(LobReference{"", Must(writer.Add(text, units)), units}, text);
  }
  Must(writer.Finish());
  const auto server = std::make_shared<Counting>(ContentOf(At("objects")));
  LobFileReader reader = Must(LobFileReader::Open(server->file()));
  for (const auto& [reference, text] : objects) ASSERT_EQ(Must(reader.Read(reference)), text);
  EXPECT_LE(server->bytes_read, server->size());
}

}  // namespace
}  // namespace ladle
