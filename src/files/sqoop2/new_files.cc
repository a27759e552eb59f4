#include "files/sqoop2/new_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "values/datetime.h"

namespace ladle::sqoop2_files {
namespace {

int64_t MillisOf(const Entry& file) { return FloorDivide(file.modified_nanos, 1'000'000); }

// Watermark::seen has one of these on each line. The name is escaped, so it is UTF-8 and one line.
std::string LineOf(const Entry& file) {
  return fmt::format("{} {} {} {:?}", file.identity, MillisOf(file), file.size, file.name);
}

// What a rename leaves alone. Files that were written together often agree in time and size.
std::string_view WithoutName(std::string_view line) { return line.substr(0, line.find(" \"")); }

// What a restored copy has in common with its original.
std::string_view WithoutIdentity(std::string_view line) { return line.substr(line.find(' ') + 1); }

}  // namespace

Watermark KeepNewFiles(std::vector<Entry>& files, const Watermark& last) {
  Watermark next = {last.newest_millis, ""};
  std::set<std::string, std::less<>> present;
  for (const Entry& file : files) {
    next.newest_millis = std::max(next.newest_millis, std::optional(MillisOf(file)));
    const std::string line = LineOf(file);
    present.emplace(WithoutIdentity(line));
    next.seen->append(line).push_back('\n');
  }
  if (!last.seen) {
    std::erase_if(files, [&](const Entry& file) { return MillisOf(file) <= last.newest_millis; });
    return next;
  }
  std::set<std::string_view> stayed;
  std::map<std::string_view, int> gone;
  for (const std::string_view line : SplitOn(*last.seen, '\n')) {
    if (present.contains(WithoutIdentity(line))) {
      stayed.insert(WithoutIdentity(line));
    } else {
      ++gone[WithoutName(line)];
    }
  }
  std::erase_if(files, [&](const Entry& file) {
    const std::string line = LineOf(file);
    if (stayed.contains(WithoutIdentity(line))) return true;
    const auto renamed = gone.find(WithoutName(line));
    return renamed != gone.end() && renamed->second-- > 0;
  });
  return next;
}

}  // namespace ladle::sqoop2_files
