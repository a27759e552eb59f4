#include "sql/boundaries.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "sql/lookup.h"

namespace ladle {
namespace {

// Up to this many rows, counting and walking them costs next to nothing.
constexpr int64_t kFewRows = 50'000;
// Whether integer keys are spread evenly is judged by so many rows at so many places.
constexpr int kProbeRows = 500;
constexpr int kProbes = 8;
constexpr double kTolerableSkew = 2;

std::optional<Int128> ToInteger(const Cell& cell) {
  if (!cell) return std::nullopt;
  const Scaled number = ParseDecimal(*cell, 0);
  const bool fits = number.outcome == Scaled::kExact && FitsPrecision(number.value, 20);
  return fits ? std::optional(number.value) : std::nullopt;
}

class Chooser {
 public:
  Chooser(Connection& connection, const Table& table, const SplitKey& key, std::string filter)
      : connection_(connection),
        dialect_(connection.dialect()),
        table_(table),
        key_(key),
        filter_(std::move(filter)) {}

  // Arithmetic on the ends of an integer key, which touches next to no rows. Nothing if the keys
  // turn out to be skewed.
  Result<std::optional<std::vector<Boundary>>> Interpolate(int pieces, Summary& summary) {
    const std::string name = dialect_.Quote(key_.columns[0].name);
    const std::string query =
        fmt::format("SELECT MIN({0}), MAX({0}) FROM {1}{2}", name, table_.sql, Where(filter_));
    summary.Note(fmt::format("{}{}", kBoundsNote, query));
    ARROW_ASSIGN_OR_RAISE(const Rows ends, connection_.Query(query));
    const std::optional<Int128> lowest = ToInteger(ends.at(0).at(0));
    const std::optional<Int128> highest = ToInteger(ends.at(0).at(1));
    if (!lowest || !highest || *highest - *lowest < pieces) return std::nullopt;
    // Without an index each probe would sort the table.
    if (key_.indexed) {
      ARROW_ASSIGN_OR_RAISE(const bool even, IsEven(*lowest, *highest));
      if (!even) return std::nullopt;
    }
    return EvenBoundaries(*lowest, *highest, pieces);
  }

  // Has the server step through the keys in order, which suits any type, collation and skew.
  Result<std::vector<Boundary>> Walk(int64_t rows, int pieces) {
    const int64_t step = std::max<int64_t>(1, (rows + pieces - 1) / pieces);
    std::vector<std::string> conditions{"", filter_};
    for (const SqlColumn& column : key_.columns) {
      if (column.nullable) conditions.push_back(dialect_.Quote(column.name) + " IS NOT NULL");
    }
    std::vector<Boundary> boundaries;
    int64_t skipped = step;
    for (int piece = 1; piece < pieces; ++piece) {
      ARROW_ASSIGN_OR_RAISE(const Rows found, KeyAfter(key_.columns, AllOf(conditions), skipped));
      if (found.empty()) break;
      Boundary boundary;
      for (const Cell& cell : found[0]) boundary.push_back(cell.value_or(""));
      if (!boundaries.empty() && boundary == boundaries.back()) {
        skipped += step;
        continue;
      }
      skipped = step;
      conditions[0] = FromBoundary(dialect_, key_.columns, boundary);
      boundaries.push_back(std::move(boundary));
    }
    return boundaries;
  }

 private:
  Result<Rows> KeyAfter(std::span<const SqlColumn> columns, const std::string& condition,
                        int64_t skipped) {
    return connection_.Query(fmt::format("SELECT {0} FROM {1}{2} ORDER BY {0} {3}",
                                         dialect_.QuoteAll(columns), table_.sql, Where(condition),
                                         dialect_.OneRowAfter(skipped)));
  }

  // Each probe says how many rows there would be if all keys lay as closely as they do there.
  // The filter is left out, as it could make a probe scan the table.
  Result<bool> IsEven(Int128 lowest, Int128 highest) {
    const std::span<const SqlColumn> first = std::span(key_.columns).first(1);
    const auto width = static_cast<double>(highest - lowest);
    std::vector<double> totals;
    // A dense cluster between the probes shows only in the table's size.
    if (filter_.empty()) totals.push_back(static_cast<double>(*table_.estimated_rows));
    for (int probe = 0; probe < kProbes; ++probe) {
      const Int128 start = lowest + (highest - lowest) * probe / kProbes;
      ARROW_ASSIGN_OR_RAISE(
          const Rows found,
          KeyAfter(first, FromBoundary(dialect_, first, {fmt::to_string(start)}), kProbeRows));
      const std::optional<Int128> end = found.empty() ? std::nullopt : ToInteger(found[0][0]);
      if (!end) return false;
      totals.push_back(kProbeRows * width / static_cast<double>(*end - start + 1));
    }
    const auto [least, most] = std::ranges::minmax(totals);
    return most <= least * kTolerableSkew;
  }

  Connection& connection_;
  const Dialect& dialect_;
  const Table& table_;
  const SplitKey& key_;
  std::string filter_;
};

}  // namespace

Result<std::vector<Boundary>> ChooseBoundaries(Connection& connection, const Table& table,
                                               const SplitKey& key, const std::string& filter,
                                               int pieces, Summary& summary) {
  Chooser chooser(connection, table, key, filter);
  int64_t rows = table.estimated_rows.value_or(0);
  const bool large = rows > kFewRows;
  if (IsInteger(key.columns[0].type.kind) && (large || !key.indexed)) {
    ARROW_ASSIGN_OR_RAISE(auto boundaries, chooser.Interpolate(pieces, summary));
    if (boundaries) return *std::move(boundaries);
  }
  if (!large || !filter.empty()) {
    ARROW_ASSIGN_OR_RAISE(rows, CountRows(connection, table, filter));
  }
  return chooser.Walk(rows, pieces);
}

}  // namespace ladle
