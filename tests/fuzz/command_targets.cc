// What people type: command lines, URLs, SQL and the lines of Sqoop 2's shell.
#include <cstdio>

#include "base/confinement.h"
#include "cli/beeline/options.h"
#include "cli/hive/options.h"
#include "cli/sqoop/arguments.h"
#include "cli/sqoop/export_flags.h"
#include "cli/sqoop/import_flags.h"
#include "crawl/address.h"
#include "fs/url.h"
#include "hbase/address.h"
#include "hive/remote/server_url.h"
#include "jobs/schedules.h"
#include "shell/words.h"
#include "sql/mysql/options.h"
#include "sql/odbc/address.h"
#include "sql/postgres/address.h"
#include "sql/user_sql.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

// While it lives, no file that an input names can be opened, and Sqoop's log goes nowhere.
class Sealed {
 public:
  Sealed() {
    static FILE* const nowhere = std::fopen("/dev/null", "we");
    stderr = nowhere;
  }
  ~Sealed() { stderr = log_; }

 private:
  ReachScope reach_{Reach::kRoots};
  FILE* log_ = stderr;
};

// The lines of an options file, of which the first names the program.
Status CommandLine(std::string_view input, const ScratchHome& scratch) {
  std::filesystem::remove(scratch.folder() / "options");
  const Inputs typed = {"--options-file", scratch.Write("options", input)};
  ARROW_ASSIGN_OR_RAISE(const Inputs words, sqoop::ExpandOptionsFiles(typed));
  if (words.empty()) return Error("there is no word");
  const Sealed sealed;
  const auto rest = std::span(words).subspan(1);
  if (words[0] == "hive") return hive_cli::ParseOptions(rest).status();
  if (words[0] == "beeline") return beeline::ParseOptions(rest).status();
  const bool exports = words[0] == "export";
  ARROW_ASSIGN_OR_RAISE(const sqoop::Options options,
                        sqoop::ParseArguments(rest, exports ? sqoop::kExport : sqoop::kImport));
  return (exports ? sqoop::ExportJob(options) : sqoop::ImportJob(options)).status();
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long seeds go on in the next line.
Inputs CommandSeeds(const ScratchHome&) {
  Inputs seeds = {
      "import -D mapreduce.job.name=x --connect jdbc:mysql://127.0.0.1/d --table t -m 4 "
      "--columns a,b --split-by a --split-limit 10 --fields-terminated-by '\\0x01' --escaped-by "
      "\"\\\\\" --null-string '\\\\N' --map-column-java a=String,b=Long -z --compression-codec "
      "snappy --target-dir /t --incremental append --check-column a --last-value 5",
      "#comment import --connect=jdbc:postgresql://127.0.0.1/d --table t --hive-import "
      "--hive-table s.t --map-column-hive a=DECIMAL(9%2C2) --hive-partition-key d "
      "--hive-partition-value 1 --allow odd-dates -- --schema s",
      "import --connect jdbc:sqlite:f --query select\\ $CONDITIONS -m 1 --hbase-table h "
      "--column-family f --hbase-row-key a,b",
      "export --connect jdbc:mysql://127.0.0.1/d --table t --export-dir /t --update-key a,b "
      "--update-mode allowinsert --input-fields-terminated-by \\t --input-enclosed-by \\042",
      "hive -S --hiveconf a=b -d c=d --database s -e select",
      "beeline -u jdbc:hive2:// -n ann --outputformat=dsv --maxWidth=80 --hivevar a=b -e select"};
  for (std::string& seed : seeds) std::ranges::replace(seed, ' ', '\n');
  return seeds;
}

Status Urls(std::string_view input, const ScratchHome&) {
  const Sealed sealed;
  const Login login = {.url = Secret(std::string(input))};
  Url::Parse(input).Address();
  if (input.starts_with("jdbc:mysql")) return mysql::ParseOptions(login).status();
  if (input.starts_with("jdbc:hive2")) return hive::ServerUrl::Parse(input, {}).status();
  if (input.starts_with("jdbc:sqlite")) return ParseJdbcFileUrl(login).status();
  if (input.starts_with("hbase")) return hbase::ParseUrl(input).status();
  if (input.starts_with("jdbc:postgresql")) {
    ARROW_ASSIGN_OR_RAISE(const auto address, postgres::ParseAddress(login));
    for (const auto& candidate : address.candidates) ConnectionString(address, candidate);
    return Status::OK();
  }
  if (input.starts_with("http")) {
    const std::string page(TakeLine(input));
    crawl::LoginIn(page);
    const auto address = crawl::Address::Parse(page);
    return address && address->Follow(input) ? Status::OK() : Error("it leads to no page");
  }
  // A confined caller may name no driver, and this opens no file.
  const ReachScope free(Reach::kAll);
  return odbc::ParseAddress(login, Inputs{"ODBC Driver 18 for SQL Server", "Oracle 19 ODBC driver"})
      .status();
}

// The first byte has a bit for each way in which databases differ.
Status Sql(std::string_view input, const ScratchHome&) {
  const std::bitset<8> has(TakeByte(input));
  const Dialect::Lexis lexis = {has[0], has[1], has[2], has[3], has[4], has[5], has[6], has[7]};
  FirstWord(input, lexis);
  ARROW_ASSIGN_OR_RAISE(const UserSql sql, UserSql::Parse(input, lexis));
  // It closes all that it opens, so it can stand in parentheses.
  Must(UserSql::Parse("(" + sql.Text() + ")", lexis));
  return Status::OK();
}

Status ShellLine(std::string_view input, const ScratchHome&) {
  static const std::vector<shell::Option> options = {
      {'n', "name", shell::Takes::kValue}, {'a', "all"}, {'v', "verbose", shell::Takes::kBoolean}};
  shell::Masked(input);
  for (const shell::Word& word : shell::WordsOf(input))
    Require(word.start <= word.end && word.end <= input.size());
  ARROW_ASSIGN_OR_RAISE(const Inputs words, shell::ExpandedWords(input));
  return shell::ParseOptions(options, words, /*allows_rest=*/true).status();
}

Status Cron(std::string_view input, const ScratchHome&) {
  const std::string zone(TakeLine(input));
  return NextTimes(std::string(input), zone, 1'600'000'000, 2).status();
}

}  // namespace

Targets CommandTargets() {
  return {
      {"command_lines", CommandSeeds, CommandLine},
      {"urls",
       Written({"jdbc:mysql://u:p%40@127.0.0.1:1,[::1]/d?useSSL=false&connectTimeout=5&"
                "sessionVariables=a='b,c',d=1&zeroDateTimeBehavior=round",
                "jdbc:postgresql://127.0.0.1:1/d?user=u&currentSchema=s&loginTimeout=5&ssl=true",
                "jdbc:hive2://127.0.0.1:1/d;transportMode=http;httpPath=p;user=u?a=b;c=d#e=f",
                "jdbc:sqlite:f.db?busy_timeout=5", "hbase://127.0.0.1:1/n:t",
                "http://u:p@127.0.0.1:80/a/b?c#d\n../é f?g",
                "jdbc:sqlserver://127.0.0.1\\i:1;databaseName={a;}}b};user=u",
                "jdbc:oracle:thin:u/p@//127.0.0.1:1/s",
                "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=127.0.0.1)(PORT=1)))",
                "odbc:Driver={a b};UID=u;PWD={p}}}"}),
       Urls},
      {"user_sql",
       Written({"\x86select E'\\'', $t$ ; $t$, \"a\" /* /* */ */ from (t) where $CONDITIONS; -- c",
                "\x79select 'a\\'', `b`, [c], 1--1 # d\n from t"}),
       Sql},
      {"shell_lines",
       Written({R"(-n "a b\\\\t\u00e9" --all -v true --password 'c''d' ${System.env.LADLE_HOME})"}),
       ShellLine},
      {"schedules", Written({"UTC\n*/5 1-3,7 * JAN-MAR MON#2", "Europe/Berlin\n@daily"}), Cron}};
}

}  // namespace ladle::fuzz
// NOLINTEND(bugprone-suspicious-missing-comma)
