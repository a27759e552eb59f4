#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"

namespace ladle {

// Carries the receipts of a transfer over to a later process. Transfer() calls these in order.
class Resumption {
 public:
  struct Work {
    std::vector<Split> splits;  // Those that are still to do.
    std::vector<Receipt> done;
    int first_attempt = 0;
  };

  virtual ~Resumption() = default;

  virtual void Adjust(PinRequest& request) const = 0;

  // In place of Snapshot::Divide(). `sink` outlives the transfer.
  virtual Result<Work> Divide(Snapshot& snapshot, const Sink& sink, const Stage& stage,
                              int readers) = 0;

  // Thread-safe.
  virtual void Keep(const Receipt& receipt) = 0;

  // From here on nothing is resumed. Gives the steps that the commit is to end with.
  virtual Result<std::vector<Step>> BeginPublishing() = 0;
};

}  // namespace ladle
