#include "query/csv_splitter.h"

#include <vector>

#include <fmt/ranges.h>

#include "query/sql_text.h"

namespace ladle::query {
namespace {

std::string SelectOf(const std::string& path, size_t bytes, const CsvSyntax& syntax,
                     std::span<const size_t> wanted) {
  std::vector<std::string> columns(syntax.columns);
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = fmt::format("c{}: 'VARCHAR'", i);
  const std::string quote = SqlString(syntax.quote ? std::string(1, *syntax.quote) : "");
  // With one buffer for all the text, no line is too long.
  return fmt::format(
      "SELECT c{} FROM read_csv({}, columns = {{{}}}, delim = {}, quote = {}, escape = {}, "
      "nullstr = [''{}], max_line_size = {}, buffer_size = {}, auto_detect = false, header = "
      "false, "
      R"(new_line = '\n', allow_quoted_nulls = false, parallel = false, hive_partitioning = false))",
      fmt::join(wanted, ", c"), SqlString(path), fmt::join(columns, ", "),
      SqlString({&syntax.separator, 1}), quote, quote,
      syntax.null_marker ? ", " + SqlString(*syntax.null_marker) : "", bytes + 1, bytes + 2);
}

}  // namespace

Result<std::unique_ptr<Reader>> CsvSplitter::Split(std::string_view text, const CsvSyntax& syntax,
                                                   std::span<const size_t> wanted) {
  std::string path;
  {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_ready_, true)) ARROW_RETURN_NOT_OK(session_.Execute("SET threads = 1"));
    ARROW_ASSIGN_OR_RAISE(path, files_.Add(text));
  }
  // The session has nothing left to prepare, so queries can start side by side.
  return session_.Query(SelectOf(path, text.size(), syntax, wanted),
                        Schema(wanted.size(), {.type = Type::Of(Kind::kString)}));
}

}  // namespace ladle::query
