#include "sqoop2/wording.h"

#include <array>
#include <string_view>
#include <utility>

#include "sqoop2/model.h"

namespace ladle::sqoop2 {
namespace {

// In order, so a phrase comes before any that it holds.
// clang-format off
constexpr auto kPhrases = std::to_array<std::pair<std::string_view, std::string_view>>({
  {"No manager for connect string; the URL", "No suitable driver; the Connection String"},
  {"give it with -P or --password-file", "give it as the link's Password"},
  {"give it with --password-file", "give it as the link's Password"},
  {"-P or --password-file", "the link's Password"},
  {"--username", "the link's Username"},
  {"name one with -- --schema", "correct Schema name"},
  {"list-tables shows those that this user can see", "check Table name and Schema name"},
  {"`list-tables` shows those that there are", "check Table name and Schema name"},
  {"`list-databases` shows those that there are", "check the database in the Connection String"},
  {"The specified staging table", "The stage table is not empty. The table"},
  {") is not empty; to delete its rows, add --clear-staging-table", ") has rows; to delete them, set Clear stage table to true"},
  {"to replace rows that exist, use --update-key with --update-mode allowinsert", "a job only inserts, so delete the rows that exist or leave them out of the source"},
  {", or replace rows with --update-key and --update-mode allowinsert", ", as a job only inserts"},
  {"--connection-param-file", "Connection Properties"},
  {"; --relaxed-isolation reads without one", ""},
  {"import the columns and the format that those have, or all rows afresh", "list their columns under Column names, or choose another Output directory"},
  {"--staging-table", "Staging table"},
  {"--boundary-query", "Boundary query"},
  {"--split-by", "Partition column"},
  {"--check-column", "Check column"},
  {"--last-value", "Last value"},
  {"leave it out with --where", "leave it out with an SQL statement"},
  {"a --query", "an SQL statement"},
  {"--query", "SQL statement"},
  {"--columns", "Column names"},
  {"; close it, or check --input-optionally-enclosed-by and --input-escaped-by", "; close it"},
  {"double any encloser inside a field, or check --input-fields-terminated-by and --input-escaped-by", "write a quote inside a field as \\'"},
  {"choose the embedded one with -fs ladle:/", "give the link another URI"},
  {"and the NULL marker", "and the Null value"},
  {"--allow ", "the allowance "},
  {"this export", "this job"},
});
// clang-format on

// --map-column-java NAME=TYPE
void RewordMapping(std::string& message) {
  const size_t flag = message.rfind("--map-column-java");
  const size_t equals = message.find('=', flag);
  if (equals == message.npos) return;
  message.replace(flag, message.find_first_of(",; ", equals) - flag, "a CAST in an SQL statement");
}

}  // namespace

std::string Reworded(std::string message) {
  for (const auto& [flags, inputs] : kPhrases) {
    for (size_t at = message.find(flags); at != message.npos;
         at = message.find(flags, at + inputs.size()))
      message.replace(at, flags.size(), inputs);
  }
  RewordMapping(message);
  return message;
}

Status Reworded(const Status& status) {
  return status.ok() ? status : status.WithMessage(Reworded(status.message()));
}

// All that is left of a run's failure is its text. These are Sqoop's own words.
Status FailureOfRun(std::string error) {
  const auto has = [&](std::string_view words) { return error.find(words) != error.npos; };
  const ErrorCode code = has("Output directory ") || has("Input directory ")
                             ? ErrorCode::kInvalidDirectory
                         : has("The stage table is not empty.") ? ErrorCode::kStageNotEmpty
                                                                : ErrorCode::kOther;
  return Failure(code, std::move(error));
}

}  // namespace ladle::sqoop2
