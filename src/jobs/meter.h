#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace ladle {

// How far the transfers of one run have got, together. Thread-safe.
struct Meter {
  std::atomic<int64_t> rows_read = 0;
  std::atomic<int64_t> rows_expected = 0;  // 0 if unknown.
  std::atomic<int64_t> rows_published = 0;
  std::atomic<int64_t> bytes_published = 0;
  std::atomic<bool> has_begun = false;
  std::atomic<bool> may_have_published = false;
  // Called when a transfer has connected and planned. May be empty.
  std::function<void()> on_begin;

  std::mutex mutex;
  std::vector<std::string> transfers;  // The JSON of each that is over, as docs/runs.md has it.
};

}  // namespace ladle
