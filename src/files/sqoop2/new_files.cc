#include "files/sqoop2/new_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "values/datetime.h"

namespace ladle::sqoop2_files {
namespace {

int64_t MillisOf(const Entry& file) { return FloorDivide(file.modified_nanos, 1'000'000); }

std::string StampOf(const Entry& file) { return fmt::format("{} {}", MillisOf(file), file.size); }

// Watermark::seen has one of these on each line. The name is escaped, so it is UTF-8 and one line.
std::string LineOf(const Entry& file) { return fmt::format("{} {:?}", StampOf(file), file.name); }

}  // namespace

Watermark KeepNewFiles(std::vector<Entry>& files, const Watermark& last) {
  Watermark next = {last.newest_millis, ""};
  std::set<std::string, std::less<>> present;
  for (const Entry& file : files) {
    next.newest_millis = std::max(next.newest_millis, std::optional(MillisOf(file)));
    next.seen->append(*present.insert(LineOf(file)).first).push_back('\n');
  }
  if (!last.seen) {
    std::erase_if(files, [&](const Entry& file) { return MillisOf(file) <= last.newest_millis; });
    return next;
  }
  std::set<std::string_view> stayed;
  std::map<std::string_view, int> gone;  // By stamp.
  for (const std::string_view line : SplitOn(*last.seen, '\n')) {
    if (present.contains(line)) {
      stayed.insert(line);
    } else {
      ++gone[line.substr(0, line.find(" \""))];
    }
  }
  std::erase_if(files, [&](const Entry& file) {
    if (stayed.contains(LineOf(file))) return true;
    const auto renamed = gone.find(StampOf(file));
    return renamed != gone.end() && renamed->second-- > 0;
  });
  return next;
}

}  // namespace ladle::sqoop2_files
