#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace ladle {

// How far the transfers of one run have got, together. Thread-safe.
struct Meter {
  std::atomic<int64_t> rows_read = 0;
  std::atomic<int64_t> rows_expected = 0;  // 0 if unknown.
  std::atomic<bool> has_begun = false;
  std::atomic<bool> may_have_published = false;
  // Called when a transfer has connected and planned. May be empty.
  std::function<void()> on_begin;
};

}  // namespace ladle
