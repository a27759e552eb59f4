#include "jobs/secrets.h"

#include <fmt/ranges.h>
#include <rapidcheck/gtest.h>

#include "tests/support/home.h"

namespace ladle {
namespace {

TEST(WithoutPasswords, LeavesAUrlThatHasNone) {
  for (const char* url : {"jdbc:mysql://h:3306/tokens?useSSL=false", "jdbc:oracle:thin:@//h:1521/s",
                          "jdbc:postgresql://h:5432/db?user=etl@corp", "jdbc:sqlite:/a/b.db"}) {
    EXPECT_EQ(WithoutPasswords(url), url);
  }
}

TEST(WithoutPasswords, KnowsTheNamesThatDriversHaveForSecrets) {
  for (const char* name : {"Pass", "ApiKey", "AccountKey ", "Credentials", "PRIV_KEY_BASE64"}) {
    EXPECT_EQ(WithoutPasswords(fmt::format("odbc:DSN=a;{}=zq", name)),
              fmt::format("odbc:DSN=a;{}={}", name, kMask));
  }
  EXPECT_TRUE(IsSecretName("fs.s3a.encryption.key"));
  for (const char* name : {"allowPublicKeyRetrieval", "sslkey", "--merge-key",
                           "hadoop.security.credential.provider.path"}) {
    EXPECT_FALSE(IsSecretName(name)) << name;
  }
}

TEST(WithoutPasswords, TakesAnUnknownParameterForAMisspeltOne) {
  for (const char* name : {"pasword", "passwrod", "pw", "kennwort", "user_pasword"}) {
    EXPECT_EQ(WithoutPasswords(fmt::format("jdbc:mysql://h/db?user=a&{}=zq", name)),
              fmt::format("jdbc:mysql://h/db?user=a&{}={}", name, kMask));
  }
  for (const char* url :
       {"jdbc:mysql://h/db?useUnicode=true&characterEncoding=utf8&serverTimezone=UTC",
        "odbc:Driver=a;Server=h;UID=u", "hdfs://h/table/day=1"}) {
    EXPECT_EQ(WithoutPasswords(url), url);
  }
}

TEST(WithoutPasswords, TakesAColonForAnEqualsSign) {
  EXPECT_EQ(WithoutPasswords("jdbc:mysql://h/db?password:zq"),
            "jdbc:mysql://h/db?password:********");
}

TEST(MaskedFlag, HidesTheLoginOfAnyUrlAndLeavesPathsAndSql) {
  EXPECT_EQ(MaskedFlag("target-dir", "s3a://id:zq@bucket/a"), "s3a://id:********@bucket/a");
  EXPECT_EQ(MaskedFlag("target-dir", "s3a://id:zq/zq@bucket/a"), "s3a://id:********@bucket/a");
  EXPECT_EQ(MaskedFlag("hs2-url", "jdbc:hive2://h/;password=zq"),
            "jdbc:hive2://h/;password=********");
  for (const char* value : {"hdfs://h:8020/a@b/token=1", "/a:b@c", "url = 'ftp://a:b@c'"})
    EXPECT_EQ(MaskedFlag("any", value), value);
}

RC_GTEST_PROP(WithoutPasswords, ShowsNoPieceOfOne, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("zq", "@", "/", "?", "&", "=", ":", ";", "}", "1"));
  const auto form = *rc::gen::element<std::string>(
      "jdbc:mysql://u:{}@h/db", "jdbc:postgresql://h/db?ssl=true&password={}&a=b",
      "jdbc:oracle:thin:u/{}@h:1521:s", "jdbc:sqlserver://h;Password={};a=b", "odbc:DSN=a;PWD={}");
  const std::string url = fmt::format(fmt::runtime(form), fmt::join(pieces, ""));
  RC_ASSERT(WithoutPasswords(url).find("zq") == std::string::npos);
}

RC_GTEST_PROP(Seal, GivesBackAnySecretAndNoChangedOne, (const std::string& text)) {
  const ScratchHome scratch;
  std::string sealed = Must(Seal(Secret(text), scratch.folder()));
  RC_ASSERT(Must(Unseal(sealed, scratch.folder())).Reveal() == text);
  RC_ASSERT(Must(Seal(Secret(text), scratch.folder())) != sealed);
  const auto at = *rc::gen::inRange<size_t>(0, sealed.size());
  RC_ASSERT(!Unseal(sealed.substr(0, at), scratch.folder()).ok());
  sealed[at] ^= 1;
  RC_ASSERT(!Unseal(sealed, scratch.folder()).ok());
}

}  // namespace
}  // namespace ladle
