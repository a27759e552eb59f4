#include "values/rules.h"

#include "base/strings.h"
#include "values/fixed_reading.h"

namespace ladle {
namespace {

struct RowDetail final : arrow::StatusDetail {
  explicit RowDetail(int64_t at) : row(at) {}
  const char* type_id() const override { return "ladle::Row"; }
  std::string ToString() const override { return fmt::format("row {}", row); }

  int64_t row;
};

}  // namespace

Status Refuse(const Refusal& refusal) {
  std::string message =
      fmt::format("column {}: {} {}", refusal.column,
                  refusal.value ? Shown(*refusal.value) : "NULL", refusal.problem);
  if (!refusal.remedy.empty()) message += "; " + refusal.remedy;
  if (refusal.loss && !FixedReading::IsOn()) {
    message += fmt::format("{} accept the loss with --allow {}",
                           refusal.remedy.empty() ? ";" : ", or", NameOf(*refusal.loss));
  }
  return AboutRow(refusal.row, Status::Invalid(message));
}

Status AboutRow(int64_t row, const Status& failure) {
  return failure.WithDetail(std::make_shared<RowDetail>(row));
}

std::optional<int64_t> RowOf(const Status& status) {
  const auto* detail = dynamic_cast<const RowDetail*>(status.detail().get());
  return detail != nullptr ? std::optional(detail->row) : std::nullopt;
}

void CountAllowed(const Rules& rules, Loss loss, std::string_view column, int64_t count) {
  if (count == 0) return;
  rules.summary->Count(column, fmt::format("values let through by --allow {}", NameOf(loss)),
                       count);
}

}  // namespace ladle
