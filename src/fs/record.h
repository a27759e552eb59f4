// The intent record of a claim: the steps that any host may finish once it is written.
#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "fs/claim.h"
#include "fs/file_step.h"

namespace ladle {

// At a claim's desk.
inline constexpr std::string_view kRecordNote = "steps";
inline constexpr std::string_view kCalledOffNote = "called-off";

// The steps stay within the claim's directory.
Status WriteRecord(const Claim& claim, std::span<const FileStep> steps);

// Whether the claim's creator could have moved the entry of its directory that `place` is in. Where
// everyone may write, as in /tmp, a claim has no say over other users' files.
Result<bool> HasSayOver(const Claim& claim, const Location& place);

struct Takeover {
  bool is_known_dead = false;
  // What Ladle's own store says that the record holds, or would have held.
  std::optional<std::vector<FileStep>> trusted;
  // Whether to go on with those if the record was never written.
  bool goes_on = false;
};

// Waits until the claim is gone. If its holder has died, this finishes the steps of its record, or
// calls the commit off if there is none. Returns whether anyone has called it off.
Result<bool> SettleClaim(const Claim& claim, const Takeover& takeover, Hold::Lease lease,
                         const std::stop_token& stop = {});

}  // namespace ladle
