// One try at a statement. It starts over if another command has replaced files that it was reading,
// provided that nobody has seen its rows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/connector.h"
#include "hive/embedded/warehouse.h"

namespace ladle::hive::embedded {

class Attempt final : public Results {
 public:
  explicit Attempt(Results& results) : results_(results) {}

  Status Start(const Schema& columns, std::vector<bool> constants) override;
  Status Write(const arrow::RecordBatch& batch) override;
  void Report(std::string line) override { reports_.push_back(std::move(line)); }

  // Says that the statement reads files which it cannot hold. Its rows are then kept back for as
  // long as they are few.
  void RiskReplacement() { keeps_back_ = true; }
  // Says that it fails for that reason.
  void MeetReplacement() { is_overtaken_ = true; }

  bool may_start_over() const { return is_overtaken_ && !has_shown_; }

  // Passes on all that was kept back. Call it after a success.
  Status Finish();

 private:
  Status Show();

  Results& results_;
  bool keeps_back_ = false;
  bool is_overtaken_ = false;
  bool has_shown_ = false;
  std::optional<Schema> columns_;
  std::vector<bool> constants_;
  std::vector<Batch> batches_;
  int64_t bytes_ = 0;
  std::vector<std::string> reports_;
};

}  // namespace ladle::hive::embedded
