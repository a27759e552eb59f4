// Sorts more records than fit in memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/unaligned.h"

namespace ladle {

// Looks at a record: two sizes, a key and a value. Records are ordered by their keys' bytes.
class SortRecord {
 public:
  static constexpr size_t kHeaderBytes = 2 * sizeof(uint32_t);

  SortRecord() = default;
  explicit SortRecord(const char* bytes) : bytes_(bytes) {}

  // Writes all but the value, and returns where that goes.
  static char* Start(char* out, std::string_view key, size_t value_bytes);

  explicit operator bool() const { return bytes_ != nullptr; }
  std::string_view key() const { return {bytes_ + kHeaderBytes, Size(0)}; }
  std::string_view value() const { return {bytes_ + kHeaderBytes + Size(0), Size(1)}; }
  std::string_view whole() const { return {bytes_, kHeaderBytes + Size(0) + Size(1)}; }

 private:
  size_t Size(size_t which) const { return LoadBytes<uint32_t>(bytes_ + which * sizeof(uint32_t)); }

  const char* bytes_ = nullptr;
};

// Takes records, and then gives them back in order. For one thread.
class Sorter {
 public:
  virtual ~Sorter() = default;

  // Room for `bytes` of records. Those that are not given to Add() before the next call are
  // dropped.
  virtual Result<char*> Reserve(size_t bytes) = 0;
  virtual void Add(SortRecord record) = 0;

  // Null at the end. Valid until the next call.
  virtual Result<SortRecord> Next() = 0;
};

// Beyond `memory_bytes`, sorted runs go to a nameless file in the local directory `scratch`.
std::unique_ptr<Sorter> MakeSorter(std::filesystem::path scratch, size_t memory_bytes,
                                   std::stop_token stop);

}  // namespace ladle
