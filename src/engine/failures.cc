#include "engine/failures.h"

#include <memory>

namespace ladle {
namespace {

struct UnreachableDetail final : arrow::StatusDetail {
  const char* type_id() const override { return "ladle::Unreachable"; }
  std::string ToString() const override { return "unreachable"; }
};

}  // namespace

// A Status has one detail, so the code tells the rest.
Status SnapshotIsGone(const Status& cause) { return Transient(Status::KeyError(cause.message())); }

bool IsSnapshotGone(const Status& status) { return status.IsKeyError() && IsTransient(status); }

Status Unreachable(const Status& failure) {
  return failure.WithDetail(std::make_shared<UnreachableDetail>());
}

bool IsUnreachable(const Status& status) {
  return dynamic_cast<const UnreachableDetail*>(status.detail().get()) != nullptr;
}

}  // namespace ladle
