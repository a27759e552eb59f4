// -du, -count and -df.
#include <algorithm>
#include <cmath>

#include "cli/fs/commands.h"
#include "cli/fs/forms.h"

namespace ladle::fs_shell {
namespace {

using Row = std::vector<std::string>;

// Columns from `first_right` on are aligned to the right.
Status PrintTable(const std::vector<Row>& rows, size_t first_right) {
  std::vector<size_t> widths(rows.empty() ? 0 : rows[0].size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += i >= first_right ? padding + row[i] : row[i] + (i + 1 < row.size() ? padding : "");
      line += i + 1 < row.size() ? "  " : "\n";
    }
    ARROW_RETURN_NOT_OK(Print(line));
  }
  return Status::OK();
}

Result<Usage> UsageOf(const Item& item) {
  if (item.is_directory()) {
    return item.attributes() != nullptr ? item.attributes()->UsageOf(item.location)
                                        : CountUsage(item.location);
  }
  return Usage{.files = 1,
               .bytes = item.size(),
               .bytes_with_replicas = item.size() * item.entry.replication};
}

// The quota, and what is left of it.
Row QuotaCells(int64_t quota, int64_t used, bool readable) {
  if (quota < 0) return {"none", "inf"};
  return {SizeText(quota, readable), SizeText(quota - used, readable)};
}

}  // namespace

Status DiskUsage(Shell& shell) {
  std::vector<Row> rows;
  if (shell.Has("v")) {
    rows.push_back({"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"});
  }
  const auto add = [&](const Item& item) -> Status {
    ARROW_ASSIGN_OR_RAISE(const Usage usage, UsageOf(item));
    rows.push_back({SizeText(usage.bytes, shell.Has("h")),
                    SizeText(usage.bytes_with_replicas, shell.Has("h")), item.shown});
    return Status::OK();
  };
  ARROW_RETURN_NOT_OK(shell.ForEachMatch([&](const Item& item) -> Status {
    if (shell.Has("s") || !item.is_directory()) return add(item);
    ARROW_ASSIGN_OR_RAISE(const std::vector<Item> children, shell.ChildrenOf(item));
    for (const Item& child : children) shell.Check(add(child));
    return Status::OK();
  }));
  return PrintTable(rows, /*first_right=*/SIZE_MAX);
}

Status Count(Shell& shell) {
  const auto print = [&](const Row& names, const Row& space, const Row& counts,
                         std::string_view path) {
    std::string line;
    if (shell.Has("q") || shell.Has("u")) {
      line += fmt::format("{:>12} {:>15} {:>15} {:>15} ", names[0], names[1], space[0], space[1]);
    }
    if (!shell.Has("u"))
      line += fmt::format("{:>12} {:>12} {:>18} ", counts[0], counts[1], counts[2]);
    return Print(fmt::format("{}{}\n", line, path));
  };
  if (shell.Has("v")) {
    ARROW_RETURN_NOT_OK(print({"QUOTA", "REM_QUOTA"}, {"SPACE_QUOTA", "REM_SPACE_QUOTA"},
                              {"DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE"}, "PATHNAME"));
  }
  const bool readable = shell.Has("h");
  return shell.ForEachMatch([&](const Item& item) -> Status {
    ARROW_ASSIGN_OR_RAISE(const Usage usage, UsageOf(item));
    return print(QuotaCells(usage.name_quota, usage.directories + usage.files, readable),
                 QuotaCells(usage.space_quota, usage.bytes_with_replicas, readable),
                 {SizeText(usage.directories, readable), SizeText(usage.files, readable),
                  SizeText(usage.bytes, readable)},
                 item.shown);
  });
}

Status DiskFree(Shell& shell) {
  std::vector<Row> rows = {{"Filesystem", "Size", "Used", "Available", "Use%"}};
  ARROW_RETURN_NOT_OK(shell.ForEachMatch([&](const Item& item) -> Status {
    if (item.attributes() == nullptr) return item.Problem("An object store has no capacity");
    ARROW_ASSIGN_OR_RAISE(const Capacity room, item.attributes()->CapacityOf(item.location));
    const std::string& url = item.location.url;
    const bool readable = shell.Has("h");
    rows.push_back({url.substr(0, url.size() - item.location.UrlPath().size()) +
                        (item.location.IsLocal() ? "///" : ""),
                    SizeText(room.bytes, readable), SizeText(room.used_bytes, readable),
                    SizeText(room.free_bytes, readable),
                    fmt::format("{}%", std::lround(100.0 * room.used_bytes /
                                                   std::max<int64_t>(room.bytes, 1)))});
    return Status::OK();
  }));
  return rows.size() > 1 ? PrintTable(rows, /*first_right=*/1) : Status::OK();
}

}  // namespace ladle::fs_shell
