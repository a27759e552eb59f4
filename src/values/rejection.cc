#include "values/rejection.h"

#include <algorithm>
#include <ranges>

namespace ladle {
namespace {

bool IsMarked(const std::vector<bool>& marks, size_t row) {
  return row < marks.size() && marks[row];
}

// False if it was marked already.
bool Mark(std::vector<bool>& marks, size_t row) {
  if (IsMarked(marks, row)) return false;
  if (row >= marks.size()) marks.resize(2 * row + 1);
  marks[row] = true;
  return true;
}

}  // namespace

Status RowContext::Retell(const Status& failure) const {
  const std::optional<int64_t> inner = RowOf(failure);
  if (!inner) return failure;
  const int64_t row = outer_row ? outer_row(*inner) : *inner;
  const std::string more = advice ? advice(row) : "";
  const Status told = AboutRow(
      row, more.empty() ? failure : failure.WithMessage(failure.message(), " (", more, ")"));
  return amend ? amend(row, told) : told;
}

Rejections::Marks& Rejections::MarksOf(std::string_view column) {
  // Most code goes through a batch column by column.
  if (marks_[latest_marks_].column != column) {
    latest_marks_ = std::ranges::find(marks_, column, &Marks::column) - marks_.begin();
    if (latest_marks_ == marks_.size()) marks_.push_back({.column = std::string(column)});
  }
  return marks_[latest_marks_];
}

bool Rejections::Count(int64_t row, std::string_view column, std::string_view kind) {
  for (const RowContext* context : std::views::reverse(contexts_)) {
    if (context->outer_row) row = context->outer_row(row);
  }
  Marks& marks = MarksOf(column);
  if (IsMarked(marks_[0].rows, row) || !Mark(marks.rows, row)) return false;
  if (Mark(rows_, row)) ++row_count_;
  for (const size_t index : marks.groups) {
    if (groups_[index].kind != kind) continue;
    ++groups_[index].count;
    return false;
  }
  if (grouping_ == Grouping::kByKind) marks.groups.push_back(groups_.size());
  groups_.push_back({.column = std::string(column), .kind = std::string(kind), .count = 1});
  return true;
}

void Rejections::Explain(Status refusal) {
  for (const RowContext* context : std::views::reverse(contexts_)) {
    refusal = context->Retell(refusal);
  }
  groups_.back().first = std::move(refusal);
}

std::vector<Rejections::Group> Rejections::Take() {
  for (Marks& marks : marks_) {
    marks.rows.clear();
    marks.groups.clear();
  }
  rows_.clear();
  row_count_ = 0;
  return std::exchange(groups_, {});
}

Status Reject(const Refusal& refusal) {
  return Reject(refusal.row, refusal.column, refusal.problem, [&] { return Refuse(refusal); });
}

}  // namespace ladle
