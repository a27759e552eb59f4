#include "fs/denied.h"

namespace ladle {
namespace {

struct DeniedDetail final : arrow::StatusDetail {
  const char* type_id() const override { return "ladle::Denied"; }
  std::string ToString() const override { return "denied"; }
};

}  // namespace

Status Denied(const Status& failure) {
  return failure.WithDetail(std::make_shared<DeniedDetail>());
}

bool IsDenied(const Status& status) {
  return dynamic_cast<const DeniedDetail*>(status.detail().get()) != nullptr;
}

}  // namespace ladle
