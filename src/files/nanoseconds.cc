#include "files/nanoseconds.h"

#include "values/rejection.h"
#include "values/unread.h"

namespace ladle {

Status NanosecondCutter::Report() {
  const auto cut = std::exchange(cut_, {});
  if (IsTemporal(target_.type.kind)) {
    if (!cut.empty()) Unread::NoteCut(target_);
    rules_.summary->Count(target_.name, "times cut to microseconds", std::ssize(cut));
  } else if (rules_.allowed.Has(Loss::kFractions)) {
    CountAllowed(rules_, Loss::kFractions, target_.name, std::ssize(cut));
  } else {
    for (const auto& [row, fraction] : cut) {
      ARROW_RETURN_NOT_OK(Reject({.row = row,
                                  .column = target_.name,
                                  .value = fmt::format(".{:09}", fraction),
                                  .problem = "is a fraction of a second finer than microseconds",
                                  .remedy = "load it into a column of timestamps",
                                  .loss = Loss::kFractions}));
    }
  }
  return Status::OK();
}

}  // namespace ladle
