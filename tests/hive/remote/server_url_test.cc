#include "hive/remote/server_url.h"

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "net/http.h"

namespace ladle::hive {
namespace {

using testing::HasSubstr;
using testing::Not;

Result<std::vector<thrift::Endpoint>> Endpoints(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(const ServerUrl url, ServerUrl::Parse(text, {}));
  return EndpointsOf(url, {});
}

TEST(ServerUrl, HasHostsOptionsSettingsAndVariables) {
  const ServerUrl url = *ServerUrl::Parse("jdbc:hive2://A,[::1]:7/shop;User=ann?a=1;b=2#c=x=y", {});
  EXPECT_EQ(url.Shown(), "jdbc:hive2://a:10000,[::1]:7/shop");
  EXPECT_EQ(url.Option("user"), "ann");
  EXPECT_EQ(url.settings, (thrift::StringPairs{{"a", "1"}, {"b", "2"}, {"hivevar:c", "x=y"}}));
}

TEST(ServerUrl, TakesAnyEncodedPassword) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 300; ++i) {
    std::string password(random() % 12, ' ');
    for (char& c : password) c = static_cast<char>(random());
    const auto url = ServerUrl::Parse("jdbc:hive2://h/;password=" + PercentEncode(password), {});
    EXPECT_EQ(url->Option("password"), password);
  }
}

TEST(ServerUrl, RefusesWhatItCannotHonourAndShowsNoPassword) {
  for (const auto& [rest, message] : std::map<std::string, std::string>{
           {"ann:hush@h", "expected HOST:PORT"},
           {"h:99999", "expected HOST:PORT"},
           {"h/password=hush", "put a ;"},
           {"h/;password=a;hush", "not NAME=VALUE"},
           {"h/;ssl=1", "use false or true"},
           {"h/;ssl=true;twoWay=true", "not supported"},
           {"h/;auth=delegationToken", "not supported"},
           {"h/;saslQop=auth-conf", "principal"},
           {"h/;serviceDiscoveryMode=zooKeeperHA", "not supported"},
           {"h/;transportMode=http;http.header.A=hush%0AB: c", "line break"}}) {
    const Status status = Endpoints("jdbc:hive2://" + rest).status();
    EXPECT_THAT(status.message(), HasSubstr(message)) << rest;
    EXPECT_THAT(status.message(), Not(HasSubstr("hush")));
  }
}

TEST(ServerUrl, KeepsItsDatabaseAndUserWhenMapped) {
  const Settings settings = {
      .hive_servers = {{"jdbc:hive2://old", "jdbc:hive2://new:1/x;ssl=true"}}};
  const ServerUrl url =
      *ServerUrl::Parse("jdbc:hive2://old:10000/shop;user=ann;auth=noSasl", settings);
  EXPECT_EQ(url.Shown(), "jdbc:hive2://new:1/shop");
  EXPECT_EQ(url.Option("user") + url.Option("ssl") + url.Option("auth"), "anntrue");
}

}  // namespace
}  // namespace ladle::hive
