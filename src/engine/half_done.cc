#include "engine/half_done.h"

namespace ladle {
namespace {

class Detail final : public arrow::StatusDetail {
 public:
  const char* type_id() const override { return "half done"; }
  std::string ToString() const override { return type_id(); }
};

}  // namespace

Status HalfDone(const Status& failure) { return failure.WithDetail(std::make_shared<Detail>()); }

bool IsHalfDone(const Status& status) {
  return dynamic_cast<const Detail*>(status.detail().get()) != nullptr;
}

}  // namespace ladle
