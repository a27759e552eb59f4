#include "values/rules.h"

#include "base/strings.h"
#include "values/fixed_reading.h"
#include "values/original.h"

namespace ladle {
namespace {

struct RowDetail final : arrow::StatusDetail {
  explicit RowDetail(int64_t at) : row(at) {}
  const char* type_id() const override { return "ladle::Row"; }
  std::string ToString() const override { return fmt::format("row {}", row); }

  int64_t row;
  std::shared_ptr<const TextOrNull> value;
  std::shared_ptr<const Original> original;
};

const RowDetail* DetailOf(const Status& status) {
  return dynamic_cast<const RowDetail*>(status.detail().get());
}

std::shared_ptr<RowDetail> Moved(const Status& failure, int64_t row) {
  auto moved = std::make_shared<RowDetail>(row);
  if (const RowDetail* detail = DetailOf(failure)) {
    moved->value = detail->value;
    moved->original = detail->original;
  }
  return moved;
}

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
  auto detail = std::make_shared<RowDetail>(refusal.row);
  detail->value = std::make_shared<TextOrNull>(refusal.value);
  return Status::Invalid(message).WithDetail(std::move(detail));
}

Status AboutRow(int64_t row, const Status& failure) {
  return failure.WithDetail(Moved(failure, row));
}

std::optional<int64_t> RowOf(const Status& status) {
  const RowDetail* detail = DetailOf(status);
  return detail != nullptr ? std::optional(detail->row) : std::nullopt;
}

Status WithOriginal(const Status& failure, Original original) {
  std::shared_ptr<RowDetail> detail = Moved(failure, RowOf(failure).value_or(0));
  if (!detail->original) detail->original = std::make_shared<Original>(std::move(original));
  return failure.WithDetail(std::move(detail));
}

const Original* OriginalOf(const Status& failure) {
  const RowDetail* detail = DetailOf(failure);
  return detail != nullptr ? detail->original.get() : nullptr;
}

const TextOrNull* RefusedValueOf(const Status& failure) {
  const RowDetail* detail = DetailOf(failure);
  return detail != nullptr ? detail->value.get() : nullptr;
}

void CountAllowed(const Rules& rules, Loss loss, std::string_view column, int64_t count) {
  if (count == 0) return;
  rules.summary->Count(column, fmt::format("values let through by --allow {}", NameOf(loss)),
                       count);
}

}  // namespace ladle
