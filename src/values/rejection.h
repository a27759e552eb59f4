// Refusing a value in such a way that a check can go on to the next one.
//
// In a real run Reject() fails. In a check it counts the value and succeeds, so its caller must
// then carry on, with NULL in the value's place if the next step could not bear it. A failure that
// does not come from Reject() ends a check as it ends a run. A run that sets bad rows aside checks
// each batch in this way, before it writes the rest.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "values/rules.h"

namespace ladle {

// What a caller knows of the rows that it hands to other code. Any may be empty.
struct RowContext {
  // The caller's own row, for a row of a slice, of a selection, or of a nested column's elements.
  std::function<int64_t(int64_t)> outer_row = {};
  // What else to try for that row of the caller's, or nothing.
  std::function<std::string(int64_t)> advice = {};
  // Adds to a failure about that row of the caller's, such as by WithOriginal() of original.h.
  std::function<Status(int64_t, const Status&)> amend = {};

  // Any other failure is returned as it is.
  Status Retell(const Status& failure) const;
};

// While one lives, its thread is checking, and this holds what was rejected of the current batch.
class Rejections {
 public:
  struct Group {
    std::string column;  // Empty for whole rows.
    std::string kind;
    int64_t count = 0;
    Status first;  // What a real run would have failed with.
  };

  enum class Grouping { kByKind, kNone };

  explicit Rejections(Grouping grouping = Grouping::kByKind)
      : outer_(std::exchange(current_, this)), grouping_(grouping) {}
  ~Rejections() { current_ = outer_; }
  Rejections(const Rejections&) = delete;
  Rejections& operator=(const Rejections&) = delete;

  // Null in a real run.
  static Rejections* OfThisThread() { return current_; }
  // Whether a batch is being tried before it is written, so that only its checks matter.
  static bool IsTrial() { return current_ != nullptr && current_->grouping_ == Grouping::kNone; }

  // True for the first of a group, which the caller must then Explain(). A value counts once, as
  // what stands in for it may be rejected again; and not at all if its whole row was rejected.
  bool Count(int64_t row, std::string_view column, std::string_view kind);
  void Explain(Status refusal);

  void Enter(const RowContext& context) { contexts_.push_back(&context); }
  void Leave() { contexts_.pop_back(); }

  // How many rows have some rejection.
  int64_t rows() const { return row_count_; }
  // Ends the batch.
  std::vector<Group> Take();

 private:
  struct Marks {
    std::string column;
    std::vector<bool> rows;
    std::vector<size_t> groups;
  };

  Marks& MarksOf(std::string_view column);

  static inline thread_local Rejections* current_ = nullptr;
  Rejections* outer_;
  Grouping grouping_;
  std::vector<const RowContext*> contexts_;
  std::vector<Group> groups_;
  std::vector<Marks> marks_ = std::vector<Marks>(1);  // Those of whole rows come first.
  size_t latest_marks_ = 0;
  std::vector<bool> rows_;
  int64_t row_count_ = 0;
};

// `word()` gives the failure, marked with `row`, and is called only if someone will read it.
// Values of one column are counted together if they have the same `kind`, which is never shown.
template <typename Word>
Status Reject(int64_t row, std::string_view column, std::string_view kind, Word word) {
  Rejections* rejections = Rejections::OfThisThread();
  if (rejections == nullptr) return word();
  if (rejections->Count(row, column, kind)) rejections->Explain(word());
  return Status::OK();
}

// The problem is the kind.
Status Reject(const Refusal& refusal);

// Calls `body`, which gives a Status or a Result, and retells whatever it rejects or fails with.
template <typename Body>
auto Within(const RowContext& context, Body body) -> decltype(body()) {
  Rejections* rejections = Rejections::OfThisThread();
  if (rejections != nullptr) rejections->Enter(context);
  auto result = body();
  if (rejections != nullptr) rejections->Leave();
  if (result.ok()) return result;
  return context.Retell(arrow::ToStatus(result));
}

}  // namespace ladle
