#include "fs/file_systems.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/home.h"

namespace ladle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Paths : public testing::Test {
 protected:
  Result<FileSystems> OpenWith(std::string_view settings) const {
    scratch_.Write("home/settings.toml", settings);
    return FileSystems::Open(Must(Settings::Load()));
  }

  // The URL, or the failure.
  std::string Resolved(std::string_view typed) const {
    const Result<Location> place = file_systems_.Resolve(typed);
    return place.ok() ? place->url : FailureOf(place);
  }

  std::string Removal(const std::string& typed) const {
    return FailureOf(file_systems_.CheckRemovable(Must(file_systems_.Resolve(typed))));
  }

  std::string Matches(std::string_view pattern) const {
    const auto matches = Glob(Must(file_systems_.Resolve(pattern)));
    if (!matches.ok()) return FailureOf(matches);
    return fmt::to_string(fmt::join(*matches | std::views::transform(&Location::UrlPath), " "));
  }

  ScratchHome scratch_;
  FileSystems file_systems_ = Must(OpenWith(""));
};

TEST_F(Paths, FollowHadoopsRules) {
  EXPECT_EQ(Resolved("/data//a/./b/../c/"), "ladle:/data/a/c");
  EXPECT_EQ(Resolved("orders"), "ladle:/user/etl/orders");
  EXPECT_EQ(Resolved("day=12:30/x"), "ladle:/user/etl/day=12:30/x");
  EXPECT_EQ(Resolved("ladle:///"), "ladle:/");
  EXPECT_EQ(Resolved("FILE:///tmp/a b%20"), "file:/tmp/a b%20");
  EXPECT_EQ(Must(file_systems_.Resolve("/data")).path, scratch_.home() / "fs/data");
  EXPECT_EQ(Must(file_systems_.ResolveLocal("a")).path, std::filesystem::current_path() / "a");
  EXPECT_TRUE(is_directory(scratch_.home() / "fs/user/etl"));
}

TEST_F(Paths, AreRefusedWithAReason) {
  EXPECT_THAT(Resolved(""), HasSubstr("the path is empty"));
  EXPECT_THAT(Resolved({"a\0b", 3}), HasSubstr("NUL"));
  EXPECT_THAT(Resolved("../../.."), HasSubstr("above the root"));
  EXPECT_THAT(Resolved("file://tmp/a"), HasSubstr("three slashes"));
  EXPECT_THAT(Resolved("ftp://key:hunter2@host/a"),
              AllOf(HasSubstr("no ftp: file system"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(Resolved("hdfs://key:hunter2@host/a"),
              AllOf(HasSubstr("no user or password"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(Resolved("hdfs:///a"), HasSubstr("set HADOOP_CONF_DIR"));
}

RC_GTEST_FIXTURE_PROP(Paths, NeverLeaveTheEmbeddedRoot, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("/", "/", "..", "../", ".", "a", "é", " ", "\\", "%2e"));
  const Result<Location> place = file_systems_.Resolve(fmt::to_string(fmt::join(pieces, "")));
  if (!place.ok()) return;
  const std::string root = scratch_.home() / "fs/";
  RC_ASSERT(
      (std::filesystem::path(place->path).lexically_normal().native() + "/").starts_with(root));
  RC_ASSERT(Must(file_systems_.Resolve(place->url)).path == place->path);
  RC_ASSERT(place->Child("x").Parent().url == place->url);
  RC_ASSERT(place->Child("x").Parent().path == place->path);
}

TEST_F(Paths, TakeTheirDefaultFromHadoopsConfiguration) {
  const auto configure = [&](std::string_view url) {
    scratch_.Write("hadoop/etc/hadoop/core-site.xml",
                   fmt::format("<configuration><property><name>fs.defaultFS</name>"
                               "<value>\n  {}\n</value></property></configuration>",
                               url));
    file_systems_ = Must(OpenWith(""));
  };
  scratch_.Set("HADOOP_HOME", scratch_.folder() / "hadoop");
  configure("file:///");
  EXPECT_EQ(Resolved("/data"), "file:/data");
  configure("local");
  EXPECT_EQ(Resolved("/data"), "file:/data");
  configure("master:9000");
  EXPECT_EQ(Resolved("orders"), "hdfs://master:9000/user/etl/orders");
  configure("viewfs://all");
  EXPECT_THAT(Resolved("/data"), HasSubstr("no viewfs: file system, which fs.defaultFS names"));
  EXPECT_EQ(Resolved("ladle:/data"), "ladle:/data");

  scratch_.Write("hadoop/etc/hadoop/core-site.xml", "<html/>");
  EXPECT_THAT(FailureOf(OpenWith("")), HasSubstr("core-site.xml has no <configuration>"));
}

TEST_F(Paths, ReachTheDirectoryThatTheSettingsMapAnAddressTo) {
  file_systems_ = Must(OpenWith(R"([file-systems]
      "hdfs://Master:8020" = "ladle:/"
      "hdfs://archive/" = "file:///srv/archive")"));
  EXPECT_EQ(Resolved("hdfs://master:8020/data"), "ladle:/data");
  EXPECT_EQ(Resolved("hdfs://archive/data"), "file:/srv/archive/data");
  EXPECT_THAT(Resolved("hdfs://archive/.."), HasSubstr("above the root"));
  EXPECT_THAT(Removal("hdfs://archive"), HasSubstr("refusing to remove the root"));
  EXPECT_EQ(Resolved("hdfs://master/data"), "ladle:/data");
  EXPECT_EQ(Resolved("hdfs://master:9000/data"), "hdfs://master:9000/data");
  EXPECT_THAT(Resolved("ftp://master/data"), HasSubstr("[file-systems]"));

  file_systems_.Configure({{"fs.defaultFS", "hdfs://archive"}});
  EXPECT_EQ(Resolved("orders"), "file:/srv/archive/user/etl/orders");
  EXPECT_EQ(Resolved("hdfs:///data"), "file:/srv/archive/data");

  for (const char* line : {R"("master" = "ladle:/")", R"("hdfs://a/b" = "ladle:/")",
                           R"("file:///" = "ladle:/")", R"("hdfs://a" = "/data")"}) {
    EXPECT_THAT(FailureOf(OpenWith(std::string("[file-systems]\n") + line)),
                HasSubstr("map each address once"));
  }
}

TEST_F(Paths, ReachTheClusterThatTheSettingsMapAnAddressTo) {
  file_systems_ = Must(OpenWith(R"([file-systems]
      "viewfs://old" = "hdfs://new/old")"));
  EXPECT_EQ(Resolved("viewfs://old/data"), "hdfs://new:8020/old/data");
  EXPECT_THAT(Removal("viewfs://old"), HasSubstr("refusing to remove the root"));
  EXPECT_THAT(FailureOf(OpenWith(R"([file-systems]
      "hdfs://a" = "hdfs://a:8020/inside")")),
              HasSubstr("mapped itself"));
}

TEST_F(Paths, OfOnePlaceOnAClusterComeOutTheSame) {
  file_systems_.Configure({{"fs.defaultFS", "hdfs://Master"},
                           {"dfs.nameservices", "Sales, lost"},
                           {"dfs.namenode.rpc-address.Sales", "first"}});
  for (const char* typed :
       {"/a", "hdfs:/a", "hdfs:///a/", "HDFS://master/a", "hdfs://MASTER:8020/a"})
    EXPECT_EQ(Resolved(typed), "hdfs://master:8020/a");
  for (const char* typed : {"hdfs://sales/a", "hdfs://Sales:8020/a"})
    EXPECT_EQ(Resolved(typed), "hdfs://Sales/a");
  EXPECT_THAT(Resolved("hdfs://lost/a"), HasSubstr("set dfs.namenode.rpc-address.lost"));

  const Location place = Must(file_systems_.Resolve("/a"));
  EXPECT_EQ(place.file_system, Must(file_systems_.Resolve("hdfs://master/b")).file_system);
  EXPECT_EQ(place.Parent().url, Resolved("/"));
  EXPECT_THAT(Removal("hdfs://master"), HasSubstr("refusing to remove the root"));
  EXPECT_EQ(Removal(scratch_.home()), "(no failure)");
}

TEST_F(Paths, ThatHoldLadlesOwnFilesCannotBeRemoved) {
  const std::string folder = "file:" + scratch_.folder().native();
  std::filesystem::create_directory_symlink(scratch_.folder(), scratch_.folder() / "link");
  EXPECT_THAT(Removal("/"), HasSubstr("refusing to remove the root"));
  for (const char* rest : {"", "/home", "/home/fs", "/link/home"})
    EXPECT_THAT(Removal(folder + rest), HasSubstr("Ladle's own files")) << rest;
  for (const char* rest : {"/link", "/hom", "/home/fs/user"})
    EXPECT_EQ(Removal(folder + rest), "(no failure)") << rest;
}

TEST_F(Paths, MatchGlobsInNameOrder) {
  for (const char* file : {"b/2", "a/1", "a/2", "a/*", "a/.ladle-staging-1", "c"})
    scratch_.Write(scratch_.home() / "fs/d" / file, "");
  EXPECT_EQ(Matches("/d/*/[12]"), "/d/a/1 /d/a/2 /d/b/2");
  EXPECT_EQ(Matches("/d/a/*"), "/d/a/* /d/a/1 /d/a/2");
  EXPECT_EQ(Matches("/d/a/\\*"), "/d/a/*");
  EXPECT_EQ(Matches("/d/[^a]"), "/d/b /d/c");
  EXPECT_EQ(Matches("/d/{c,a/{1,7},?}"), "/d/a /d/a/1 /d/b /d/c");
  EXPECT_EQ(Matches("/d/c/*"), "");
  for (const char* file : {"a中", "a文", "a\xE9"})
    scratch_.Write(scratch_.home() / "fs/e" / file, "");
  EXPECT_EQ(Matches("/e/a?"), "/e/a中 /e/a文 /e/a\xE9");
  EXPECT_EQ(Matches("/e/a[中]"), "/e/a中");
  EXPECT_THAT(Matches("/{..,d}/*"), HasSubstr("has .. inside braces"));
  EXPECT_THAT(Matches(fmt::to_string(fmt::join(std::vector<std::string>(40, "{a,b}"), ""))),
              HasSubstr("more than 100000 alternatives"));
  EXPECT_THAT(Matches(std::string(30'000, '{') + std::string(30'000, '}')),
              HasSubstr("expand to more than 32 MB"));
}

}  // namespace
}  // namespace ladle
