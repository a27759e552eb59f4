#include "hbase/scanner.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "base/strings.h"

namespace ladle::hbase {
namespace {

using thrift::I32;
using thrift::String;

// The fields of a TScan.
enum ScanField : int16_t { kStart = 1, kStop, kColumns = 4, kCaching, kFilter, kSortColumns = 8 };

constexpr int64_t kPageBytes = int64_t{1} << 20;
constexpr int64_t kMostRowsPerCall = 10'000;
constexpr int64_t kGrowth = 8;
// A page passes this only if its rows are far larger than those before.
constexpr size_t kMostPageBytes = size_t{16} << 20;
constexpr int kMostTries = 3;

}  // namespace

Status Scanner::Open() {
  thrift::Value scan = thrift::Struct(
      {{kCaching, I32(static_cast<int32_t>(std::min(scan_.limit, kMostRowsPerCall)))},
       {kSortColumns, thrift::Bool(true)}});
  if (!scan_.range.start.empty()) scan.Edit(kStart) = String(scan_.range.start);
  if (!scan_.range.stop.empty()) scan.Edit(kStop) = String(scan_.range.stop);
  if (!scan_.columns.empty()) scan.Edit(kColumns) = thrift::StringList(scan_.columns);
  if (!scan_.filter.empty()) scan.Edit(kFilter) = String(scan_.filter);
  const Result<thrift::Value> id =
      gateway_.Call("scannerOpenWithScan", {{1, String(scan_.table)}, {2, std::move(scan)}});
  // The gateway does not say what is wrong with a filter.
  if (id.status().IsInvalid() && !scan_.filter.empty())
    return Error("{}, and check the filter {}", id.status().message(), Shown(scan_.filter));
  ARROW_RETURN_NOT_OK(id);
  id_ = id->integer();
  connection_ = gateway_.connections();
  return Status::OK();
}

void Scanner::Close() {
  // One that stays open expires by itself.
  if (id_ && connection_ == gateway_.connections())
    std::ignore = gateway_.CallOnce("scannerClose", {{1, I32(*id_)}});
  id_.reset();
}

Status Scanner::Fetch(Page& page) {
  const auto count = static_cast<int32_t>(std::min(rows_per_call_, scan_.limit));
  const auto receive = [&](thrift::Input& input) {
    page.Receive(input, count == 1 ? net::kMostMessageBytes : kMostPageBytes);
  };
  return gateway_
      .CallOnce("scannerGetList", {{1, I32(*id_)}, {2, I32(count)}}, {.read_result = receive})
      .status();
}

Status Scanner::Next(Page& page) {
  page.Clear();
  KeyRange& range = scan_.range;
  // Given a start that equals its stop, HBase would get that row.
  if (scan_.limit == 0 || (!range.stop.empty() && range.start >= range.stop)) return Status::OK();
  for (int tries = 1;; ++tries) {
    // If the gateway has been restarted, the id may by now be another client's.
    if (!id_ || connection_ != gateway_.connections()) ARROW_RETURN_NOT_OK(Open());
    const Status status = Fetch(page);
    if (status.ok()) break;
    id_.reset();
    if (status.IsCancelled() || tries == kMostTries) return status;
    if (status.IsCapacityError()) rows_per_call_ = 1;
  }
  const auto rows = std::ssize(page.rows());
  if (rows == 0) return Status::OK();
  range.start = std::string(page.rows().back().key) + '\0';
  scan_.limit -= rows;
  rows_per_call_ = std::clamp(kPageBytes * rows / std::ssize(page.packed()), int64_t{1},
                              std::min(rows_per_call_ * kGrowth, kMostRowsPerCall));
  return Status::OK();
}

Status ForEachPage(Gateway& gateway, Scan scan, const std::function<Status(const Page&)>& take) {
  Scanner scanner(gateway, std::move(scan));
  Page page;
  while (true) {
    ARROW_RETURN_NOT_OK(scanner.Next(page));
    if (page.rows().empty()) return Status::OK();
    ARROW_RETURN_NOT_OK(take(page));
  }
}

Status InParallel(const Gateway& model, size_t count, size_t threads,
                  const std::function<Status(Gateway&, size_t)>& work) {
  std::stop_source stop;
  const std::stop_callback forward(model.stop(), [&] { stop.request_stop(); });
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  Status outcome;
  std::vector<std::jthread> workers;
  while (workers.size() < std::min(count, threads)) {
    workers.emplace_back([&] {
      Gateway gateway(model.address(), stop.get_token());
      Status status;
      for (size_t i = next++; i < count && status.ok(); i = next++) status = work(gateway, i);
      if (status.ok()) return;
      const std::scoped_lock lock(mutex);
      if (outcome.ok()) outcome = status;
      stop.request_stop();
    });
  }
  workers.clear();
  return outcome;
}

}  // namespace ladle::hbase
