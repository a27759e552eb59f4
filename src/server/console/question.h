// What the console asks of files, databases and Hive. A child of the server answers, so that the
// server stays small, and a question can be given up however it hangs.
#pragma once

#include <map>
#include <stop_token>
#include <string>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "files/description.h"
#include "jobs/workspace.h"
#include "sqoop2/model.h"

namespace ladle::server {

struct Question {
  std::map<std::string, std::string> query;
  std::string body;
  Workspace& workspace;
  std::stop_token stop;

  // Empty if the query lacks it.
  std::string operator[](const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
  }
};

using Answerer = Result<nlohmann::json> (*)(const Question&);

// All that the child does: it reads one question from standard input, and prints the answer.
// Scripts are the command line's to run, so that lends `run_script`.
Status AnswerQuestion(Answerer run_script);

// docs/console.md says what each of these takes.
Result<nlohmann::json> DescribePlace(const Question& question);
Result<nlohmann::json> PreviewFile(const Question& question);
Result<nlohmann::json> ListHiveDatabases(const Question& question);
Result<nlohmann::json> ListHiveTables(const Question& question);
Result<nlohmann::json> DescribeHiveTable(const Question& question);
Result<nlohmann::json> TryLink(const Question& question);
Result<nlohmann::json> ListLinkSchemas(const Question& question);
Result<nlohmann::json> ListLinkTables(const Question& question);
Result<nlohmann::json> PreviewSource(const Question& question);

// The format and the columns of the Hive table whose directory holds `file`, if there is one.
Result<std::optional<Description>> DescribeByTable(const Question& question, const Location& file);

// With its secrets. The process then reaches no further than whoever saved it.
Result<sqoop2::Link> UseLink(const Question& question, const std::string& name);

}  // namespace ladle::server
