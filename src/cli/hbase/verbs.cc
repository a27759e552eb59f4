#include "cli/hbase/verbs.h"

#include <array>
#include <atomic>

#include "base/strings.h"
#include "cli/hbase/escapes.h"
#include "hbase/deleter.h"
#include "hbase/scanner.h"
#include "values/numbers.h"

namespace ladle::hbase {
namespace {

constexpr size_t kCounters = 4;

std::string TextOf(const Request& request, std::string_view option) {
  const auto found = request.options.find(option);
  return found == request.options.end() ? "" : found->second;
}

Result<int64_t> NumberOf(const Request& request, std::string_view option, int64_t otherwise) {
  if (!request.options.contains(option)) return otherwise;
  const int64_t number = ParseInteger(TextOf(request, option)).value_or(0);
  if (number >= 1 && number <= INT32_MAX) return number;
  return Error("{} must be a number from 1 to {}", option, INT32_MAX);
}

Result<std::string> KeyOf(const Request& request) {
  const std::string& key = request.operands[0];
  if (!key.empty() && key.size() <= kMostKeyBytes) return key;
  return Error("a row key must have from 1 to {} bytes", kMostKeyBytes);
}

// The first key that is past all those which start with `prefix`, or none.
std::string PastPrefix(std::string prefix) {
  prefix.erase(prefix.find_last_not_of('\xFF') + 1);
  if (!prefix.empty()) ++prefix.back();
  return prefix;
}

KeyRange Overlap(const KeyRange& a, const KeyRange& b) {
  return {std::max(a.start, b.start),
          a.stop.empty() || b.stop.empty() ? std::max(a.stop, b.stop) : std::min(a.stop, b.stop)};
}

KeyRange RangeOf(const Request& request) {
  const auto bytes = [&](std::string_view option) { return Unescaped(TextOf(request, option)); };
  return Overlap({bytes("--start"), bytes("--stop")},
                 {bytes("--prefix"), PastPrefix(bytes("--prefix"))});
}

// Returns how many there were.
Result<int64_t> PrintRows(const Request& request, Scan scan) {
  ARROW_RETURN_NOT_OK(request.gateway.Require(scan.table, scan.columns));
  int64_t rows = 0;
  ARROW_RETURN_NOT_OK(ForEachPage(request.gateway, std::move(scan), [&](const Page& page) {
    rows += std::ssize(page.rows());
    return request.printer.PrintRows(page.rows());
  }));
  return rows;
}

Status Create(const Request& request) {
  Family model;
  ARROW_ASSIGN_OR_RAISE(model.versions, NumberOf(request, "--versions", model.versions));
  ARROW_ASSIGN_OR_RAISE(model.seconds_to_live, NumberOf(request, "--ttl", model.seconds_to_live));
  if (request.options.contains("--compression")) {
    model.compression = ToUpper(TextOf(request, "--compression"));
    constexpr auto kCodecs =
        std::to_array<std::string_view>({"NONE", "GZ", "SNAPPY", "LZ4", "LZO", "BZIP2", "ZSTD"});
    if (std::ranges::count(kCodecs, model.compression) == 0)
      return Error("--compression is one of none, gz, snappy, lz4, lzo, bzip2 and zstd");
  }
  std::vector<Family> families;
  for (const std::string& name : request.operands) families.emplace_back(model).name = name;
  return request.gateway.Create(request.table, families);
}

Status List(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const auto names, request.gateway.ListTables());
  return request.printer.PrintTables(names);
}

Status Describe(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const auto families, request.gateway.Families(request.table));
  ARROW_ASSIGN_OR_RAISE(const bool enabled, request.gateway.IsEnabled(request.table));
  return request.printer.PrintFamilies(request.table, enabled, families);
}

Status Put(const Request& request) {
  const std::vector<std::string>& words = request.operands;
  if (words.size() % 2 == 0) return Error("the column {} has no value", Shown(words.back()));
  ARROW_ASSIGN_OR_RAISE(const std::string key, KeyOf(request));
  Mutations call;
  std::vector<std::string> cells;
  call.StartRow(key);
  for (size_t i = 1; i < words.size(); i += 2) {
    if (words[i].find(':') == std::string::npos)
      return Error("write the column {} as FAMILY:QUALIFIER", Shown(words[i]));
    call.Put(cells.emplace_back(words[i]), words[i + 1]);
  }
  call.EndRow();
  ARROW_RETURN_NOT_OK(request.gateway.Require(request.table, cells));
  return request.gateway.Mutate(request.table, call.Encoded());
}

Status Get(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const std::string key, KeyOf(request));
  const std::vector columns(request.operands.begin() + 1, request.operands.end());
  ARROW_ASSIGN_OR_RAISE(const int64_t rows,
                        PrintRows(request, {request.table, {key, key + '\0'}, columns}));
  if (rows > 0) return Status::OK();
  return Error("{} has no row {}{}", request.table, Shown(key),
               columns.empty() ? "" : " with such a cell");
}

Status ScanRows(const Request& request) {
  Scan scan = {request.table, RangeOf(request), request.operands, TextOf(request, "--filter")};
  ARROW_ASSIGN_OR_RAISE(scan.limit, NumberOf(request, "--limit", scan.limit));
  return PrintRows(request, std::move(scan)).status();
}

Status Count(const Request& request) {
  ARROW_RETURN_NOT_OK(request.gateway.Require(request.table, {}));
  ARROW_ASSIGN_OR_RAISE(const auto regions, request.gateway.Regions(request.table));
  const KeyRange range = RangeOf(request);
  std::atomic<int64_t> rows = 0;
  ARROW_RETURN_NOT_OK(
      InParallel(request.gateway, regions.size(), kCounters, [&](Gateway& gateway, size_t i) {
        Scan scan = {
            .table = request.table, .range = Overlap(range, regions[i]), .filter = kOnlyKeys};
        return ForEachPage(gateway, std::move(scan), [&](const Page& page) {
          rows += std::ssize(page.rows());
          return Status::OK();
        });
      }));
  fmt::println("{}", rows.load());
  return Status::OK();
}

Status Delete(const Request& request) {
  ARROW_ASSIGN_OR_RAISE(const std::string key, KeyOf(request));
  const std::vector columns(request.operands.begin() + 1, request.operands.end());
  ARROW_ASSIGN_OR_RAISE(const auto families, request.gateway.Require(request.table, columns));
  Deleter deleter(request.gateway, request.table);
  ARROW_RETURN_NOT_OK(deleter.Delete(key, columns.empty() ? NamesOf(families) : columns));
  return deleter.Flush();
}

Status Truncate(const Request& request) { return DeleteAllRows(request.gateway, request.table); }
Status Disable(const Request& request) { return request.gateway.Disable(request.table); }
Status Enable(const Request& request) { return request.gateway.Enable(request.table); }
Status Drop(const Request& request) { return request.gateway.Drop(request.table); }

// clang-format off
constexpr auto kVerbs = std::to_array<Verb>({
  {"create", "TABLE FAMILY...", "--versions --compression --ttl", "Create a table", Create},
  {"list", "", "", "Print the names of the tables", List},
  {"describe", "TABLE", "", "Print its state and its families", Describe},
  {"put", "TABLE ROW COLUMN VALUE...", "", "Write cells of one row: a column and a value for each", Put},
  {"get", "TABLE ROW [COLUMN...]", "", "Print one row", Get},
  {"scan", "TABLE [COLUMN...]", "--start --stop --prefix --limit --filter", "Print rows, in the order of their keys", ScanRows},
  {"count", "TABLE", "--start --stop --prefix", "Print the number of rows", Count},
  {"delete", "TABLE ROW [COLUMN...]", "", "Remove a row, or all versions of some cells", Delete},
  {"truncate", "TABLE", "", "Remove all rows", Truncate},
  {"disable", "TABLE", "", "Take it out of service", Disable},
  {"enable", "TABLE", "", "Put it back", Enable},
  {"drop", "TABLE", "", "Remove a table that is disabled", Drop},
});
// clang-format on

}  // namespace

std::span<const Verb> Verbs() { return kVerbs; }

}  // namespace ladle::hbase
