// Holds a file system to what fs/file_system.h promises. By itself it tries the local and the
// embedded one. tests/e2e/fs/test_conformance.py runs it on the others, and names a directory in
// LADLE_TEST_DIRECTORY.
#include <algorithm>
#include <atomic>
#include <future>
#include <random>

#include <arrow/buffer.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "fs/attributes.h"
#include "fs/file_systems.h"
#include "tests/support/home.h"

namespace ladle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> Directories() {
  if (const auto chosen = EnvironmentVariable("LADLE_TEST_DIRECTORY")) return {*chosen};
  return {"file:", "ladle:/"};
}

std::string RandomBytes(size_t size) {
  std::mt19937_64 random(size);
  std::vector<uint64_t> words(size / 8 + 1);
  std::ranges::generate(words, random);
  return {reinterpret_cast<const char*>(words.data()), size};
}

void Write(const Location& file, std::string_view bytes) {
  const OutputFile output = Must(file.Create());
  Must(output->Write(bytes));
  Must(output->Close());
}

std::string Read(const Location& file) {
  const InputFile input = Must(file.Open());
  return Must(input->Read(Must(input->GetSize()) + 1))->ToString();
}

std::vector<std::string> NamesOf(const Result<std::vector<Entry>>& entries) {
  std::vector<std::string> names;
  for (const Entry& entry : Must(entries)) names.push_back(entry.name);
  return names;
}

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  Conformance() {
    scratch_.Set("HADOOP_CONF_DIR", hadoop_folder_);
    file_systems_ = Must(FileSystems::Open(Must(Settings::Load())));
    const std::string url =
        GetParam() == "file:" ? "file:" + scratch_.folder().native() : GetParam();
    top_ = Must(file_systems_.Resolve(url)).Child(scratch_.folder().filename().native());
    Must(top_.MakeDirectory());
  }

  Location In(std::string_view path) const {
    return Must(file_systems_.Resolve(fmt::format("{}/{}", top_.url, path)));
  }

  // Each file holds its own path.
  void Make(const std::vector<std::string>& paths) const {
    for (const std::string& path : paths) {
      Must(In(path).Parent().MakeDirectory());
      Write(In(path), path);
    }
  }

  std::vector<std::string> Tree() const { return NamesOf(top_.ListTree()); }

  const std::string hadoop_folder_ = EnvironmentVariable("HADOOP_CONF_DIR").value_or("");
  ScratchHome scratch_;
  FileSystems file_systems_;
  Location top_;
};

INSTANTIATE_TEST_SUITE_P(FileSystem, Conformance, testing::ValuesIn(Directories()));

TEST_P(Conformance, StatTellsWhatIsThere) {
  Make({"d/file"});
  const Entry file = Must(In("d/file").Stat());
  EXPECT_TRUE(file.is_file());
  EXPECT_EQ(file.name, "file");
  EXPECT_EQ(file.size, 6);
  EXPECT_GT(file.modified_nanos, int64_t{1'600'000'000} * 1'000'000'000);
  EXPECT_TRUE(Must(In("d").Stat()).is_directory());
  for (const char* path : {"none", "none/deeper", "d/fil", "d/file/inside"})
    EXPECT_FALSE(Must(In(path).Stat()).exists()) << path;

  Location root = top_;
  while (!root.IsRoot()) root = root.Parent();
  EXPECT_TRUE(Must(root.Stat()).is_directory());
  EXPECT_THAT(Must(root.List()), testing::Not(IsEmpty()));
}

TEST_P(Conformance, ListsInNameOrder) {
  Make({"b", "a/2", "a/1/x", "a-b", "_c", ".d"});
  Must(In("empty").MakeDirectory());
  EXPECT_THAT(NamesOf(top_.List()), ElementsAre(".d", "_c", "a", "a-b", "b", "empty"));
  EXPECT_THAT(Tree(), ElementsAre(".d", "_c", "a-b", "a/1/x", "a/2", "b"));
  for (const char* path : {"empty", "none"}) {
    EXPECT_THAT(Must(In(path).List()), IsEmpty());
    EXPECT_THAT(Must(In(path).ListTree()), IsEmpty());
  }
  const std::vector<Entry> entries = Must(In("a").List());
  ASSERT_EQ(entries.size(), 2);
  EXPECT_TRUE(entries[0].is_directory());
  EXPECT_TRUE(entries[1].is_file());
  EXPECT_EQ(entries[1].size, 3);
}

TEST_P(Conformance, ListsMoreThanAPage) {
  std::vector<std::string> names(1003);
  for (size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("é +%{:04}", i);
  for (const std::string& name : names) Must(In(name).MakeDirectory());
  EXPECT_EQ(NamesOf(top_.List()), names);
  Must(top_.Remove());
  EXPECT_FALSE(Must(top_.Stat()).exists());
}

TEST_P(Conformance, KeepsOddNames) {
  std::vector<std::string> paths;
  for (const char* name : {"a b", "a+b", "a%20b", "100%", "a;b=c", "a&b?c#d", "año=中文",
                           "[*]{a,b}", "'\"<>", "a\\b"}) {
    const std::string path = fmt::format("{0}/{0}", name);
    Make({path});
    paths.push_back(path + " 2");
    Must(In(path).MoveTo(In(paths.back())));
    EXPECT_EQ(Read(In(paths.back())), path);
    EXPECT_THAT(NamesOf(In(name).List()), ElementsAre(In(paths.back()).Name()));
  }
  std::ranges::sort(paths);
  EXPECT_EQ(Tree(), paths);
  for (const std::string& path : paths) Must(In(path).Parent().Remove());
  EXPECT_THAT(Must(top_.List()), IsEmpty());
}

TEST_P(Conformance, MakesDirectoriesWithTheirParents) {
  Must(In("a/b/c").MakeDirectory());
  Must(In("a/b").MakeDirectory());
  EXPECT_TRUE(Must(In("a/b/c").Stat()).is_directory());
  Make({"file"});
  EXPECT_THAT(FailureOf(In("file").MakeDirectory()), HasSubstr(In("file").url));
  EXPECT_THAT(FailureOf(In("file/below").MakeDirectory()), HasSubstr(In("file").url));
  EXPECT_EQ(Read(In("file")), "file");
}

TEST_P(Conformance, CreateEmptiesAFileAndSparesADirectory) {
  Make({"file", "d/inside"});
  Write(In("file"), "");
  EXPECT_TRUE(Must(In("file").Stat()).is_file());
  EXPECT_EQ(Read(In("file")), "");

  // A server may refuse only once it has the data.
  const Result<OutputFile> output = In("d").Create();
  EXPECT_THAT(FailureOf(output.ok() ? (*output)->Close() : output.status()),
              HasSubstr(In("d").url));
  EXPECT_THAT(Tree(), ElementsAre("d/inside", "file"));
}

TEST_P(Conformance, OpensOnlyFiles) {
  Make({"d/inside"});
  for (const char* path : {"none", "d"})
    EXPECT_THAT(FailureOf(In(path).Open()), HasSubstr(In(path).url));
}

TEST_P(Conformance, ReadsComeShortOnlyAtTheEnd) {
  Write(In("file"), "0123456789");
  const InputFile input = Must(In("file").Open());
  EXPECT_EQ(Must(input->Read(4))->ToString(), "0123");
  Must(input->Seek(7));
  EXPECT_EQ(Must(input->Read(4))->ToString(), "789");
  EXPECT_EQ(Must(input->Read(4))->ToString(), "");
  EXPECT_EQ(Must(input->ReadAt(2, 3))->ToString(), "234");
  EXPECT_EQ(Must(input->ReadAt(2, 0))->ToString(), "");
  EXPECT_EQ(Must(input->ReadAt(8, 100))->ToString(), "89");
  EXPECT_EQ(Must(input->ReadAt(10, 1))->ToString(), "");
  EXPECT_EQ(Must(input->ReadAt(11, 1))->ToString(), "");
}

TEST_P(Conformance, KeepsEveryByteOfALargeFile) {
  const std::string bytes = RandomBytes(17'000'003);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  const auto some_size = [](std::mt19937& from) { return from() % (size_t{4} << (from() % 21)); };
  const OutputFile output = Must(In("file").Create());
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view piece = rest.substr(0, some_size(random));
    Must(output->Write(piece));
    rest.remove_prefix(piece.size());
  }
  Must(output->Close());
  EXPECT_EQ(Must(output->Tell()), bytes.size());
  EXPECT_TRUE(Read(In("file")) == bytes);

  const InputFile input = Must(In("file").Open());
  const auto read_here_and_there = [&](int seed) {
    std::mt19937 own(seed);
    for (size_t turn = 0, position = 0; turn < 16; ++turn) {
      if (turn % 4 == 0) position = own() % bytes.size();
      const size_t size = some_size(own);
      const std::string_view expected = std::string_view(bytes).substr(position, size);
      EXPECT_TRUE(std::string_view(*Must(input->ReadAt(position, size))) == expected) << position;
      position += expected.size();
    }
  };
  std::vector<std::future<void>> readers(4);
  for (int seed = 0; auto& reader : readers)
    reader = std::async(std::launch::async, read_here_and_there, seed++);
  for (auto& reader : readers) reader.get();
}

TEST_P(Conformance, KeepsAFileThatEndsWithABlock) {
  const std::string bytes = RandomBytes(size_t{8} << 20);
  Write(In("file"), bytes);
  Must(In("file").CopyTo(In("copy")));
  EXPECT_TRUE(Read(In("copy")) == bytes);
}

TEST_P(Conformance, AnAbandonedFileCanBeWrittenAgainOrRemoved) {
  for (const char* name : {"again", "removed"})
    Must(Must(In(name).Create())->Write(RandomBytes(1'500'000)));
  Write(In("again"), "new");
  Must(In("removed").Remove());
  EXPECT_THAT(Tree(), ElementsAre("again"));
  EXPECT_EQ(Read(In("again")), "new");
}

TEST_P(Conformance, MovesFilesAndDirectories) {
  Make({"a", "b", "d/1", "d/e/2", "d2"});
  Must(In("d/empty").MakeDirectory());
  Must(In("a").MoveTo(In("b")));
  Must(In("d").MoveTo(In("new")));
  EXPECT_THAT(Tree(), ElementsAre("b", "d2", "new/1", "new/e/2"));
  EXPECT_EQ(Read(In("b")), "a");
  EXPECT_EQ(Read(In("new/e/2")), "d/e/2");
  EXPECT_TRUE(Must(In("new/empty").Stat()).is_directory());
  EXPECT_FALSE(Must(In("d").Stat()).exists());
}

TEST_P(Conformance, AMoveThatIsRefusedChangesNothing) {
  Make({"file", "d/1", "e/2"});
  const std::vector<std::pair<std::string, std::string>> moves = {
      {"none", "new"}, {"none", "file"}, {"file", "d"},
      {"d", "file"},   {"d", "e"},       {"d", "d/below"}};
  for (const auto& [from, to] : moves)
    EXPECT_THAT(FailureOf(In(from).MoveTo(In(to))), HasSubstr(In(from).url)) << to;
  EXPECT_THAT(Tree(), ElementsAre("d/1", "e/2", "file"));
  EXPECT_EQ(Read(In("file")), "file");
}

TEST_P(Conformance, RemovesOnlyWhatIsNamed) {
  Make({"d/1", "d/e/2", "d2/3", "file", "file2"});
  for (const char* path : {"d", "file", "none", "file2/below", "d2/3"}) Must(In(path).Remove());
  EXPECT_THAT(NamesOf(top_.List()), ElementsAre("d2", "file2"));
}

TEST_P(Conformance, OnlyOneCallerCreatesAName) {
  // Commits on this machine take turns by the store's locks.
  const auto policy = top_.IsLocal() ? std::launch::deferred : std::launch::async;
  std::vector<std::future<bool>> callers(4);
  for (int i = 0; auto& caller : callers) {
    caller = std::async(policy,
                        [&, own = std::to_string(i++)] { return Must(In("lock").CreateNew(own)); });
  }
  std::string winners;
  for (size_t i = 0; i < callers.size(); ++i) winners += callers[i].get() ? std::to_string(i) : "";
  EXPECT_EQ(winners.size(), 1);
  EXPECT_EQ(Read(In("lock")), winners);
}

TEST_P(Conformance, KeepsAttributesWhereItHasAny) {
  Attributes* attributes = top_.file_system->attributes();
  if (attributes == nullptr) GTEST_SKIP() << "files have no owners here";
  Make({"d/file", "d/e/other"});
  const Location file = In("d/file");
  constexpr int64_t kNanos = int64_t{1'700'000'000'123} * 1'000'000;
  Must(attributes->SetPermissions(file, 0640));
  Must(attributes->SetTimes(file, kNanos, 2 * kNanos));
  Must(attributes->SetTimes(file, -1, 3 * kNanos));
  const Entry entry = Must(file.Stat());
  EXPECT_EQ(entry.permissions, 0640);
  EXPECT_EQ(entry.modified_nanos, kNanos);
  EXPECT_EQ(entry.accessed_nanos, 3 * kNanos);

  const Usage usage = Must(attributes->UsageOf(In("d")));
  EXPECT_THAT((std::array{usage.directories, usage.files, usage.bytes}), ElementsAre(2, 2, 15));
  EXPECT_LT(usage.name_quota, 0);
  EXPECT_THAT(FailureOf(attributes->SetPermissions(In("none"), 0600)), HasSubstr(In("none").url));

  const OutputFile output = Must(attributes->Append(file));
  Must(output->Write(std::string_view(" and more")));
  Must(output->Close());
  EXPECT_EQ(Read(file), "d/file and more");
}

TEST_P(Conformance, KeepsAclsOnHdfs) {
  Attributes* attributes = top_.file_system->attributes();
  if (attributes == nullptr || top_.IsLocal()) GTEST_SKIP() << "this is not HDFS";
  const auto after = [&](AclChange change, const std::vector<std::string>& entries) {
    Must(attributes->ChangeAcl(top_, change, entries));
    return fmt::to_string(fmt::join(Must(attributes->AclOf(top_)), ","));
  };
  EXPECT_EQ(after(AclChange::kSet, {"user::rwx", "user:ann:r--", "group::r-x", "other::---"}),
            "user:ann:r--,group::r-x");
  EXPECT_EQ(Must(top_.Stat()).permissions & ~kHasAclBit, 0750);
  EXPECT_THAT(after(AclChange::kModify, {"default:user:bob:rw-"}),
              HasSubstr("default:user:bob:rw-"));
  EXPECT_EQ(after(AclChange::kRemoveDefault, {}), "user:ann:r--,group::r-x");
  EXPECT_EQ(after(AclChange::kRemoveEntries, {"user:ann"}), "group::r-x");
  EXPECT_EQ(after(AclChange::kRemoveAll, {}), "");
}

}  // namespace
}  // namespace ladle
