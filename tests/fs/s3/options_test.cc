#include "fs/s3/options.h"

#include "tests/support/home.h"

namespace ladle::s3 {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Result<Options> Read(Properties keys, std::string scheme = "s3a") {
  ScratchHome scratch;
  for (const char* name : {"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"}) scratch.Set(name, "");
  return Options::Of({std::move(scheme), "data.eu", std::move(keys), "etl"});
}

TEST(S3Options, ABucketsOwnKeysWinUnderEitherName) {
  const Options options = Must(Read({
      {"fs.s3a.endpoint", "all"},
      {"fs.s3a.bucket.data.eu.endpoint", " own:9000/ "},
      {"fs.s3a.bucket.data.endpoint", "other"},
      {"fs.s3a.connection.ssl.enabled", "FALSE"},
      {"fs.s3a.encryption.algorithm", "AES256"},
      {"fs.s3a.bucket.data.eu.server-side-encryption-algorithm", "SSE-KMS"},
  }));
  EXPECT_EQ(options.endpoint, "http://own:9000");
  EXPECT_EQ(options.on_new_objects, (Headers{{"x-amz-server-side-encryption", "aws:kms"}}));
}

TEST(S3Options, TheOldSchemesKeepTheirOwnKeys) {
  const Properties keys = {{"fs.s3n.awsAccessKeyId", "id"}, {"fs.s3n.awsSecretAccessKey", "key"}};
  EXPECT_EQ(Must(Read(keys, "s3n")).access_key, "id");
  EXPECT_EQ(Must(Read(keys)).access_key, "");
}

TEST(S3Options, WhatIsNotHonouredIsRefusedByNameAndNotByValue) {
  for (const char* key :
       {"fs.s3a.encryption.algorithm", "fs.s3a.encryption.context", "fs.s3a.accesspoint.arn",
        "fs.s3a.signing-algorithm", "fs.s3a.create.header.x", "fs.s3a.secret.key",
        "fs.s3a.security.credential.provider.path", "fs.s3a.delegation.token.binding"}) {
    EXPECT_THAT(FailureOf(Read({{key, "hunter2"}})),
                AllOf(HasSubstr(key), Not(HasSubstr("hunter"))));
  }
  EXPECT_THAT(
      FailureOf(Read({{"fs.s3a.aws.credentials.provider", "a.AssumedRoleCredentialProvider"}})),
      HasSubstr("no AssumedRoleCredentialProvider"));
  Must(Read({{"fs.s3a.accesspoint.required", "false"}, {"fs.s3a.threads.max", "96"}}));
}

TEST(S3Options, AValueOfTheWrongKindIsNamed) {
  for (const char* key :
       {"fs.s3a.path.style.access", "fs.s3a.retry.interval", "fs.s3a.retry.limit"})
    EXPECT_THAT(FailureOf(Read({{key, "1 or so"}})), HasSubstr(key));
}

}  // namespace
}  // namespace ladle::s3
