#include "sql/odbc/address.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/status.h"

namespace ladle::odbc {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Drivers = std::vector<std::string>;

const Drivers kDrivers{"FreeTDS", "ODBC Driver 18 for SQL Server", "ODBC Driver 17 for SQL Server",
                       "Oracle 23 ODBC driver"};

Result<std::string> Map(const Login& login, const Drivers& drivers = kDrivers) {
  ARROW_ASSIGN_OR_RAISE(const Address address, ParseAddress(login, drivers));
  return address.attributes.Text().Reveal();
}

Result<std::string> Map(const char* url, const Drivers& drivers = kDrivers) {
  return Map({.url = Secret(url)}, drivers);
}

TEST(OdbcAddress, PassesAConnectionStringOn) {
  EXPECT_EQ(Must(Map("odbc:Driver={A b}; Server=h;;PWD={a;}}b}")),
            "Driver={A b};Server=h;PWD={a;}}b}");
  EXPECT_EQ(Must(Map("odbc:My source")), "DSN=My source");
  EXPECT_THAT(FailureOf(Map("odbc:Server=h")), HasSubstr("DSN=NAME or a Driver=NAME"));
}

TEST(OdbcAddress, LetsTheFlagsBeatTheUrlAndTheUrlBeatTheEnvironment) {
  Login login{.url = Secret("odbc:DSN=d;user=a;Password=b"), .default_password = Secret("env")};
  EXPECT_EQ(Must(Map(login)), "DSN=d;user=a;Password=b");
  login.user = "u";
  login.password = Secret("p;Driver=x");
  login.parameters = {{"dsn", Secret("other")}};
  EXPECT_EQ(Must(Map(login)), "dsn=other;UID=u;PWD={p;Driver=x}");
  EXPECT_EQ(Must(Map({.url = Secret("odbc:d"), .default_password = Secret("env")})),
            "DSN=d;PWD=env");
}

TEST(OdbcAddress, MapsEachOfOraclesForms) {
  const auto service = [](const char* url) {
    return Must(ParseAddress({.url = Secret(url)}, kDrivers)).attributes.Get("DBQ");
  };
  EXPECT_EQ(service("jdbc:oracle:thin:@h:1521:ORCL"),
            "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=h)(PORT=1521))(CONNECT_DATA=(SID=ORCL)))");
  EXPECT_THAT(*service("jdbc:oracle:thin:@[::1]:1521:X"), HasSubstr("(HOST=::1)(PORT=1521)"));
  EXPECT_EQ(service("jdbc:oracle:thin:@//h:1521/a.b"), "//h:1521/a.b");
  EXPECT_EQ(service("jdbc:oracle:thin:@tcps://h:2484/s?defaultRowPrefetch=9"), "tcps://h:2484/s");
  EXPECT_EQ(service("jdbc:oracle:oci:@(DESCRIPTION=(A=b))"), "(DESCRIPTION=(A=b))");
  EXPECT_EQ(Must(Map(R"(jdbc:oracle:thin:scott/"t@g/r"@prod)")),
            "Driver=Oracle 23 ODBC driver;DBQ=prod;UID=scott;PWD=t@g/r");
  EXPECT_EQ(service("jdbc:oracle:thin:@(SECURITY=(DN=a@b))"), "(SECURITY=(DN=a@b))");
  EXPECT_EQ(Must(Map("jdbc:oracle:thin:@prod?user=scott&password=t@g")),
            "Driver=Oracle 23 ODBC driver;DBQ=prod;UID=scott;PWD=t@g");
}

TEST(OdbcAddress, MapsSqlServerToTheNewestOfMicrosoftsDrivers) {
  EXPECT_EQ(
      Must(Map("jdbc:sqlserver://h;DatabaseName=d;user=u;password={a;b};encrypt=true;"
               "trustServerCertificate=false;loginTimeout=5")),
      "Driver=ODBC Driver 18 for SQL Server;Server=tcp:h,1433;APP=ladle;Database=d;Encrypt=yes;"
      "TrustServerCertificate=no;UID=u;PWD={a;b}");
  EXPECT_THAT(Must(Map("jdbc:sqlserver://h\\one;integratedSecurity=true")),
              HasSubstr("Server=h\\one;APP=ladle;Trusted_Connection=yes"));
  EXPECT_THAT(Must(Map("jdbc:sqlserver://h\\one:14")), HasSubstr("Server=tcp:h,14"));
  EXPECT_THAT(Must(Map("jdbc:sqlserver://;serverName=h;instanceName=i")), HasSubstr("Server=h\\i"));
}

TEST(OdbcAddress, MapsSqlServerToFreeTds) {
  EXPECT_EQ(
      Must(Map("jdbc:jtds:sqlserver://h:14/d;domain=CORP;user=u;ssl=require", {"FreeTDS"})),
      "Driver=FreeTDS;Server=h;Port=14;ClientCharset=UTF-8;APP=ladle;Database=d;Encryption=require;"
      "UID=CORP\\u");
  EXPECT_THAT(Must(Map("jdbc:sqlserver://h;odbcDriver=/lib/libtdsodbc.so")),
              HasSubstr(";Port=1433"));
  EXPECT_THAT(FailureOf(Map("jdbc:sqlserver://h;encrypt=true", {"FreeTDS"})),
              HasSubstr("would not check the server's certificate"));
}

TEST(OdbcAddress, SaysWhichDriverIsMissingAndRefusesWhatItDoesNotKnow) {
  EXPECT_THAT(FailureOf(Map("jdbc:oracle:thin:@h", {"FreeTDS"})),
              AllOf(HasSubstr("Oracle's client"), HasSubstr("only FreeTDS")));
  EXPECT_THAT(FailureOf(Map("jdbc:sqlserver://h", {})), HasSubstr("lists no driver"));
  EXPECT_THAT(FailureOf(Map("jdbc:sqlserver://h;colour=red")),
              HasSubstr("colour is not supported"));
}

TEST(OdbcAddress, ShowsNoPartOfAPassword) {
  for (const char* url :
       {"odbc:DSN=d;PWD=x;hunter", "odbc:DSN=d;PWD={hunter", "odbc:DSN=d;UID=u&PWD=hunter",
        "odbc:DSN=d;PWD={x}hunter", "jdbc:sqlserver://h;password=x;hunter=2",
        "jdbc:sqlserver://u:hunter@h", "jdbc:sqlserver://h/d?password=hunter",
        "jdbc:oracle:thin:scott/hunter", "jdbc:oracle:thin:@h?password=x&hunter=2",
        "jdbc:oracle:thin:@h;password=hunter"}) {
    const Result<std::string> mapped = Map(url);
    EXPECT_FALSE(mapped.ok()) << url;
    EXPECT_THAT(FailureOf(mapped), Not(HasSubstr("hunter"))) << url;
  }
  const Attributes attributes = Must(Attributes::Parse("UID=me;PWD={hun;ter=two}"));
  EXPECT_EQ(attributes.Redact("me: hun;ter=two, or ter, later"), "me: ***, or ***, later");
}

RC_GTEST_PROP(OdbcAttributes, KeepAnyValueAValue, (std::string value)) {
  std::erase(value, '\0');
  Attributes attributes;
  attributes.Set("PWD", value);
  attributes.Set("Last", "1");
  const Attributes read = Must(Attributes::Parse(attributes.Text().Reveal()));
  RC_ASSERT(read.Names().size() == size_t{2});
  RC_ASSERT(*read.Get("pwd") == value);
}

}  // namespace
}  // namespace ladle::odbc
