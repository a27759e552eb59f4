// Commits on a server, by hosts that fail, freeze or really die at each change in turn.
#include "fs/remote_commit.h"

#include <atomic>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/local_file.h"
#include "files/input_paths.h"
#include "fs/record.h"
#include "fs/settle.h"
#include "fs/steps.h"
#include "fs/whole_file.h"
#include "tests/fs/fragile_server.h"
#include "tests/support/home.h"

namespace ladle {
namespace {

namespace stdfs = std::filesystem;
using namespace std::chrono_literals;
using testing::AnyOf;
using testing::HasSubstr;
using testing::IsEmpty;
using Tree = std::map<std::string, std::string>;

constexpr std::string_view kRootUrl = "mock://server/";

const Tree kOld = {{"k=1/a", "old"}, {"k=2/a", "old"}, {"part-m-00000", "old"}};
const Tree kStaged = {{"part-m-00000", "new"}, {"part-m-00001", "new"}};
const Tree kNewer = {{"part-m-00007", "newer"}};

// A machine with a home of its own.
struct Host {
  Host(const stdfs::path& folder, const std::string& name, bool has_renames)
      : server(std::make_shared<FragileServer>(has_renames)),
        root{server, folder / "server", std::string(kRootUrl)},
        table(root.Child("data").Child("table")),
        watermark(folder / (name + ".watermark")) {
    stdfs::create_directories(folder / name);
    store = Must(Store::Open(folder / name));
    journal.store = store.get();
    journal.lease = 100ms;
    AddFileStepHandlers(file_systems, journal, [this](const std::string& url) {
      return root.Child(url.substr(kRootUrl.size()));
    });
    journal.handlers["watermark"].apply = [this](const auto&) {
      stdfs::create_directory(watermark);
      return Status::OK();
    };
  }

  Result<Location> Stage(const Location& staging, const std::string& name,
                         const Tree& files) const {
    Location staged = staging.Child(name);
    // Not through the server, as nothing can go wrong yet.
    for (const auto& [path, content] : files) {
      const Location file = {LocalFileSystem(), staged.Child(path).path, "file:/staged"};
      stdfs::create_directories(stdfs::path(file.path).parent_path());
      ARROW_ASSIGN_OR_RAISE(const auto output, arrow::io::FileOutputStream::Open(file.path));
      ARROW_RETURN_NOT_OK(output->Write(content));
    }
    return staged;
  }

  Status Replace(Tree files, std::vector<Step> later = {}) {
    ladle::Run run(journal);
    ARROW_RETURN_NOT_OK(Settle(journal, {{table}}));
    ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(table, run));
    files["_SUCCESS"];
    ARROW_ASSIGN_OR_RAISE(const Location staged, Stage(staging, "output", files));
    later.insert(later.begin(), ReplaceStep(staged, table));
    return run.Commit(later);
  }

  Status Append(const Tree& files) {
    ladle::Run run(journal);
    ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(table.Child("x"), run));
    ARROW_ASSIGN_OR_RAISE(const Location staged, Stage(staging, "output", files));
    std::vector<Step> steps = AppendSteps(staged, table, "part");
    steps.push_back({"watermark", {}});
    return run.Commit(steps);
  }

  // As a Hive statement does it: one partition is replaced, one added to, and one is new.
  Status WritePartitions() {
    ladle::Run run(journal);
    ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(table.Child("x"), run));
    ARROW_ASSIGN_OR_RAISE(const Location first, Stage(staging, "0", {{"b", "new"}}));
    ARROW_ASSIGN_OR_RAISE(const Location tree,
                          Stage(staging, "tree", {{"k=2/b", "new"}, {"k=3/b", "new"}}));
    return run.Commit({ReplaceStep(first, table.Child("k=1")),
                       MakeDirectoryStep(table),
                       GraftStep(tree, table),
                       {"watermark", {}}});
  }

  Tree Read() const {
    Tree tree;
    const auto listings = Must(FindFilesIn({&table, 1}, /*recursive=*/true, journal, {}));
    for (const DataFile& file : listings[0])
      tree[file.location.url.substr(table.url.size() + 1)] = Must(ReadWhole(file.location));
    return tree;
  }

  bool HasWatermark() const { return stdfs::exists(watermark); }

  FileSystems file_systems;
  std::shared_ptr<FragileServer> server;
  Location root;
  Location table;
  stdfs::path watermark;
  std::unique_ptr<Store> store;
  Journal journal;
};

struct Scenario {
  std::string name;
  std::function<Status(Host&)> commit;
  Tree after;
  bool has_watermark = true;
};

std::vector<Scenario> Scenarios() {
  Tree appended = kOld;
  appended.insert({{"part-m-00001", "new"}, {"part-m-00002", "new"}});
  return {
      {"replace", [](Host& host) { return host.Replace(kStaged, {{"watermark", {}}}); }, kStaged},
      {"append", [](Host& host) { return host.Append(kStaged); }, appended},
      {"partitions",
       &Host::WritePartitions,
       {{"k=1/b", "new"},
        {"k=2/a", "old"},
        {"k=2/b", "new"},
        {"k=3/b", "new"},
        {"part-m-00000", "old"}}},
      {"drop",
       [](Host& host) {
         return ladle::Run(host.journal).Commit({{"watermark", {}}, RemoveStep(host.table)});
       },
       {},
       false}};
}

// The parameter is whether the server has renames.
class RemoteCommit : public testing::TestWithParam<bool> {
 protected:
  RemoteCommit() { Reset(); }

  std::unique_ptr<Host> Open(const std::string& name) const {
    return std::make_unique<Host>(scratch_.folder(), name, GetParam());
  }

  void Reset() const {
    stdfs::remove_all(data_);
    stdfs::remove(scratch_.folder() / "first.watermark");
    for (const auto& [path, content] : kOld) scratch_.Write(data_ / "table" / path, content);
    scratch_.Write(data_ / "table/_SUCCESS", "");
  }

  // Runs `work` on the first host, in a process that gets `signal` at its `moment`th chance.
  // Returns its id, or 0 if it ended before that.
  pid_t Signal(int signal, int moment, const std::function<Status(Host&)>& work) const {
    const pid_t child = fork();
    if (child == 0) {
      const auto host = Open("first");
      host->journal.lease = signal == SIGSTOP ? 100ms : 20s;
      std::atomic<int> left = moment;
      host->server->moment = [&] {
        if (left-- == 0) raise(signal);
        return Status::OK();
      };
      _exit(work(*host).ok() ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, WUNTRACED);
    EXPECT_FALSE(WIFEXITED(status) && WEXITSTATUS(status) != 0);
    return WIFEXITED(status) ? 0 : child;
  }

  // Without anything being finished first.
  Tree Raw() const {
    Tree tree;
    std::error_code missing;
    for (const auto& entry : stdfs::recursive_directory_iterator(data_ / "table", missing)) {
      const std::string name = entry.path().lexically_relative(data_ / "table");
      if (entry.is_regular_file() && !HoldsNoRows(name)) tree[name] = Must(ReadSmallFile(entry));
    }
    return tree;
  }

  std::vector<std::string> Litter() const {
    std::vector<std::string> names;
    for (const auto& entry : stdfs::recursive_directory_iterator(data_)) {
      const std::string& path = entry.path();
      if (path.find(kStagingPrefix) != path.npos) names.push_back(path);
    }
    return names;
  }

  // Leaves a claim on the table, with this record, as a dead run of another user might.
  void Plant(const std::string& record) const {
    scratch_.Write(data_ / ".ladle-staging-claim-table", "someone\n.ladle-staging-1\n");
    scratch_.Write(data_ / ".ladle-staging-1/.ladle-staging-steps", record);
    scratch_.Write(data_ / ".ladle-staging-1/output/part-m-00000", "planted");
  }

  // In memory, as each of the many commits syncs its store.
  ScratchHome scratch_{"/dev/shm/"};
  stdfs::path data_ = scratch_.folder() / "server/data";
};

INSTANTIATE_TEST_SUITE_P(, RemoteCommit, testing::Bool(), [](const auto& renames) {
  return renames.param ? "WithRenames" : "WithoutRenames";
});

TEST_P(RemoteCommit, AfterAKillItsOwnHomeHasTheDataAndTheWatermarkOrNeither) {
  for (const Scenario& scenario : Scenarios()) {
    std::set<Tree> seen;
    for (int moment = 0; Reset(), Signal(SIGKILL, moment, scenario.commit) != 0; ++moment) {
      SCOPED_TRACE(fmt::format("{} at {}", scenario.name, moment));
      if (scenario.name == "replace" && stdfs::exists(data_ / "table/_SUCCESS"))
        EXPECT_THAT(Raw(), AnyOf(kOld, kStaged));
      const auto first = Open("first");
      const Tree found = *seen.insert(first->Read()).first;
      EXPECT_EQ(found, first->HasWatermark() ? scenario.after : kOld);
      EXPECT_THAT(Must(first->store->Query("SELECT * FROM intents")), IsEmpty());
      // A claim that was never written whole is removed by the next writer.
      Must(first->Replace(kNewer));
      EXPECT_THAT(Litter(), IsEmpty());
    }
    EXPECT_TRUE(seen.contains(scenario.after));
    EXPECT_EQ(Raw(), scenario.after);
  }
}

TEST_P(RemoteCommit, AfterAKillAnotherHomeFindsOldOrNewAndKeepsWhatItWrites) {
  for (const Scenario& scenario : Scenarios()) {
    for (int moment = 0; Reset(), Signal(SIGKILL, moment, scenario.commit) != 0; ++moment) {
      SCOPED_TRACE(fmt::format("{} at {}", scenario.name, moment));
      const auto second = Open("second");
      const Tree found = second->Read();
      EXPECT_THAT(found, AnyOf(kOld, scenario.after));
      Must(second->Append(kNewer));
      const Tree newer = second->Read();
      EXPECT_EQ(newer.size(), found.size() + 1);

      const auto first = Open("first");
      EXPECT_EQ(first->Read(), newer);
      if (scenario.has_watermark) EXPECT_EQ(first->HasWatermark(), found != kOld);
      EXPECT_THAT(Litter(), IsEmpty());
    }
  }
}

TEST_P(RemoteCommit, IsFinishedEvenIfEachRecoveryIsKilledToo) {
  const Scenario replace = Scenarios()[0];
  for (int moment = 0; Raw() == kOld; ++moment) {
    Open("first")->Read();
    Reset();
    ASSERT_NE(Signal(SIGKILL, moment, replace.commit), 0);
  }
  const auto recover = [](Host& host) { return Settle(host.journal, {{host.table}}).status(); };
  int kills = 0;
  // From 4 on, so that each heir has signed.
  while (Signal(SIGKILL, 4 + kills, recover) != 0) ++kills;
  EXPECT_GT(kills, 1);
  EXPECT_EQ(Raw(), kStaged);
  EXPECT_TRUE(Open("first")->HasWatermark());
}

TEST_P(RemoteCommit, ACallThatFailsLeavesAllOrNothing) {
  const auto host = Open("first");
  for (const Scenario& scenario : Scenarios()) {
    std::atomic<int> left = -1;
    for (int moment = 0; left < 0; ++moment) {
      SCOPED_TRACE(fmt::format("{} at {}", scenario.name, moment));
      Reset();
      left = moment;
      host->server->moment = [&] { return left-- == 0 ? Error("trouble") : Status::OK(); };
      const Status outcome = scenario.commit(*host);
      host->server->moment = [] { return Status::OK(); };
      const bool is_promised =
          outcome.ok() || outcome.message().ends_with("the next command will finish it");
      if (!is_promised) EXPECT_EQ(Raw(), kOld) << outcome.message();
      EXPECT_EQ(host->Read(), is_promised ? scenario.after : kOld) << outcome.message();
      EXPECT_EQ(host->HasWatermark(), is_promised);
      EXPECT_THAT(Litter(), IsEmpty());
    }
  }
}

// It freezes after a change, as one that is on its way to an object store cannot be held back.
TEST_P(RemoteCommit, AHostThatWakesAfterATakeoverUndoesNothing) {
  const Scenario replace = Scenarios()[0];
  for (int moment = 1;; moment += GetParam() ? 1 : 2) {
    SCOPED_TRACE(moment);
    Reset();
    const pid_t frozen = Signal(SIGSTOP, moment, replace.commit);
    if (frozen == 0) break;
    const auto second = Open("second");
    const Tree found = second->Read();
    EXPECT_THAT(found, AnyOf(kOld, kStaged));
    EXPECT_TRUE(second->Replace(kNewer).ok());
    kill(frozen, SIGCONT);
    waitpid(frozen, nullptr, 0);
    const auto first = Open("first");
    const Tree last = first->Read();
    // If it had not begun, it may have its turn now.
    EXPECT_EQ(last, found == kOld && first->HasWatermark() ? kStaged : kNewer);
  }
}

TEST_P(RemoteCommit, RacingHostsTakeTurnsAndAReaderFindsWholeCommits) {
  constexpr int kWriters = 3;
  constexpr int kRounds = 4;
  std::atomic<int> writing = kWriters;
  std::vector<std::jthread> threads;
  threads.reserve(kWriters);
  for (int writer = 0; writer < kWriters; ++writer) {
    threads.emplace_back([&, host = Open(fmt::format("writer{}", writer))] {
      host->journal.lease = 10s;
      for (int round = 0; round < kRounds; ++round) EXPECT_EQ(host->Append(kStaged), Status::OK());
      --writing;
    });
  }
  const auto reader = Open("reader");
  reader->journal.lease = 10s;
  while (writing > 0) {
    const auto listings = Must(FindFilesIn({&reader->table, 1}, true, reader->journal, {}));
    EXPECT_EQ((listings[0].size() - kOld.size()) % kStaged.size(), 0);
  }
  threads.clear();
  EXPECT_EQ(Raw().size(), kOld.size() + kStaged.size() * kWriters * kRounds);
  EXPECT_THAT(Litter(), IsEmpty());
}

TEST_P(RemoteCommit, RenamesAreUndoneIfALaterOneIsRefused) {
  if (!GetParam()) return;
  const auto host = Open("first");
  host->server->forbidden = host->table.Child("k=3").url;
  EXPECT_EQ(FailureOf(host->WritePartitions()), "permission denied");
  EXPECT_EQ(Raw(), kOld);
  EXPECT_THAT(Litter(), IsEmpty());
}

TEST_P(RemoteCommit, ALateRecoveryKeepsWhatAnotherProgramHasWritten) {
  const auto has_record = [&] {
    return std::ranges::any_of(Litter(), [](const std::string& path) {
      return path.ends_with(kRecordNote) && stdfs::file_size(path) > 0;
    });
  };
  for (int moment = 0; !has_record(); ++moment) {
    Open("first")->Read();
    Reset();
    ASSERT_NE(Signal(SIGKILL, moment, Scenarios()[0].commit), 0);
  }
  scratch_.Write(data_ / "table/theirs", "newer");
  stdfs::last_write_time(data_ / "table/theirs", stdfs::file_time_type::clock::now() + 1min);
  const Tree theirs = Raw();
  const auto first = Open("first");
  EXPECT_EQ(first->Read(), theirs);
  EXPECT_FALSE(first->HasWatermark());
}

TEST_P(RemoteCommit, AServerThatIsDownHoldsUpNoOtherCommand) {
  for (int moment = 0; Raw() == kOld; ++moment) {
    Open("first")->Read();
    Reset();
    ASSERT_NE(Signal(SIGKILL, moment, Scenarios()[0].commit), 0);
  }
  const auto first = Open("first");
  int calls = 0;
  first->server->moment = [&] { return Error("down, call {}", ++calls); };
  Must(Recover(first->journal));
  Must(HoldCommits(first->journal));
  Must(ladle::Run(first->journal).Commit({{"watermark", {}}}));
  Must(RecoverRemote(first->journal, std::vector<std::string>{"mock://other/data", "job:1"}));
  EXPECT_EQ(calls, 0);
  EXPECT_THAT(FailureOf(Settle(first->journal, {{first->table}})), HasSubstr("down"));
}

TEST_P(RemoteCommit, ARecordCanChangeOnlyItsOwnTarget) {
  scratch_.Write(data_ / "neighbour/rows", "theirs");
  const auto host = Open("first");
  for (const char* record : {
           R"([{"kind": "remove", "path": "neighbour"}])",
           R"([{"kind": "remove", "path": ""}])",
           R"([{"kind": "remove", "path": "table/../neighbour"}])",
           R"([{"kind": "remove", "path": "/data/neighbour"}])",
           R"([{"kind": "remove", "path": "file:/data/neighbour"}])",
           R"([{"kind": "graft", "from": "neighbour", "to": "table"}])",
           R"([{"kind": "graft", "from": ".ladle-staging-1/../neighbour", "to": "table"}])",
           R"([{"kind": "replace", "from": ".ladle-staging-1/output", "to": "neighbour"}])",
           R"([{"kind": "watermark", "path": "table"}])",
           R"([{"kind": "remove", "path": 7}])",
           R"({"kind": "remove"})",
       }) {
    Plant(record);
    EXPECT_THAT(FailureOf(Settle(host->journal, {{host->table}})), HasSubstr("is not followed"))
        << record;
  }
  EXPECT_TRUE(stdfs::exists(data_ / "neighbour/rows"));
  EXPECT_EQ(Raw(), kOld);
  Plant(R"([{"kind": "replace", "from": ".ladle-staging-1/output", "to": "table"}])");
  EXPECT_EQ(host->Read(), (Tree{{"part-m-00000", "planted"}}));
}

TEST_P(RemoteCommit, BorrowedFilesGoBackUnlessTheyAreCommitted) {
  if (!GetParam()) return;  // Such a server copies them.
  const auto load = [](Host& host) -> Status {
    ladle::Run run(host.journal);
    ARROW_ASSIGN_OR_RAISE(const Location staging, MakeStagingDirectory(host.table, run));
    ARROW_ASSIGN_OR_RAISE(const Location staged, host.Stage(staging, "0", {{"_SUCCESS", ""}}));
    const FileStep move = {.from = host.table.Parent().Child("rows"), .to = staged.Child("rows")};
    ARROW_RETURN_NOT_OK(Borrow({&move, 1}, run));
    return run.Commit({ReplaceStep(staged, host.table)});
  };
  for (int moment = 0;; ++moment) {
    Reset();
    scratch_.Write(data_ / "rows", "loaded");
    if (Signal(SIGKILL, moment, load) == 0) break;
    const Tree found = Open("first")->Read();
    EXPECT_EQ(found, (stdfs::exists(data_ / "rows") ? kOld : Tree{{"rows", "loaded"}})) << moment;
  }
}

TEST_P(RemoteCommit, StagingIsSweptOnceItsHomeHasBeenAwayForAWeek) {
  for (const char* path : {".ladle-staging-old/part", ".ladle-staging-fresh/part",
                           ".ladle-staging-lent/.ladle-staging-borrowed"}) {
    scratch_.Write(data_ / path, "");
    if (std::string_view(path).find("fresh") != std::string_view::npos) continue;
    for (const stdfs::path& aged : {data_ / path, (data_ / path).parent_path()})
      stdfs::last_write_time(aged, stdfs::file_time_type::clock::now() - std::chrono::days(8));
  }
  Must(Open("first")->Replace(kNewer));
  EXPECT_FALSE(stdfs::exists(data_ / ".ladle-staging-old"));
  EXPECT_TRUE(stdfs::exists(data_ / ".ladle-staging-fresh"));
  EXPECT_TRUE(stdfs::exists(data_ / ".ladle-staging-lent"));
}

}  // namespace
}  // namespace ladle
