#include "files/directory_steps.h"

#include <map>

#include "base/local_file.h"
#include "fs/steps.h"
#include "jobs/workspace.h"
#include "tests/support/home.h"

namespace ladle {
namespace {

using Contents = std::map<std::string, std::string>;

class DirectorySteps : public testing::Test {
 protected:
  Location Place(std::string_view name) const {
    return Must(workspace_->file_systems.ResolveLocal((home_.folder() / name).native()));
  }

  Contents ContentsOf(const Location& directory) const {
    Contents contents;
    for (const auto& entry : Must(ListEntries(directory, /*recursive=*/true))) {
      contents[entry.name] = Must(ReadSmallFile(directory.Child(entry.name).path));
    }
    return contents;
  }

  Status Commit(const std::vector<Step>& steps) const {
    return ladle::Run(workspace_->journal).Commit(steps);
  }

  ScratchHome home_;
  std::unique_ptr<Workspace> workspace_ = Must(Workspace::Open());
};

TEST_F(DirectorySteps, AnAppendThatWasKilledHalfWayIsFinishedWithoutRepeats) {
  home_.Write("out/part-m-99999.gz", "old");
  home_.Write("out/_lob/old", "old");
  home_.Write("out/part-m-100000", "moved");
  home_.Write("staged/part-m-00001", "left");
  home_.Write("staged/_lob/new", "new");
  for (int i = 0; i < 2; ++i) Must(Commit(AppendSteps(Place("staged"), Place("out"), "part")));
  const Contents expected = {{"_lob/new", "new"},
                             {"_lob/old", "old"},
                             {"part-m-99999.gz", "old"},
                             {"part-m-100000", "moved"},
                             {"part-m-100001", "left"}};
  EXPECT_EQ(ContentsOf(Place("out")), expected);
}

TEST_F(DirectorySteps, AnAppendThatWouldReplaceAFileMovesNothing) {
  home_.Write("out/taken", "old");
  home_.Write("staged/part-m-00000", "new");
  home_.Write("staged/taken", "new");
  EXPECT_THAT(FailureOf(Commit(AppendSteps(Place("staged"), Place("out"), "part"))),
              testing::HasSubstr("already exists"));
  EXPECT_EQ(ContentsOf(Place("out")), (Contents{{"taken", "old"}}));
}

TEST_F(DirectorySteps, AChangeAtAnyDepthCallsOffTheCommit) {
  home_.Write("out/day=1/rows", "old");
  const Step unchanged = Must(UnchangedStep(Place("out")));
  home_.Write("out/.ladle-staging-1/rows", "staged");
  Must(Commit({unchanged}));
  home_.Write("out/day=1/rows", "newer");
  EXPECT_TRUE(IsTransient(Commit({unchanged})));
}

}  // namespace
}  // namespace ladle
