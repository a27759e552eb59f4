#include "sqoop2/repository.h"

#include <rapidcheck/gtest.h>

#include "sqoop2/answers.h"
#include "sqoop2/stored_forms.h"
#include "tests/sqoop2/filled.h"
#include "tests/support/home.h"

namespace ladle::sqoop2 {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kUrl = "jdbc:postgresql://127.0.0.1:1/db";

class Sqoop2Repository : public testing::Test {
 protected:
  void Create(std::string_view connector, Values values) {
    ASSERT_EQ(Must(repository_.CreateLink(LinkWith(connector, values), "ann")).name, connector);
  }

  // Sends back what is shown, with some changes, and gives the whole link as it is then stored.
  Forms Update(std::string_view name, Values values, Severity worst = Severity::kWarning) {
    Link link = Must(repository_.FindLink(name));
    Fill(link.forms, values);
    EXPECT_EQ(Must(repository_.UpdateLink(name, link, "bob")).severity(), worst);
    return Must(repository_.WholeLink(name)).forms;
  }

  void CreateJob() {
    Create(kJdbcConnector, {});
    Create(kHdfsConnector, {});
    Must(repository_.CreateJob(JobWith(kJdbcConnector, kHdfsConnector, {}), "ann"));
  }

  ScratchHome home_;
  std::unique_ptr<Workspace> workspace_ = Must(Workspace::Open());
  Repository repository_{*workspace_};
};

TEST_F(Sqoop2Repository, NeitherShowsNorStoresASecretInTheClear) {
  Create(kJdbcConnector,
         {{jdbc::kUrl, std::string(kUrl) + "?password=s3cret"},
          {jdbc::kPassword, "s3cret"},
          {jdbc::kProperties, MapValue{{"sslpassword", "s3cret"}, {"options", "pwd=s3cret"}}}});
  Create(kHdfsConnector,
         {{hdfs::kUri, "s3a://id:s3cret@bucket"},
          {hdfs::kOverrides, MapValue{{"a.KEY.b", "s3cret"}, {"principal", "nn/_HOST@R"}}}});
  std::string shown;
  for (const Link& link : Must(repository_.Links())) shown += EncodeValues(link.forms);
  EXPECT_THAT(shown, HasSubstr("nn/_HOST@R"));
  for (const auto& row :
       Must(workspace_->store->Query("SELECT definition, secrets FROM sqoop2_links")))
    shown += row[0] + row[1];
  EXPECT_THAT(shown, Not(HasSubstr("s3cret")));
}

TEST_F(Sqoop2Repository, KeepsSecretsWhileTheAddressIsTheSame) {
  Create(kJdbcConnector, {{jdbc::kUrl, std::string(kUrl) + "?password=a"},
                          {jdbc::kPassword, "b"},
                          {jdbc::kProperties, MapValue{{"sslpassword", "c"}}}});
  Forms expected = Must(repository_.WholeLink(kJdbcConnector)).forms;
  Fill(expected, {{jdbc::kFetchSize, 7}});
  EXPECT_EQ(Update(kJdbcConnector, {{jdbc::kFetchSize, 7}}), expected);
  Fill(expected, {{jdbc::kPassword, "new"}});
  EXPECT_EQ(Update(kJdbcConnector, {{jdbc::kPassword, "new"}}), expected);
  const Audit audit = Must(repository_.FindLink(kJdbcConnector)).audit;
  EXPECT_EQ(audit.creation_user, "ann");
  EXPECT_EQ(audit.update_user, "bob");
}

TEST_F(Sqoop2Repository, LosesThePasswordWithAnyChangeOfAddress) {
  const std::string url = std::string(kUrl) + "?password=a";
  const auto changed = [&](Values change) {
    Create(kJdbcConnector, {{jdbc::kUrl, url}, {jdbc::kPassword, "b"}});
    const Forms forms = Update(kJdbcConnector, change);
    Must(repository_.DeleteLink(kJdbcConnector));
    return TextIn(forms, jdbc::kPassword);
  };
  EXPECT_EQ(changed({{jdbc::kUrl, url}}), "b");
  EXPECT_EQ(changed({{jdbc::kUrl, "jdbc:postgresql://127.0.0.1:2/db?password=a"}}), "");
  // It is shown just as the old one is.
  EXPECT_EQ(changed({{jdbc::kUrl, url + "&sslmode=disable"}}), "");
  EXPECT_EQ(changed({{jdbc::kUrl, url}, {jdbc::kUser, "root"}}), "");
  EXPECT_EQ(changed({{jdbc::kUrl, url}, {jdbc::kProperties, MapValue{{"PGPORT", "2"}}}}), "");
}

TEST_F(Sqoop2Repository, NeverSavesAMaskOrABlankForASecret) {
  Create(kJdbcConnector, {{jdbc::kUrl, std::string(kUrl) + "?password=a"}});
  EXPECT_EQ(TextIn(Update(kJdbcConnector, {{jdbc::kUser, "root"}}, Severity::kError), jdbc::kUser),
            "");

  Create(kHdfsConnector, {{hdfs::kOverrides, MapValue{{"fs.s3a.secret.key", "s"}}}});
  EXPECT_EQ(
      MapIn(Update(kHdfsConnector, {}, Severity::kOk), hdfs::kOverrides).at("fs.s3a.secret.key"),
      "s");
  EXPECT_EQ(MapIn(Update(kHdfsConnector, {{hdfs::kUri, "s3a://other"}}), hdfs::kOverrides),
            MapValue());
}

TEST_F(Sqoop2Repository, AJobFollowsTheRenamingOfItsLinks) {
  CreateJob();
  Link link = Must(repository_.FindLink(kHdfsConnector));
  link.name = kJdbcConnector;
  EXPECT_EQ(CodeOf(repository_.UpdateLink(kHdfsConnector, link, "bob").status()),
            ErrorCode::kCannotCreateLink);
  link.name = "files";
  Must(repository_.UpdateLink(kHdfsConnector, link, "bob"));
  EXPECT_EQ(Must(repository_.FindJob("job")).to.link, "files");
  EXPECT_EQ(CodeOf(repository_.DeleteLink("files")), ErrorCode::kLinkInUse);
  Must(repository_.DeleteJob("job"));
  Must(repository_.DeleteLink("files"));
  EXPECT_EQ(CodeOf(repository_.FindLink("files").status()), ErrorCode::kNoSuchEntity);
}

TEST_F(Sqoop2Repository, AClaimedJobCannotBeRunChangedOrDeleted) {
  CreateJob();
  ClaimedJob claimed = Must(repository_.Claim("job"));
  EXPECT_EQ(CodeOf(repository_.Claim("job").status()), ErrorCode::kAlreadyRunning);
  EXPECT_EQ(CodeOf(repository_.UpdateJob("job", claimed.job, "bob").status()),
            ErrorCode::kJobInUse);
  EXPECT_EQ(CodeOf(repository_.DeleteJob("job")), ErrorCode::kJobInUse);
  claimed.lock.reset();
  Must(repository_.EnableLink(kHdfsConnector, false));
  EXPECT_EQ(CodeOf(repository_.Claim("job").status()), ErrorCode::kLinkDisabled);
}

TEST_F(Sqoop2Repository, RefusesNamesThatCouldNotBeAskedFor) {
  Link link = LinkWith(kHdfsConnector, {});
  for (const char* name : {"", "all", "a\nb", "\xff"}) {
    link.name = name;
    EXPECT_EQ(CodeOf(repository_.CreateLink(link, "ann").status()), ErrorCode::kInvalidRequest);
  }
}

RC_GTEST_PROP(Sqoop2StoredForms, ValuesReadBack, (int64_t number, bool flag)) {
  const auto text = rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
  const Job job = JobWith(kJdbcConnector, kHdfsConnector,
                          {{jdbc::kSql, *text},
                           {jdbc::kNullKeys, flag},
                           {kLoaders, number},
                           {jdbc::kFromColumns, *rc::gen::container<ListValue>(text)}});
  Job read = JobWith(kJdbcConnector, kHdfsConnector, {});
  Must(DecodeValues(EncodeValues(job.from.forms), read.from.forms));
  Must(DecodeValues(EncodeValues(job.driver), read.driver));
  RC_ASSERT(read == job);
}

}  // namespace
}  // namespace ladle::sqoop2
