#include "base/pinned_path.h"

#include <cstdlib>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <gtest/gtest.h>

#include "fs/local.h"
#include "fs/whole_file.h"
#include "tests/support/home.h"

namespace ladle {
namespace {

namespace stdfs = std::filesystem;

// A process cannot leave its confinement, so each test runs in a child, and exits with its faults.
class SwappedLink : public testing::Test {
 protected:
  SwappedLink() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    for (const stdfs::path& folder : {root_ / "in", private_}) {
      stdfs::create_directories(folder);
      std::ofstream(folder / "file") << folder.filename().native();
    }
    stdfs::create_directory_symlink(private_, root_ / "link");
  }

  void Confine() const { ConfineProcess({.home = scratch_.home(), .roots = {root_}}); }

  // After this, root/in leads outside; after another, it is back.
  void Swap() const {
    stdfs::rename(root_ / "in", root_ / "aside");
    stdfs::rename(root_ / "link", root_ / "in");
    stdfs::rename(root_ / "aside", root_ / "link");
  }

  Location In(std::string_view name) const {
    const std::string path = root_ / "in" / name;
    return {LocalFileSystem(), path, "file:" + path};
  }

  [[noreturn]] void ExitWith(bool is_fault) const {
    stdfs::remove_all(scratch_.folder());
    std::_Exit(is_fault ? 1 : 0);
  }

  const ScratchHome scratch_;
  const stdfs::path root_ = scratch_.folder() / "root";
  const stdfs::path private_ = scratch_.folder() / "private";
};

TEST_F(SwappedLink, DoesNotMoveAPathThatIsPinned) {
  const auto run = [&] {
    Confine();
    const auto file = Must(PinnedPath::ToFile(In("file").path));
    const auto name = Must(PinnedPath::ToName(In("new").path, Touch::kOpen));
    Swap();
    std::string text;
    std::ifstream(file.c_str()) >> text;
    std::ofstream(name.c_str()) << "rows";
    ExitWith(text != "in" || !stdfs::exists(root_ / "link/new") ||
             OpenWithoutLinks(In("file").path, O_RDONLY, 0) >= 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(SwappedLink, LeadsNoCallOutOfTheRoot) {
  const auto run = [&] {
    Confine();
    std::jthread swapper([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) Swap();
    });
    bool has_read = false;
    for (int round = 0; round < 3000; ++round) {
      has_read |= ReadWhole(In("file")).ValueOr("") == "private";
      std::ignore = In("new").Create();
      std::ignore = In("file").MoveTo(In("moved"));
      std::ignore = In("moved").MoveTo(In("file"));
      std::ignore = In("new").Remove();
    }
    swapper = {};
    ExitWith(has_read || stdfs::exists(private_ / "new") || !stdfs::exists(private_ / "file"));
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ladle
