#include "hive/embedded/listing.h"

#include <algorithm>
#include <string_view>

#include <fnmatch.h>

#include "base/strings.h"
#include "values/batch.h"

namespace ladle::hive::embedded {

Status Show(Context& context, std::initializer_list<const char*> headers,
            std::span<const std::string> cells) {
  Schema schema;
  for (const char* name : headers)
    schema.push_back({.name = name, .type = Type::Of(Kind::kString)});
  ARROW_RETURN_NOT_OK(context.results.Start(schema, {}));
  if (cells.empty()) return Status::OK();
  const int64_t rows = std::ssize(cells) / std::ssize(schema);
  BatchBuilder builder(schema);
  builder.Start(rows);
  for (size_t i = 0; i < cells.size(); ++i) {
    builder[i % schema.size()].SetBytes(static_cast<int64_t>(i / schema.size()), cells[i]);
  }
  return context.results.Write(*builder.Finish(rows));
}

// In Hive's patterns | separates choices, * is any text and a dot any character. Later releases
// spell the second %, which no name holds.
void KeepMatching(const std::optional<std::string>& pattern, std::vector<std::string>& names) {
  if (!pattern) return;
  std::string globs = ToLower(*pattern);
  for (size_t at = 0; (at = globs.find(".*", at)) != globs.npos;) globs.erase(at, 1);
  std::ranges::replace(globs, '%', '*');
  std::ranges::replace(globs, '.', '?');
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(SplitOn(globs, '|'), [&](std::string_view glob) {
      return fnmatch(std::string(Trim(glob)).c_str(), name.c_str(), 0) == 0;
    });
  });
}

Status SettleCatalog(const Context& context) { return HoldCommits(context.journal).status(); }

}  // namespace ladle::hive::embedded
