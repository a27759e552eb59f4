#include "base/archive.h"

#include <set>

#include <gtest/gtest.h>

#include "base/local_file.h"

namespace ladle {
namespace {

struct Branch {
  std::string bytes;
  std::vector<Branch> children;
  std::variant<std::monostate, int64_t, std::string> choice;
  std::optional<char> mark = 'x';
  std::map<std::string, std::set<int>> groups;
  std::chrono::seconds patience{};

  bool operator==(const Branch& other) const = default;
};

Branch Tree() {
  return {.bytes = std::string("\xff\0a", 3),
          .children = {{.choice = int64_t{-7}, .mark = std::nullopt}, {.choice = "text"}},
          .groups = {{"a", {1, 2}}, {"", {}}},
          .patience = std::chrono::seconds(5)};
}

TEST(Archive, KeepsEveryField) {
  Branch copy;
  ASSERT_TRUE(Unpack(*Pack(Tree()), copy).ok());
  EXPECT_EQ(copy, Tree());
}

TEST(Archive, RefusesWhatIsCutShort) {
  const std::string packed = *Pack(Tree());
  for (size_t size = 0; size < packed.size(); ++size) {
    Branch copy;
    EXPECT_FALSE(Unpack(packed.substr(0, size), copy).ok()) << size;
  }
}

TEST(Archive, KeepsWhatAFailureSaysAboutTryingAgain) {
  const std::vector<Status> sent = {Status::OK(), Transient(Status::IOError("cut")),
                                    Unshareable(Error("local")), Status::Cancelled("stop")};
  std::vector<Status> got;
  ASSERT_TRUE(Unpack(*Pack(sent), got).ok());
  for (size_t i = 0; i < sent.size(); ++i) {
    EXPECT_EQ(got[i].code(), sent[i].code());
    EXPECT_EQ(got[i].message(), sent[i].message());
    EXPECT_EQ(IsTransient(got[i]), i == 1);
    EXPECT_EQ(IsUnshareable(got[i]), i == 2);
  }
}

TEST(Archive, CarriesTheContentOfAFile) {
  CarriedFile copy;
  ASSERT_TRUE(Unpack(*Pack(CarriedFile{"/proc/version"}), copy).ok());
  EXPECT_NE(copy.path, "/proc/version");
  EXPECT_EQ(*ReadSmallFile(copy.path), *ReadSmallFile("/proc/version"));
  EXPECT_FALSE(Pack(CarriedFile{"/dev/null/-"}).ok());
}

}  // namespace
}  // namespace ladle
